"""The record's `deck` object."""

from typing import Any

import msgspec

from companion.engine.cards import EFFECTS, KINDS, MAX_KINDS, MAX_NAME, MAX_TEXT, Card, Deck, checked_deck
from companion.engine.named_cards import named_card
from companion.formats.json_text import as_choice, as_flag, as_integer, as_list, as_object, as_text


def deck_from_json(value: object) -> Deck:
    fields = as_object(value, "deck", ("name", "cards"))
    name = as_text(fields.get("name", ""), "name", MAX_NAME, may_be_empty=True)
    cards = tuple(map(_card_from_json, as_list(fields.get("cards"), "cards", MAX_KINDS)))
    return checked_deck(Deck(name, cards))


def _card_from_json(value: object) -> Card:
    fields = as_object(value, "card", Card.__struct_fields__)
    name = as_text(fields.get("name"), "name", MAX_NAME)
    known, effect = named_card(name), fields.get("effect")
    return Card(
        id=as_text(fields.get("id"), "id", MAX_NAME),
        kind=as_choice(fields.get("kind"), "kind", KINDS),
        name=name,
        copies=as_integer(fields.get("copies"), "copies"),
        star=as_flag(fields.get("star", False), "star"),
        catch_all=as_flag(fields.get("catch_all", bool(known and known.catch_all)), "catch_all"),
        effect=None if effect is None else as_choice(effect, "effect", EFFECTS),
        text=as_text(fields.get("text", ""), "text", MAX_TEXT, may_be_empty=True),
        names={
            as_text(language, "names", 8): as_text(other, "names", MAX_NAME)
            for language, other in as_object(fields.get("names", {}), "names").items()
        },
    )


def deck_to_json(deck: Deck) -> dict[str, Any]:
    return {"name": deck.name, "cards": [msgspec.to_builtins(card) for card in deck.cards]}
