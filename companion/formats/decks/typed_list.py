"""A list with no column headings: typed lines, or cells that are told apart by what they hold."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from companion.engine.cards import MAX_KINDS, MAX_TEXT, SINGLE_KINDS
from companion.engine.refusal import malformed
from companion.formats.decks.csv_cells import cell_text, whole_number
from companion.formats.decks.rows import MAX_TITLE_LINES, Row, Section, section_called, without_subtotals
from companion.formats.decks.typed_line import typed_fields
from companion.formats.decks.words import (
    DEFENCE_WORDS,
    EFFECT_WORDS,
    FLAG_WORDS,
    HEADINGS,
    KIND_WORDS,
    TOTAL,
    UNIT,
    card_called,
    word,
)
from companion.formats.json_text import shown
from companion.formats.lines import at_line, on_line

MAX_TYPED = MAX_KINDS * MAX_TEXT

_BULLET = re.compile(r"^(?:[-–—*+>] |[•·▪◦‣●○■□☐☑✓✔\uf0b7\uf0a7]\s?|-(?=[^\W\d])|\[[ xX]\] |\d{1,3}[.)] )+")
_MARKED_AS_HEADING = re.compile(r"(?:#+|//|=+|--+) ?(.+?)[ #=:-]*|\[(\D+)\]|(.+?) ?:")
_SO_MANY_CARDS = re.compile(rf"(\d+)(?: {UNIT}:?)?", re.IGNORECASE)
_NUMERIC = re.compile(r"[-+x×]?\d[\d.,]*(?:[eE][-+]?\d+)?[x×]?")


def typed_rows(lines: list[str]) -> list[Row]:
    # Typed lines take far longer to read than cells, and every table waits meanwhile.
    if sum(map(len, lines)) > MAX_TYPED:
        raise malformed("A list with no column headings can have at most {most} characters.", most=MAX_TYPED)
    separator = _separator(lines)
    # One “-4 Dagon” is a negative count. Several are bullets.
    dash = "-" if sum(line.lstrip().startswith("-") for line in lines) > 1 else ""
    rows: list[Row] = []
    for number, line in enumerate(lines, 1):
        with on_line(number):
            if len(line.strip()) > MAX_TEXT:
                raise malformed(
                    "{value} is too long: the limit is {most} characters.", value=shown(line), most=MAX_TEXT
                )
            line = line.strip(" ").removeprefix(dash).lstrip(" ").replace("**", "")
            rows += _rows_of_cells(number, _BULLET.sub("", line), separator)
    return list(_under_headings(_without_title(without_subtotals(rows))))


def _rows_of_cells(number: int, line: str, separator: str | None) -> list[Row]:
    """A typed line may stand among rows of cells, and a row of a Markdown table among typed lines."""
    separator = "|" if line.startswith("|") else separator
    cells = _cells(line, separator) if separator else [line]
    if _are_columns(cells):
        return [Row(number, cells, _sorted_cells(cells))]
    return _rows_of_line(number, " ".join((", " if separator == "," else " ").join(cells).split()))


def _are_columns(cells: list[str]) -> bool:
    """Whether a count or a kind stands apart."""
    return len(cells) > 1 and any(_NUMERIC.fullmatch(cell) or word(cell) in KIND_WORDS for cell in cells)


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:MAX_TEXT]], delimiter=separator, skipinitialspace=True), [])
    return [text for cell in cells if (text := cell_text(cell))]


def _separator(lines: list[str]) -> str | None:
    """The one that sets a count or a kind apart on most lines, if any does."""
    filled = [line for line in lines if any(map(str.isalnum, line))][:50]
    for separator in "\t;|,":
        if sum(_are_columns(_cells(line, separator)) for line in filled) * 2 >= len(filled):
            return separator
    return None


def _sorted_cells(cells: list[str]) -> dict[str, str]:
    texts = [cell for cell in cells if not _NUMERIC.fullmatch(cell)]
    numbers = [cell for cell in cells if _NUMERIC.fullmatch(cell)]
    # The kind may stand before the name.
    if len(texts) > 1 and section_called(texts[0]) and word(texts[1]) not in KIND_WORDS:
        texts[:2] = texts[1], texts[0]
    parts = [*(("name", cell) for cell in texts[:1]), *(("copies", cell) for cell in numbers)]
    fields: dict[str, str] = {}
    for column, cell in (*parts, *((_column_of(cell), cell) for cell in texts[1:])):
        if not column or column in fields:
            raise malformed(
                "It is not clear what {value} is. Add a heading, such as: name,kind,copies,star",
                value=shown(cell),
            )
        fields[column] = cell
    return (
        fields
        if numbers or not texts
        else typed_fields(texts[0]) | {k: v for k, v in fields.items() if k != "name"}
    )


def _column_of(cell: str) -> str | None:
    meanings = (("kind", KIND_WORDS), ("kind", DEFENCE_WORDS), ("star", FLAG_WORDS), ("effect", EFFECT_WORDS))
    return next((column for column, words in meanings if word(cell) in words), None)


def _rows_of_line(number: int, line: str) -> list[Row]:
    """A heading's row has a field `heading`. One line may hold several: “Events: 2 Stargate, 1 Fog”."""
    text = _BULLET.sub("", line).strip(" ,;.")
    if not any(map(str.isalnum, text)):
        return []
    if TOTAL.fullmatch(word(text)):
        return [Row(number, [text], {"name": text})]
    if total := _SO_MANY_CARDS.fullmatch(text):
        return [Row(number, [text], {"copies": total[1]})]
    if marked := _MARKED_AS_HEADING.fullmatch(text):
        fields = typed_fields(next(filter(None, marked.groups())))
        is_comment = text.startswith(("#", "//")) and not _section(fields["name"])
        # “## Promos” ends the section above it, but “# to be checked” does not.
        return (
            []
            if is_comment and not text.startswith("##")
            else [Row(number, [text], fields | {"heading": text})]
        )
    heading, _, rest = text.partition(":")
    if section_called(heading) and re.search(r"\d", rest) and typed_fields(text)["name"] != heading.strip():
        return [
            Row(number, [heading], {"name": heading, "heading": heading}),
            *_cards_of_line(number, rest.strip()),
        ]
    return _cards_of_line(number, text)


def _cards_of_line(number: int, text: str) -> list[Row]:
    parts = re.split(r"(?:[,;] |;)(?![^()]*\))", text)
    if not all(re.search(r"\d", part) and re.search(r"[^\W\d]{2}", part) for part in parts):
        parts = [text]
    return [Row(number, [part], typed_fields(part)) for part in parts]


def _section(name: str) -> Section | None:
    if word(name) in DEFENCE_WORDS:
        return Section()
    return section_called(name) or (Section(KIND_WORDS[word(name)]) if word(name) in KIND_WORDS else None)


def _is_total(row: Row) -> bool:
    return not row["name"] or bool(TOTAL.fullmatch(word(row["name"])))


def _copies(rows: list[Row]) -> int:
    return sum(whole_number(row["copies"]) or 0 for row in rows if not _is_total(row))


def _without_title(rows: list[Row]) -> list[Row]:
    has_counts = any(row["copies"] for row in rows)

    def is_title(row: Row) -> bool:
        if card_called(row["name"]) or _section(row["name"]) or row["kind"]:
            return False
        if not row["copies"]:
            return bool(has_counts or row["heading"] or word(row["name"]) in HEADINGS)
        # “Box of 2024” and “Our box (75 cards)” only look like cards.
        count, text = whole_number(row["copies"]) or 0, row.cells[0]
        if len(row.cells) > 1 or not row["name"] or not text.startswith(row["name"][0]):
            return False
        others = [each for each in rows if each is not row and not section_called(each["name"])]
        return 1900 < count < 2100 or (count == _copies(others) and bool(re.search(f"{UNIT}\\W*$", text)))

    return rows[sum(1 for _ in takewhile(is_title, rows[:MAX_TITLE_LINES])) :]


def _under_headings(rows: list[Row]) -> Iterator[Row]:
    section = Section()
    for index, row in enumerate(rows):
        if _is_heading(row, rows, index + 1) or _is_subtotal(row, rows[index + 1 : index + MAX_KINDS]):
            section = _section(row["name"]) or Section()
        else:
            if section.kind == "event" and (known := card_called(row["name"])) and known.is_defence:
                section = Section()  # The list has plainly moved on.
            yield replace(row, section=Section() if section_called(row["name"]) else section)


def _may_be_heading(row: Row) -> bool:
    return bool(
        row["heading"]
        or (not row["kind"] and (section_called(row["name"]) or word(row["name"]) in DEFENCE_WORDS))
    )


def _is_subtotal(row: Row, below: list[Row]) -> bool:
    """“Creatures (7)” above “4 Dagon” and “3 Fog” is a heading, although we do not know its word."""
    if row.cells[0][0].isdigit() or len(row.cells) > 1 or card_called(row["name"]) or row["kind"]:
        return False
    cards = list(takewhile(lambda each: each.cells[0][0].isdigit() and not _is_total(each), below))
    return len(cards) > 1 and whole_number(row["copies"]) == _copies(cards)


def _is_heading(row: Row, rows: list[Row], start: int) -> bool:
    """“Events: 6” heads six Events if they follow, and else stands for six unnamed ones."""
    if not (_may_be_heading(row) and row["copies"] and (section := section_called(row["name"]))):
        return _may_be_heading(row)
    following = (rows[index] for index in range(start, len(rows)))
    below = list(takewhile(lambda each: not (_may_be_heading(each) or _is_total(each)), following))
    kinds = [known.kind if (known := card_called(each["name"])) else section.kind for each in below]
    own = [each for each, kind in zip(below, kinds, strict=True) if kind not in SINGLE_KINDS]
    if not own or kinds[below.index(own[0])] != section.kind:
        return False
    if whole_number(row["copies"]) in (_copies(own), _copies(below)):
        return True
    cause = malformed(
        "{value} could be a heading or a number of unnamed cards. The cards below it add up to {sum}.",
        value=shown(" ".join(row.cells)),
        sum=_copies(own),
    )
    raise at_line(row.line, cause)
