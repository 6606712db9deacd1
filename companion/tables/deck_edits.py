"""Edits to a table's deck. Each is a difference to the deck as it is now, so two editors lose nothing."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.engine.cards import SINGLE_KINDS, Card, Deck, checked_deck
from companion.engine.refusal import Refusal, malformed
from companion.formats.decks.card_ids import new_card_id
from companion.formats.decks.json_deck import check_languages
from companion.formats.known_cards import comparable, known_card
from companion.tables.presets import is_practice, practice_deck

_EDITABLE = ("name", "kind", "copies", "star", "effect", "text", "icon")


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
    """The unnamed cards that this card's copies come from, and go back to."""
    return None if card.catch_all else deck.catch_all_for(card)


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


def _with_fewer_unnamed(deck: Deck, card: Card, copies: int) -> Deck:
    """These copies have turned out to be that card. Below 0 they are unnamed again."""
    source = catch_all_for(deck, card)
    if source is None or source.copies < copies:
        raise Refusal(
            "bad_count",
            "{card} needs {count} of the unnamed cards, but only {left} are left.",
            card=card,
            count=copies,
            left=source.copies if source else 0,
        )
    return with_more_copies(deck, source.id, -copies)


def _require_count_or_catch_all(deck: Deck, card: Card) -> None:
    if not (card.counted or catch_all_for(deck, card)):
        raise malformed("{what}: type a number, also if it is 0.", what=card)


def with_new_card(deck: Deck, card: Card, *, from_catch_all: bool) -> Deck:
    """The card's id is made here. Out of the catch-all, the total stays the same."""
    _require_free_name(deck, card.name)
    known = known_card(card.name)
    effect = card.effect or (known.effect if known else None)
    card = replace(card, id=new_card_id(card.name, deck.by_id), effect=effect)
    if known and known.catch_all and known.kind == card.kind:  # A removed one can be put back.
        card = replace(card, catch_all=True, star=known.star)
    _require_count_or_catch_all(deck, card)
    if from_catch_all:
        deck = _with_fewer_unnamed(deck, card, card.copies)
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


def with_events(deck: Deck, card_ids: Collection[str]) -> Deck:
    """The answer to a preview that asked which of a list's actions are Events."""
    cards = (replace(card, kind="event") if card.id in card_ids else card for card in deck.cards)
    return _with_cards(deck, cards)


def as_own(imported: Deck) -> Deck:
    """An export of the practice deck carries its title, which is no longer true once the cards differ."""
    return Deck("", imported.cards) if is_practice(imported) and imported != practice_deck() else imported


def with_imported(deck: Deck, imported: Deck, previewed_over: str) -> Deck:
    """`previewed_over` is the fingerprint of the deck that the preview said it would replace."""
    if deck != imported and fingerprint(deck) != previewed_over:
        raise Refusal("stale", "Someone has edited the deck since this preview. Preview the import again.")
    return imported


def without_card(deck: Deck, card_id: str, *, shrink_box: bool = False) -> Deck:
    """Its copies become unnamed cards, if the deck has such."""
    if (card := find_card(deck, card_id)).kind in SINGLE_KINDS:
        raise Refusal("wrong_kind", "The game cannot do without {card}.", card=card)
    if catch_all_for(deck, card) and not shrink_box:
        deck = _with_fewer_unnamed(deck, card, -card.copies)
    return _with_cards(deck, (card for card in deck.cards if card.id != card_id))


def editable_fields(card: Card) -> dict[str, Any]:
    """`copies` is None while nobody has counted them."""
    fields = {name: getattr(card, name) for name in _EDITABLE} | ({} if card.counted else {"copies": None})
    return fields | {f"name:{language}": name for language, name in card.names.items()}


def with_edited_card(deck: Deck, card_id: str, was: Mapping[str, Any], typed: Mapping[str, Any]) -> Deck:
    """Applies what differs between `was`, the form as it opened, and `typed`."""
    card = find_card(deck, card_id)
    fields = editable_fields(card)
    changes = {field: value for field, value in typed.items() if value != was.get(field)}
    for field, value in changes.items():
        if not (fields.get(field) == value or _is_unchanged(field, fields.get(field), was.get(field))):
            raise Refusal("stale", "Someone has just changed the same thing. Open the card again to see it.")
        if field.startswith("name") and value:
            _require_free_name(deck, value, card_id)
    # Translations of the old name would hide the new one.
    if comparable(changes.get("name", card.name)) != comparable(card.name):
        fields = {field: fields[field] for field in _EDITABLE}
    fields |= changes
    copies = fields.pop("copies")
    edited = replace(
        card,
        **{field: value for field, value in fields.items() if field in _EDITABLE},
        names={field[5:]: name for field, name in fields.items() if field.startswith("name:") and name},
        copies=card.copies if copies is None else copies,
        counted=copies is not None,
    )
    if card.counted:
        _require_count_or_catch_all(deck, edited)
    elif catch_all_for(deck, edited):
        deck = _with_fewer_unnamed(deck, edited, edited.copies - card.copies)
    return _with_card(deck, edited)


def _is_unchanged(field: str, now: object, shown: object) -> bool:
    """A form shows a known card's name in the phone's language."""
    return comparable(str(now)) == comparable(str(shown)) if field == "name" else now == shown
