"""Edits to a table's deck. Each is a difference to the deck as it is now, so two editors lose nothing."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.engine.cards import SINGLE_KINDS, Card, Deck, catch_all_among, checked_deck
from companion.engine.refusal import Refusal
from companion.formats.decks.card_ids import new_card_id
from companion.formats.decks.json_deck import check_languages
from companion.formats.known_cards import comparable, known_card


def fingerprint(deck: Deck) -> str:
    return hashlib.sha256(msgspec.json.encode(deck)).hexdigest()[:16]


def find_card(deck: Deck, card_id: str) -> Card:
    if card_id not in deck.by_id:
        raise Refusal("unknown_card", "That card is no longer in the deck.")
    return deck.by_id[card_id]


def _spellings(card: Card) -> set[str]:
    return set(map(comparable, (card.name, *card.names.values())))


def card_named(deck: Deck, name: str) -> Card | None:
    """Whatever the spelling or the language."""
    return next((card for card in deck.cards if comparable(name) in _spellings(card)), None)


def catch_all_for(deck: Deck, card: Card) -> Card | None:
    return catch_all_among(deck.of_kind(card.kind))


def _with_cards(deck: Deck, cards: Iterable[Card]) -> Deck:
    changed = checked_deck(Deck(deck.name, tuple(cards)))
    check_languages({language for card in changed.cards for language in card.names})
    return changed


def _with_card(deck: Deck, changed: Card) -> Deck:
    return _with_cards(deck, (changed if card.id == changed.id else card for card in deck.cards))


def _require_free_name(deck: Deck, name: str, own_id: str = "") -> None:
    others = Deck(deck.name, tuple(card for card in deck.cards if card.id != own_id))
    if other := card_named(others, name):
        raise Refusal("name_taken", "The deck already has {card}.", card=other)


def with_more_copies(deck: Deck, card_id: str, more: int) -> Deck:
    card = find_card(deck, card_id)
    return _with_card(deck, replace(card, copies=card.copies + more))


def with_new_card(deck: Deck, card: Card, *, from_catch_all: bool) -> Deck:
    """The card's id is made here. Out of the catch-all, the total stays the same."""
    _require_free_name(deck, card.name)
    known = known_card(card.name)
    effect = card.effect or (known.effect if known else None)
    card = replace(card, id=new_card_id(card.name, deck.by_id), effect=effect)
    if known and known.catch_all and known.kind == card.kind:  # A removed one can be put back.
        card = replace(card, catch_all=True, star=known.star)
    if from_catch_all:
        source = catch_all_for(deck, card)
        if source is None or source.copies < card.copies:
            raise Refusal(
                "bad_count",
                "{card} needs {count} of the unnamed cards, but only {left} are left.",
                card=card,
                count=card.copies,
                left=source.copies if source else 0,
            )
        deck = with_more_copies(deck, source.id, -card.copies)
    return _with_cards(deck, (*deck.cards, card))


def with_learned_cards(deck: Deck, cards: Iterable[Card]) -> Deck:
    """The offer is on every phone, so someone else may already have accepted the same card."""
    earlier = deck
    for card in (card for card in cards if card.copies):
        there = card_named(earlier, card.name)
        if not there and card_named(deck, card.name):
            raise Refusal(
                "name_taken", "Two of these are {card}. Give one all the copies, and the other 0.", card=card
            )
        if not (there and (there.kind, there.copies) == (card.kind, card.copies)):
            deck = with_new_card(deck, card, from_catch_all=True)
    return deck


def with_imported(deck: Deck, imported: Deck, previewed_over: str) -> Deck:
    """`previewed_over` is the fingerprint of the deck that the preview said it would replace."""
    if deck != imported and fingerprint(deck) != previewed_over:
        raise Refusal("stale", "Someone has edited the deck since this preview. Preview the import again.")
    return imported


def without_card(deck: Deck, card_id: str) -> Deck:
    if (card := find_card(deck, card_id)).kind in SINGLE_KINDS:
        raise Refusal("wrong_kind", "The game cannot do without {card}.", card=card)
    return _with_cards(deck, (card for card in deck.cards if card.id != card_id))


def editable_fields(card: Card) -> dict[str, Any]:
    fields = {name: getattr(card, name) for name in ("name", "kind", "copies", "star", "effect", "text")}
    return fields | {f"name:{language}": name for language, name in card.names.items()}


def with_edited_card(deck: Deck, card_id: str, was: Mapping[str, Any], typed: Mapping[str, Any]) -> Deck:
    """Applies what differs between `was`, the form as it opened, and `typed`."""
    card = find_card(deck, card_id)
    fields = editable_fields(card)
    changes = {field: value for field, value in typed.items() if value != was.get(field)}
    for field, value in changes.items():
        if fields.get(field) not in (was.get(field), value):
            raise Refusal("stale", "Someone has just changed the same thing. Open the card again to see it.")
        if field.startswith("name") and value:
            _require_free_name(deck, value, card_id)
    fields |= changes
    # The rule sheets' translations of the old name would hide the new one.
    if (known := known_card(card.name)) and known_card(fields["name"]) != known:
        fields |= {
            f"name:{code}": None for code, name in known.names.items() if fields.get(f"name:{code}") == name
        }
    names = {field[5:]: fields.pop(field) for field in list(fields) if field.startswith("name:")}
    return _with_card(deck, replace(card, **fields, names={key: name for key, name in names.items() if name}))
