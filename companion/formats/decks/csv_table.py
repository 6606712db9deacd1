"""Finds the table in a deck list: its separator, its heading and its rows."""

import csv
import difflib
import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from companion.engine.refusal import malformed
from companion.formats.decks.csv_cells import cell_text
from companion.formats.decks.json_deck import LANGUAGE_CODE, check_languages
from companion.formats.decks.words import HEADINGS, VAGUE_HEADINGS, word
from companion.formats.json_text import shown
from companion.formats.lines import at_line, on_line

MAX_LINES = 5000
MAX_COLUMNS = 100
MAX_TITLE_LINES = 30
NAME_IN = "name:"
"""With a language code after it, the heading of the names in that language."""

_SEPARATOR_LINE = re.compile(r'\s*"?sep=([^\w"\n\0 ])', re.IGNORECASE)
_LONGEST_HEADING = 40


class Row(Struct, frozen=True):
    line: int
    cells: list[str]
    fields: dict[str, str]
    """The cells of the columns that mean something to us, by column."""

    def __getitem__(self, column: str) -> str:
        return self.fields.get(column, "")


def table_rows(text: str) -> Iterator[Row]:
    """The rows below the heading that are not empty."""
    lines = text.rstrip(",;\t\n ").split("\n")
    if len(lines) > MAX_LINES:
        raise malformed("A deck list can have at most {most} lines.", most=MAX_LINES)
    start, separator, heading = _find_heading(lines)
    with on_line(start):
        columns = _columns(heading)
    for line, cells in _records(lines, start, separator):
        if not any(cells) or cells[: len(heading)] == heading:
            continue
        if stray := next(filter(None, cells[len(heading) :]), None):
            cause = malformed(
                "{value} stands in no column. Put quotation marks around a value that holds {separator}.",
                value=shown(stray),
                separator=shown(separator),
            )
            raise at_line(line, cause)
        cells += [""] * (len(heading) - len(cells))
        yield Row(line, cells, {column: cells[index] for column, index in columns.items()})


def _find_heading(lines: list[str]) -> tuple[int, str, list[str]]:
    declared = _SEPARATOR_LINE.match(lines[0])
    separators = (declared[1] if declared else "") + ",;\t|"
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(separators + " ")]
    if not filled:
        raise malformed("The file lists no cards.")
    best, nearest = -1, filled[0]
    for number, line in islice(filled, MAX_TITLE_LINES + 1):
        for separator in separators:
            start = line[: MAX_COLUMNS * _LONGEST_HEADING]
            cells = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
            heading = [cell_text(cell) for cell in cells[:MAX_COLUMNS]]
            found = {HEADINGS.get(each) or VAGUE_HEADINGS.get(each) for each in map(word, heading)} - {None}
            if {"name", "copies"} <= found:
                return number, separator, heading
            if len(found) > best:
                best, nearest = len(found), (number, line)
    cause = malformed(
        "{value} is not a heading with the columns “name” and “copies”, such as: name,kind,copies,star",
        value=shown(nearest[1]),
    )
    raise at_line(nearest[0], cause)


def _columns(heading: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for meaning_of in (_plain_column, lambda cell: VAGUE_HEADINGS.get(word(cell))):
        settled = set(columns)
        for index, cell in enumerate(heading):
            column = meaning_of(cell)
            if column and column not in settled and columns.setdefault(column, index) != index:
                raise malformed(
                    "The columns {first} and {second} mean the same. Remove or rename one.",
                    first=shown(heading[columns[column]]),
                    second=shown(cell),
                )
    check_languages({column for column in columns if column.startswith(NAME_IN)})
    if "star" not in columns:
        _refuse_misspelt_star([cell for index, cell in enumerate(heading) if index not in columns.values()])
    return columns


def _plain_column(cell: str) -> str | None:
    label, _, language = cell.partition(":")
    if HEADINGS.get(word(label)) == "name" and LANGUAGE_CODE.fullmatch(language := language.strip()):
        return NAME_IN + language
    return HEADINGS.get(word(cell))


def _refuse_misspelt_star(unknown: list[str]) -> None:
    """The column is optional, so a slip in its heading would silently drop every star."""
    for cell in unknown:
        if difflib.get_close_matches(word(cell), ("star", "etoile", "stern"), cutoff=0.75):
            raise malformed("There is no column {value}. Did you mean “star”?", value=shown(cell))


def _records(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record below line `start`, with the line on which it begins."""
    # Only a quotation that is never closed can take in the added empty line.
    body = [line + "\n" for line in (*lines[start:], "")]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    while reader.line_num < len(body) - 1:
        line = start + reader.line_num + 1
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is None or reader.line_num == len(body):
            cause = malformed(
                "{value} is far too long, or has a quotation mark that is never closed.",
                value=shown(lines[line - 1]),
            )
            raise at_line(line, cause)
        yield line, [cell and cell_text(cell) for cell in cells]
