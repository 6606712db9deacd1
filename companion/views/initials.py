"""The letters in a player's badge."""

from collections.abc import Iterable


def initials(name: str, names: Iterable[str]) -> str:
    """The first letter. If others have it too, also the letter at which the name parts from theirs."""
    letters = _letters(name)
    alike = {_letters(other) for other in names if other != name}
    shared = 0
    while shared < len(letters) and any(other.startswith(letters[: shared + 1]) for other in alike):
        shared += 1
    return letters[:1].upper()[:1] + (letters[shared : shared + 1] if shared else "")


def _letters(name: str) -> str:
    return "".join(name.lower().split())
