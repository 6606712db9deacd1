"""The record's `deck` object."""

import re
from typing import Any

import msgspec

from companion.engine.cards import EFFECTS, KINDS, MAX_KINDS, MAX_NAME, MAX_TEXT, Card, Deck, checked_deck
from companion.engine.refusal import Refusal, malformed
from companion.formats.json_text import as_choice, as_flag, as_integer, as_list, as_object, as_text, shown
from companion.formats.known_cards import known_card

MAX_LANGUAGES = 10
LANGUAGE_CODE = re.compile("[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})?")


def deck_from_json(value: object) -> Deck:
    fields = as_object(value, "deck", ("name", "cards"))
    name = as_text(fields.get("name", ""), "name", MAX_NAME, may_be_empty=True).strip()
    cards = []
    for number, entry in enumerate(as_list(fields.get("cards"), "cards", MAX_KINDS), 1):
        try:
            cards.append(card_from_json(entry))
        except Refusal as cause:
            raise _at_card(number, entry, cause) from None
    check_languages({language for card in cards for language in card.names})
    return checked_deck(Deck(name, tuple(cards)))


def _at_card(number: int, entry: object, cause: Refusal) -> Refusal:
    name = entry.get("name") or entry.get("id") if isinstance(entry, dict) else None
    return malformed("Card {number}, {card}: {cause}", number=number, card=shown(name or entry), cause=cause)


def check_languages(languages: set[str]) -> None:
    if len(languages) > MAX_LANGUAGES:
        raise malformed("A deck can have names in at most {most} languages.", most=MAX_LANGUAGES)


def card_from_json(value: object) -> Card:
    given = as_object(value, "card", Card.__struct_fields__)
    fields: dict[str, Any] = {
        field: _card_field(field, given.get(field))
        for field in Card.__struct_fields__
        if field in ("id", "kind", "name", "copies") or given.get(field) is not None
    }
    fields.setdefault("catch_all", _is_named_like_a_catch_all(fields["name"]))
    return Card(**fields)


def _card_field(field: str, value: object) -> object:
    match field:
        case "id" | "icon":
            return as_text(value, field, MAX_NAME, may_be_empty=field == "icon")
        case "name":
            return as_text(value, field, MAX_NAME).strip()
        case "kind":
            return as_choice(value, field, KINDS)
        case "copies":
            return as_integer(value, field)
        case "effect":
            return as_choice(value, field, EFFECTS)
        case "text":
            return as_text(value, field, MAX_TEXT, may_be_empty=True).strip()
        case "names":
            names = as_object(value, field)
            return {_language(code): as_text(name, field, MAX_NAME).strip() for code, name in names.items()}
    return as_flag(value, field)


def _language(code: str) -> str:
    if not LANGUAGE_CODE.fullmatch(code):
        raise malformed("{value} is not a language code such as “fr”.", value=shown(code))
    return code


def _is_named_like_a_catch_all(name: str) -> bool:
    known = known_card(name)
    return known is not None and known.catch_all


def deck_to_json(deck: Deck) -> dict[str, Any]:
    return {"name": deck.name, "cards": [_card_to_json(card) for card in deck.cards]}


def _card_to_json(card: Card) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(card)
    if card.names:
        fields["names"] = dict(sorted(card.names.items()))
    # The reader would otherwise go by the name.
    if _is_named_like_a_catch_all(card.name):
        fields["catch_all"] = card.catch_all
    return fields
