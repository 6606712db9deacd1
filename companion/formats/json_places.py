"""Where values stand in JSON text, which the standard parser does not tell. Used only to word a refusal."""

import re
from collections.abc import Callable, Iterator

JsonPath = tuple[str | int, ...]

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{},:]|[^\s"\[\]{},:]+', re.DOTALL)


def _places(text: str) -> Iterator[tuple[JsonPath, re.Match[str]]]:
    """The path and the first token of every value. Keys are spelled as in the text."""
    path: list[str | int] = []
    expects_key = False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("]", "}"):
            del path[-1:]
        elif token == ":":
            expects_key = False
        elif token == "," and path:
            expects_key = isinstance(path[-1], str)
            if isinstance(path[-1], int):
                path[-1] += 1
        elif expects_key and path:
            path[-1] = token[1:-1]
        else:
            yield tuple(path), match
            if token in ("[", "{"):
                expects_key = token == "{"
                path.append("" if expects_key else 0)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def first_line(text: str, is_at_fault: Callable[[JsonPath, str], bool]) -> int:
    """The line of the first value that is at fault, judged by its path and its first token."""
    return _line_at(
        text, next((token.start() for path, token in _places(text) if is_at_fault(path, token[0])), 0)
    )


def line_of(text: str, wanted: JsonPath) -> int:
    """The line of this value or, if it is missing, of the nearest one that should hold it."""
    offset, depth = 0, -1
    for path, token in _places(text):
        if len(path) <= depth:
            break
        if path == wanted[: len(path)]:
            offset, depth = token.start(), len(path)
    return _line_at(text, offset)


def line_of_repeat(text: str, key: str) -> int:
    """The first line on which an object gives this key for the second time."""
    seen: set[JsonPath] = set()
    for path, token in _places(text):
        if path in seen:
            return _line_at(text, token.start())
        if path[-1:] == (key,):
            seen.add(path)
    return 1
