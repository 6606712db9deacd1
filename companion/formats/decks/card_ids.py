"""Ids for cards that arrive with only a name."""

import re
from collections.abc import Collection
from itertools import count
from unicodedata import combining, normalize

from companion.engine.cards import MAX_NAME
from companion.formats.known_cards import KNOWN_CARDS, known_card

_RESERVED = frozenset(card.id for card in KNOWN_CARDS)


def new_card_id(name: str, taken: Collection[str]) -> str:
    """The usual id of a card that the sheets name, else a slug that leaves those ids free."""
    known = known_card(name)
    stem = known.id if known else _slug(name)
    if stem not in taken and (known or stem not in _RESERVED):
        return stem
    suffixes = (f"-{number}" for number in count(2))
    candidates = (stem[: MAX_NAME - len(suffix)] + suffix for suffix in suffixes)
    return next(each for each in candidates if each not in taken)


def _slug(name: str) -> str:
    letters = "".join(c for c in normalize("NFKD", name).casefold() if not combining(c))
    words = re.findall("[a-z0-9]+", letters.replace("œ", "oe").replace("æ", "ae"))
    return "-".join(words)[:MAX_NAME].rstrip("-") or "card"
