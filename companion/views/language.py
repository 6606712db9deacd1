"""The language of the current request or live update."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from companion.engine.cards import Card, Deck, Face
from companion.engine.refusal import Refusal
from companion.formats.known_cards import known_card, name_in
from companion.languages import LANGUAGES

current_language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = current_language.set(language)
    try:
        yield
    finally:
        current_language.reset(token)


def _(message: str, /, **values: object) -> str:
    return LANGUAGES[current_language.get()].translate(message).format(**values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    form = LANGUAGES[current_language.get()].translate_plural(singular, plural, count)
    return form.format(count=count, **values)


def card_name(card: Card) -> str:
    return name_in(current_language.get(), card)


def face_name(deck: Deck, face: Face) -> str:
    if face.label is None:
        return card_name(deck.by_id[face.card])
    known = known_card(face.label)
    return card_name(known) if known else face.label


def sentence(refusal: Refusal) -> str:
    translate = LANGUAGES[current_language.get()].translate
    return refusal.sentence(
        translate, lambda value: card_name(value) if isinstance(value, Card) else str(value)
    )


def listed(names: list[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    return _("{first} and {last}", first=", ".join(names[:-1]), last=names[-1])


def csv_separator() -> str:
    return LANGUAGES[current_language.get()].csv_separator
