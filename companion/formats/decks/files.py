"""A deck as a file to share: CSV or JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import asdict

from companion.engine.cards import MAX_NAME, Card, Deck
from companion.engine.refusal import Refusal, malformed
from companion.formats.decks.checks import checked_listing
from companion.formats.decks.csv_cells import written_cell
from companion.formats.decks.csv_deck import deck_from_csv
from companion.formats.decks.csv_table import NAME_IN
from companion.formats.decks.json_deck import deck_to_json, listed_deck
from companion.formats.json_places import JsonPath, line_of
from companion.formats.json_text import decoded, parse_json
from companion.formats.lines import at_line

MAX_BYTES = 1024 * 1024

# A title such as "[Draft] Our box" is no JSON. A comment before JSON is best refused as JSON.
_JSON_START = re.compile(r"(?:\s|//.*+)*+(?:\{|\[(?!\w))")
# Text that is copied from a chat brings these lines along.
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_deck(data: bytes | str, name: str = "") -> Deck:
    """The deck of a CSV list, a JSON deck or a record. It is called `name` if the file gives it no name."""
    if len(data) > MAX_BYTES or (isinstance(data, str) and len(data.encode(errors="replace")) > MAX_BYTES):
        raise malformed("A deck file can be at most 1 MB.")
    if isinstance(data, bytes) and data.startswith(_WORKBOOK_STARTS):
        raise malformed("This is a spreadsheet’s own file. Save it as CSV, or paste its cells.")
    text = _CODE_FENCE.sub("", decoded(data))
    deck = _deck_from_json_text(text) if _JSON_START.match(text) else deck_from_csv(text)
    return Deck(deck.name or "".join(filter(str.isprintable, name))[:MAX_NAME].strip(), deck.cards)


def _deck_from_json_text(text: str) -> Deck:
    value = parse_json(text)
    root: JsonPath = ()
    if isinstance(value, dict) and "deck" in value and "cards" not in value:
        value, root = value["deck"], ("deck",)

    @contextmanager
    def at(path: JsonPath) -> Iterator[None]:
        try:
            yield
        except Refusal as cause:
            raise at_line(line_of(text, root + path), cause) from None

    deck = listed_deck(value, at)
    return checked_listing(deck, lambda index, field: line_of(text, (*root, "cards", index, field)))


def write_json(deck: Deck) -> bytes:
    return (json.dumps(deck_to_json(deck), ensure_ascii=False, indent=2) + "\n").encode()


def write_csv(deck: Deck, separator: str = ",") -> bytes:
    """French and German Excel expect the separator ";"."""
    names = sorted({NAME_IN + language for card in deck.cards for language in card.names})
    optional = ["id", "catch_all", "effect", "text", *names, "deck_name"]
    columns = ["name", "kind", "copies", "star", *optional]
    # The reader fills in much by itself, so it is the judge of which columns are needed.
    for column in optional:
        fewer = [each for each in columns if each != column]
        if _reads_as(deck, _csv_text(deck, fewer, separator)):
            columns = fewer
    # Without the byte order mark Excel misreads accents.
    return _csv_text(deck, columns, separator).encode("utf-8-sig")


def _reads_as(deck: Deck, text: str) -> bool:
    try:
        return deck_from_csv(text) == deck
    except Refusal:
        return False


def _csv_text(deck: Deck, columns: list[str], separator: str) -> str:
    rows = [_cells(card) for card in deck.cards]
    rows[0]["deck_name"] = deck.name
    lines = [columns, *([written_cell(row.get(column, "")) for column in columns] for row in rows)]
    return "".join(separator.join(line) + "\r\n" for line in lines)


def _cells(card: Card) -> dict[str, str | int]:
    return {
        **asdict(card),
        "star": "yes" if card.star else "no",
        "catch_all": "yes" if card.catch_all else "no",
        "effect": card.effect or "",
        **{NAME_IN + language: name for language, name in card.names.items()},
    }
