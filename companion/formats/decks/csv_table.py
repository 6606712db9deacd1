"""Finds the table in a deck list: its separator, its heading and its rows."""

import csv
import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.engine.refusal import Refusal, malformed
from companion.formats.decks.csv_cells import cell_text, whole_number
from companion.formats.decks.json_deck import LANGUAGE_CODE, check_languages
from companion.formats.decks.rows import (
    MAX_COLUMNS,
    MAX_TITLE_LINES,
    NAME_IN,
    Row,
    Section,
    is_a_row_a_card,
    section_called,
)
from companion.formats.decks.words import HEADINGS, word
from companion.formats.json_text import shown
from companion.formats.lines import at_line, on_line

_SEPARATOR_LINE = re.compile(r'\s*"?sep=([^\w"\n\0 ])', re.IGNORECASE)
_LONGEST_HEADING = 40
_STAR_HEADINGS = [each for each, (_, columns) in HEADINGS.items() if "star" in columns and len(each) < 9]


class Heading(NamedTuple):
    line: int
    separator: str
    cells: list[str]


def find_heading(lines: list[str]) -> Heading | None:
    """The first line that names a column of names and one of copies, or else one of names among others."""
    declared = _SEPARATOR_LINE.match(lines[0])
    separators = (declared[1] if declared else "") + ",;\t|"
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(separators + " ")]
    fallback = None
    for number, line in filled[: MAX_TITLE_LINES + 1]:
        for separator in separators:
            start = line[: MAX_COLUMNS * _LONGEST_HEADING]
            cells = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
            cells = [cell_text(cell) for cell in cells[:MAX_COLUMNS]]
            found = {column for cell in cells for column in _meanings(cell)[1]}
            if "name" in found and sum(map(bool, cells)) > 1:
                if "copies" in found:
                    return Heading(number, separator, cells)
                if all(whole_number(cell) is None for cell in cells):
                    fallback = fallback or Heading(number, separator, cells)
    return fallback


def table_rows(lines: list[str], heading: Heading) -> list[Row]:
    """The rows below the heading that are not empty."""
    with on_line(heading.line):
        columns = _columns(heading.cells)
    rows = list(_rows(lines, columns, *heading))
    if "copies" not in columns and (not is_a_row_a_card(rows) or _has_counts(rows, columns)):
        raise at_line(heading.line, _no_heading(lines[heading.line - 1]))
    return rows


def _has_counts(rows: list[Row], columns: dict[str, int]) -> bool:
    """Whether a column that we do not know could hold the copies: numbers that are no numbering."""
    for index in set(range(len(rows[0].cells))) - set(columns.values()):
        numbers = [whole_number(row.cells[index]) for row in rows]
        repeats_with_names = len({(row["name"], row.cells[index]) for row in rows}) < len(rows)
        if None not in numbers and not repeats_with_names and numbers != sorted(set(filter(None, numbers))):
            return True
    return False


def _no_heading(line: str) -> Refusal:
    return malformed(
        "{value} is not a heading with the columns “name” and “copies”, such as: name,kind,copies,star",
        value=shown(line),
    )


def _rows(
    lines: list[str], columns: dict[str, int], start: int, separator: str, heading: list[str]
) -> Iterator[Row]:
    section = Section()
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
        cells = (cells + [""] * len(heading))[: len(heading)]
        first, *others = filter(None, cells)
        if not others and (opened := section_called(first)):
            section = opened
        else:
            yield Row(line, cells, {column: cells[index] for column, index in columns.items()}, section)


def _meanings(cell: str) -> tuple[int, list[str]]:
    """How doubtful this heading is, and the columns that it may head."""
    label, _, language = cell.partition(":")
    if LANGUAGE_CODE.fullmatch(language := language.strip()) and "name" in _meanings(label)[1]:
        return 0, [NAME_IN + language]
    return HEADINGS.get(word(cell), (0, []))


def _columns(heading: list[str]) -> dict[str, int]:
    """Plain headings settle their columns first, and doubtful ones take what is left."""
    columns: dict[str, int] = {}
    doubts: dict[str, int] = {}
    for (doubt, meanings), index in sorted((_meanings(cell), index) for index, cell in enumerate(heading)):
        column = next((each for each in meanings if doubts.setdefault(each, doubt) == doubt), None)
        if column and columns.setdefault(column, index) != index:
            raise malformed(
                "The columns {first} and {second} mean the same. Remove or rename one.",
                first=shown(heading[columns[column]]),
                second=shown(heading[index]),
            )
    check_languages({column for column in columns if column.startswith(NAME_IN)})
    if "star" not in columns:
        _refuse_misspelt_star([cell for index, cell in enumerate(heading) if index not in columns.values()])
    return columns


def _refuse_misspelt_star(unknown: list[str]) -> None:
    """The column is optional, so a slip in its heading would silently drop every star."""
    for cell in unknown:
        if difflib.get_close_matches(word(cell), _STAR_HEADINGS, cutoff=0.75):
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
