"""A line of a deck list with its parts sorted out, whether it was typed or stood in a table."""

from msgspec import Struct

from companion.engine.cards import Kind
from companion.formats.decks.csv_cells import whole_number
from companion.formats.decks.words import KIND_WORDS, STAR_WORDS, SUBTOTAL_WORDS, without_article, word
from companion.formats.known_cards import comparable

MAX_LINES = 5000
MAX_COLUMNS = 100
MAX_TITLE_LINES = 30
NAME_IN = "name:"
"""With a language code after it, the heading of the names in that language."""


class Section(Struct, frozen=True):
    """What a heading such as “Events:” says of the cards below it."""

    kind: Kind | None = None
    star: bool = False


class Row(Struct, frozen=True):
    line: int
    cells: list[str]
    fields: dict[str, str]
    """The cells that mean something to us, by column."""
    section: Section = Section()

    def __getitem__(self, column: str) -> str:
        return self.fields.get(column, "")


def section_called(heading: str) -> Section | None:
    """Of Events, actions or star cards. A lone “Cthulhu” is a card."""
    words = word(without_article(heading))
    if words in STAR_WORDS:
        return Section("action", star=True)
    kind = KIND_WORDS.get(words)
    return Section(kind) if kind in ("event", "action") else None


def without_subtotals(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["kind"] or word(row["name"]) not in SUBTOTAL_WORDS]


def is_a_row_a_card(rows: list[Row]) -> bool:
    """Names repeat, and where copies would stand there is nothing, or the rows' own numbers."""
    numbers = [whole_number(row["copies"]) for row in rows if row["copies"]]
    names = [comparable(row["name"]) for row in rows if row["name"]]
    return len(set(names)) < len(names) and (
        not numbers or (len(names) > 9 and numbers[: len(names) - 1] == list(range(1, len(names))))
    )
