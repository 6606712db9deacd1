"""Whether the cards of a list make a box, with the line of the card that is at fault."""

from companion.engine.cards import MAX_COPIES, SINGLE_KINDS, Card, Deck, Kind, checked_deck
from companion.engine.refusal import Refusal, malformed
from companion.formats.decks.rows import Row
from companion.formats.json_text import shown
from companion.formats.known_cards import CARD_FOR_KIND, comparable
from companion.formats.lines import on_line


def checked_listing(name: str, listed: list[tuple[Row, Card]]) -> Deck:
    if not listed:
        raise malformed("The file lists no cards.")
    for index, (row, card) in enumerate(listed):
        with on_line(row.line):
            _check_card(row, card, listed[:index])
    deck = Deck(name, tuple(card for _, card in listed))
    for kind in SINGLE_KINDS:
        if not deck.of_kind(kind):
            raise malformed(
                "The list ends at line {last} without a card of kind “{kind}”. A deck needs one.",
                last=listed[-1][0].line,
                kind=kind_name(kind),
            )
    return checked_deck(deck)


def _check_card(row: Row, card: Card, earlier: list[tuple[Row, Card]]) -> None:
    fewest = int(card.kind == "cthulhu")
    if not fewest <= card.copies <= MAX_COPIES:
        raise bad_copies(row, card.copies, fewest)
    for other_row, other in earlier:
        if other.kind != card.kind and comparable(other.name) == comparable(card.name):
            raise two_kinds(row, card, other_row, other)
        if other.kind == card.kind and card.kind in SINGLE_KINDS:
            raise malformed(
                "{card} is of kind “{kind}”, as is line {other}. Count them together, on one line.",
                card=shown(row["name"]),
                kind=kind_name(card.kind),
                other=other_row.line,
            )


def kind_name(kind: Kind) -> Card | Refusal:
    """As a value of a refusal, which shows both in the reader's language."""
    return {"event": malformed("Event"), "action": malformed("Action")}.get(kind) or CARD_FOR_KIND[kind]


def bad_copies(row: Row, value: object, fewest: int = 0) -> Refusal:
    return malformed(
        "The copies of {card} must be a whole number from {fewest} to {most}, not {value}.",
        card=shown(row["name"]),
        fewest=fewest,
        most=MAX_COPIES,
        value=shown(value),
    )


def two_kinds(row: Row, card: Card, other_row: Row, other: Card) -> Refusal:
    return malformed(
        "{card} is of kind “{kind}” here, but “{other_kind}” on line {other}.",
        card=shown(row["name"]),
        kind=kind_name(card.kind),
        other_kind=kind_name(other.kind),
        other=other_row.line,
    )
