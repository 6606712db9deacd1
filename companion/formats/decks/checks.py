"""Whether the cards of a file make a box, with the line of the card that is at fault."""

from collections.abc import Callable
from typing import NoReturn

from companion.engine.cards import MAX_COPIES, SINGLE_KINDS, Card, Deck, Kind, checked_deck
from companion.engine.refusal import Refusal, malformed
from companion.formats.json_text import shown
from companion.formats.known_cards import CARD_FOR_KIND, comparable
from companion.formats.lines import at_line

LineOf = Callable[[int, str], int]
"""The line of a field of the card with this index."""


def checked_listing(deck: Deck, line_of: LineOf) -> Deck:
    for index in range(len(deck.cards)):
        _check_card(deck.cards, index, line_of)
    if not deck.cards:
        raise malformed("The file lists no cards.")
    for kind in SINGLE_KINDS:
        if not deck.of_kind(kind):
            raise malformed(
                "The list ends at line {last} without a card of kind “{kind}”. A deck needs one.",
                last=line_of(len(deck.cards) - 1, "kind"),
                kind=kind_name(kind),
            )
    return checked_deck(deck)


def _check_card(cards: tuple[Card, ...], index: int, line_of: LineOf) -> None:
    def refuse(field: str, cause: Refusal) -> NoReturn:
        raise at_line(line_of(index, field), cause)

    card = cards[index]
    fewest = int(card.kind == "cthulhu")
    if not fewest <= card.copies <= MAX_COPIES:
        refuse("copies", bad_copies(card.name, card.copies, fewest))
    name = comparable(card.name)
    for earlier, other in enumerate(cards[:index]):
        if other.kind != card.kind and comparable(other.name) == name:
            refuse("kind", two_kinds(card, other, line_of(earlier, "kind")))
        if other.id == card.id:
            refuse("id", malformed("Two cards have the id “{id}”.", id=card.id))
        if other.kind == card.kind and card.kind in SINGLE_KINDS:
            cause = malformed(
                "{card} is of kind “{kind}”, as is line {other}. Count them together, on one line.",
                card=shown(card.name),
                kind=kind_name(card.kind),
                other=line_of(earlier, "kind"),
            )
            refuse("kind", cause)


def kind_name(kind: Kind) -> Card | Refusal:
    """As a value of a refusal, which shows both in the reader's language."""
    return {"event": malformed("Event"), "action": malformed("Action")}.get(kind) or CARD_FOR_KIND[kind]


def bad_copies(name: str, value: object, fewest: int = 0) -> Refusal:
    return malformed(
        "The copies of {card} must be a whole number from {fewest} to {most}, not {value}.",
        card=shown(name),
        fewest=fewest,
        most=MAX_COPIES,
        value=shown(value),
    )


def two_kinds(card: Card, other: Card, other_line: int) -> Refusal:
    return malformed(
        "{card} is of kind “{kind}” here, but “{other_kind}” on line {other}.",
        card=shown(card.name),
        kind=kind_name(card.kind),
        other_kind=kind_name(other.kind),
        other=other_line,
    )
