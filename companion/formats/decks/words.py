"""What the words in a deck list mean. They come from the language files, and a list may mix languages."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from companion.engine.cards import EFFECTS, Card, Effect, Kind
from companion.formats.known_cards import CARD_FOR_KIND, folded, known_card
from companion.languages import LANGUAGES, ListWords

Meaning = TypeVar("Meaning")

STARS = "★⭐☆✩✪*"

_PUNCTUATION = re.compile(r"\(s\)|[.:?!*#'’()\u200b\ufe0f\ufeff]")
_ALL = [language.list_words for language in LANGUAGES.values()]


def word(cell: str) -> str:
    """The form in which a cell is looked up."""
    return _PUNCTUATION.sub("", folded(cell)) or cell


def _spellings(pick: Callable[[ListWords], str]) -> list[str]:
    return [each for words in _ALL for each in pick(words).split(", ") if each]


def _words(pick: Callable[[ListWords], str]) -> set[str]:
    return set(map(word, _spellings(pick)))


def _pairs(pick: Callable[[ListWords], Mapping[Meaning, str]]) -> list[tuple[str, Meaning]]:
    return [
        (each, meaning)
        for words in _ALL
        for meaning, text in pick(words).items()
        for each in text.split(", ")
    ]


def _headings() -> dict[str, tuple[int, list[str]]]:
    """For each word, how doubtful it is and the columns that it may head. 0 is plain, and 1 is vague.

    2 is a word that two languages use differently: “nombre” is a name in Spanish, and a number in French.
    """
    plain, vague = _pairs(lambda words: words.columns), _pairs(lambda words: words.vague_columns)
    found: dict[str, tuple[int, list[str]]] = {}
    for doubt, pairs in enumerate((plain, vague)):
        for each, column in pairs:
            columns = found.setdefault(word(each), (doubt, [column]))[1]
            if column not in columns:
                found[word(each)] = (2, [*columns, column])
    return found


HEADINGS = _headings()
KIND_WORDS: dict[str, Kind] = {word(each): kind for each, kind in _pairs(lambda words: words.kinds)}
# An effect may also be called what the deck page calls it, in any language.
EFFECT_WORDS: dict[str, Effect] = {
    word(language.translate(each)): effect
    for each, effect in _pairs(lambda words: words.effects)
    for language in LANGUAGES.values()
} | {word(effect): effect for effect in EFFECTS}
FLAG_WORDS = dict.fromkeys(_words(lambda words: words.yes), True) | dict.fromkeys(
    _words(lambda words: words.no), False
)
# The deck page calls both defences this, so the card's name has to tell them apart.
DEFENCE_WORDS = _words(lambda words: words.defence)
STAR_WORDS = _words(lambda words: words.star_cards) | set(STARS)


def _one_of(spellings: list[str] | set[str]) -> str:
    return "(?:" + "|".join(sorted(map(re.escape, spellings), key=len, reverse=True)) + ")"


UNIT = _one_of(_spellings(lambda words: words.units))
_UNIT_WORD = _one_of(_words(lambda words: words.units))
TOTAL = re.compile(
    f"(?P<count_first>[0-9]{{1,9}})?{_UNIT_WORD}?{_one_of(_words(lambda words: words.total))}{_UNIT_WORD}?"
    f"(?:=?(?P<count>[0-9]{{1,9}}){_UNIT_WORD}?)?"
)
SUBTOTAL_WORDS = _words(lambda words: words.subtotal)
_ARTICLE = re.compile(rf"^{_one_of(_spellings(lambda words: words.articles))}(?:(?<=')| )", re.IGNORECASE)
_UNIT_BESIDE = re.compile(rf"^{UNIT} |[ -]{UNIT}$", re.IGNORECASE)
_TAG = re.compile(r" ?[(\[][^()\[\]]*[)\]]$")


def without_article(name: str) -> str:
    return _ARTICLE.sub("", name.replace("’", "'"))


def card_called(name: str) -> Card | None:
    """The known card that a list means, also by “the Stargate”, “Dagon cards”, “Dagon (new)” or “Events”."""
    bare = _TAG.sub("", name).replace("’", "'")
    for each in (bare, without_article(bare), _UNIT_BESIDE.sub("", bare)):
        if kind := KIND_WORDS.get(word(each)):
            # “Event (storm)” is one Event, not all of them.
            return None if CARD_FOR_KIND[kind].catch_all and _TAG.search(name) else CARD_FOR_KIND[kind]
        if known := known_card(each) or known_card(each.removesuffix("s")):
            return known
    return None
