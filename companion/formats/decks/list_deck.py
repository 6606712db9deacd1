"""Reads a deck list that a person or a spreadsheet wrote."""

from typing import NamedTuple

from msgspec.structs import replace

from companion.engine.cards import MAX_NAME, Deck
from companion.engine.refusal import malformed
from companion.formats.decks.checks import checked_listing
from companion.formats.decks.csv_cells import whole_number
from companion.formats.decks.csv_table import find_heading, table_rows
from companion.formats.decks.entries import Entries
from companion.formats.decks.row_card import kind_of
from companion.formats.decks.rows import MAX_LINES, Row, is_a_row_a_card, without_subtotals
from companion.formats.decks.typed_list import typed_rows
from companion.formats.decks.words import KIND_WORDS, TOTAL, word
from companion.formats.json_text import as_text, shown
from companion.formats.lines import at_line, on_line


class Listing(NamedTuple):
    deck: Deck
    without_kind: dict[str, int]
    """By id, the line of each card whose kind the list does not give. The deck has them as actions."""


def read_list(text: str) -> Listing:
    name, entries = "", Entries()
    totals: list[tuple[int, str]] = []
    rows = _rows(text)
    one_each = is_a_row_a_card([row for row in rows if _stated_total(row) is None])
    for row in rows:
        with on_line(row.line):
            name = _deck_name(row, name)
            if (total := _stated_total(row)) is not None:
                totals.append((row.line, total))
            elif not _is_remark(row, below_total=bool(totals)):
                entries.add(replace(row, fields=row.fields | {"copies": "1"}) if one_each else row)
    found = entries.with_ids()
    deck = checked_listing(name, found)
    for line, total in totals:
        if total and whole_number(total) != deck.total:
            cause = malformed(
                "The total is {value}, but the cards add up to {sum}.", value=shown(total), sum=deck.total
            )
            raise at_line(line, cause)
    return Listing(deck, {card.id: row.line for row, card in found if kind_of(row) is None})


def _rows(text: str) -> list[Row]:
    # A spreadsheet may save any number of empty rows below the list.
    end = text.find("\n", len(text.rstrip(",;\t\n ")))
    lines = (text if end < 0 else text[:end]).split("\n")
    if len(lines) > MAX_LINES:
        raise malformed("A deck list can have at most {most} lines.", most=MAX_LINES)
    heading = find_heading(lines)
    return without_subtotals(table_rows(lines, heading)) if heading else typed_rows(lines)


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
    in_a_cell = next((cell for cell in row.cells if whole_number(cell) is not None), "")
    return label["count"] or label["count_first"] or in_a_cell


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
