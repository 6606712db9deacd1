"""The language of the current request or live update, through gettext."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from companion.engine.cards import Card, Deck, Face
from companion.engine.known_cards import known_card, name_in
from companion.engine.refusal import Refusal
from companion.resources import DATA

LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch"}

current_language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _catalog(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that no compiled copy can go stale."""
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (DATA / "translations" / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = current_language.set(language)
    try:
        yield
    finally:
        current_language.reset(token)


def _(message: str, /, **values: object) -> str:
    return _catalog(current_language.get()).gettext(message).format(**values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    return _catalog(current_language.get()).ngettext(singular, plural, count).format(count=count, **values)


def card_name(card: Card) -> str:
    return name_in(current_language.get(), card)


def face_name(deck: Deck, face: Face) -> str:
    if face.label is None:
        return card_name(deck.by_id[face.card])
    known = known_card(face.label)
    return card_name(known) if known else face.label


def sentence(refusal: Refusal) -> str:
    translate = _catalog(current_language.get()).gettext
    return refusal.sentence(
        translate, lambda value: card_name(value) if isinstance(value, Card) else str(value)
    )


def listed(names: list[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    return _("{first} and {last}", first=", ".join(names[:-1]), last=names[-1])
