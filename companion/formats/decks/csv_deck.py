"""Reads a deck list that a person or a spreadsheet wrote."""

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.cards import MAX_KINDS, MAX_NAME, SINGLE_KINDS, Card, Deck
from companion.engine.refusal import malformed
from companion.formats.decks.card_ids import new_card_id
from companion.formats.decks.checks import checked_listing, comparable, two_kinds
from companion.formats.decks.csv_card import card_from_row
from companion.formats.decks.csv_cells import whole_number
from companion.formats.decks.csv_table import Row, table_rows
from companion.formats.decks.words import KIND_WORDS, TOTAL, word
from companion.formats.json_text import as_text, shown
from companion.formats.lines import at_line, on_line


class _Entry(Struct):
    line: int
    card: Card


def deck_from_csv(text: str) -> Deck:
    name = ""
    entries: dict[tuple[str, str], _Entry] = {}
    totals: list[tuple[int, str]] = []
    for row in table_rows(text):
        with on_line(row.line):
            name = _deck_name(row, name)
            if (total := _stated_total(row)) is not None:
                totals.append((row.line, total))
            elif not _is_remark(row, below_total=bool(totals)):
                _add(entries, row.line, card_from_row(row))
    lines = [entry.line for entry in entries.values()]
    deck = Deck(name, _with_ids([entry.card for entry in entries.values()]))
    checked_listing(deck, lambda index, field: lines[index])
    for line, total in totals:
        if total and whole_number(total) != deck.total:
            cause = malformed(
                "The total is {value}, but the cards add up to {sum}.", value=shown(total), sum=deck.total
            )
            raise at_line(line, cause)
    return deck


def _deck_name(row: Row, so_far: str) -> str:
    name = as_text(row["deck_name"], "deck_name", MAX_NAME, may_be_empty=True)
    if name and so_far and name != so_far:
        raise malformed(
            "The deck has two names: {first} and {second}.", first=shown(so_far), second=shown(name)
        )
    return name or so_far


def _stated_total(row: Row) -> str | None:
    """The figure of a total row, which may be empty. None for any other row, such as a card named Total."""
    if word(row["kind"]) in KIND_WORDS:
        return None
    if not (row["name"] or row["kind"]) and whole_number(row["copies"]) is not None:
        return row["copies"]
    first = next(filter(None, row.cells))
    if not (label := TOTAL.fullmatch(word(row["name"])) or TOTAL.fullmatch(word(first))):
        return None
    if row["copies"] and not TOTAL.fullmatch(word(row["copies"])):
        return row["copies"]
    return label["count"] or next((cell for cell in row.cells if whole_number(cell) is not None), "")


def _is_remark(row: Row, *, below_total: bool) -> bool:
    """Elsewhere a lone cell could be a card whose copies were forgotten, so it is not passed over."""
    # Rows of dashes rule a table off.
    if not any(cell.strip("-=_:") for column, cell in row.fields.items() if column != "deck_name"):
        return True
    if word(row["kind"]) in KIND_WORDS or whole_number(row["copies"]) is not None:
        return False
    filled = list(filter(None, row.cells))
    if len(filled) == 1:
        return below_total or filled[0].startswith("#")
    # Without the space it could be a card's row that starts with an error such as #REF!.
    return filled[0].startswith("# ")


def _add(entries: dict[tuple[str, str], _Entry], line: int, card: Card) -> None:
    """A card that was counted in two piles may stand on two rows."""
    key = ("id", card.id) if card.id else ("name", comparable(card.name))
    if (earlier := entries.get(key)) is None:
        entries[key] = _Entry(line, card)
        if len(entries) > MAX_KINDS:
            raise malformed("A deck can have at most {most} kinds of card.", most=MAX_KINDS)
    elif comparable(card.name) != comparable(earlier.card.name):
        raise malformed("Two cards have the id “{id}”.", id=card.id)
    elif card.kind != earlier.card.kind:
        raise two_kinds(card, earlier.card, earlier.line)
    elif replace(card, name=earlier.card.name, copies=earlier.card.copies) != earlier.card:
        raise malformed(
            "{card} is also on line {other}, with another star, effect, text or translation.",
            card=shown(card.name),
            other=earlier.line,
        )
    else:
        earlier.card = replace(earlier.card, copies=earlier.card.copies + card.copies)


def _with_ids(cards: list[Card]) -> tuple[Card, ...]:
    taken = {card.id for card in cards}
    complete = []
    for card in cards:
        # A box has one Cthulhu entry, so "Red Cthulhu" can have the usual id too.
        name = card.kind if card.kind in SINGLE_KINDS else card.name
        complete.append(replace(card, id=card.id or new_card_id(name, taken)))
        taken.add(complete[-1].id)
    return tuple(complete)
