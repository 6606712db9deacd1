"""One row of a deck list as a card."""

import unicodedata

from companion.engine.cards import MAX_NAME, MAX_TEXT, SINGLE_KINDS, Card, Effect, Kind
from companion.engine.refusal import malformed
from companion.formats.decks.checks import bad_copies
from companion.formats.decks.csv_cells import whole_number
from companion.formats.decks.csv_table import NAME_IN, Row
from companion.formats.decks.words import DEFENCE_WORDS, EFFECT_WORDS, FLAG_WORDS, KIND_WORDS, word
from companion.formats.json_text import as_text, shown
from companion.formats.known_cards import known_card


def card_from_row(row: Row) -> Card:
    """The id stays empty unless the row gives one. A row that does keeps its names as they are written."""
    card_id = as_text(row["id"], "id", MAX_NAME, may_be_empty=True)
    name = row["name"] if card_id else _tidied(row["name"])
    if not name:
        raise malformed("The card with {value} has no name.", value=shown(next(filter(None, row.cells))))
    known = known_card(as_text(name, "name", MAX_NAME))
    kind = _kind(row, known)
    if (copies := whole_number(row["copies"])) is None:
        raise bad_copies(name, row["copies"])
    names = {
        column.removeprefix(NAME_IN): as_text(other, column, MAX_NAME)
        for column, other in row.fields.items()
        if other and column.startswith(NAME_IN)
    }
    if known and not card_id:
        name, names = known.name, known.names | names
    catch_all = _flag(row, "catch_all", default=known is not None and known.catch_all)
    star = _flag(row, "star", default=catch_all and kind == "action")
    effect, text = _effect_and_text(row, known.effect if known else None)
    text = as_text(text, "text", MAX_TEXT, may_be_empty=True)
    return Card(card_id, kind, name, copies, star, catch_all, effect, text, names)


def _tidied(name: str) -> str:
    """Without what nobody sees: doubled or special spaces, and accents stored apart from their letters."""
    if len(name) > MAX_TEXT:
        return name
    return unicodedata.normalize("NFC", " ".join(name.replace("\u200b", "").replace("\ufeff", "").split()))


def _kind(row: Row, known: Card | None) -> Kind:
    card = shown(row["name"])
    is_defence = known and known.kind in ("counterspell", "elder_sign") and word(row["kind"]) in DEFENCE_WORDS
    if not row["kind"] or is_defence:
        # "Elder Signs" says what it is, though no card has that name.
        kind = known.kind if known else KIND_WORDS.get(word(row["name"]))
        if kind is None:
            raise malformed(
                "{card} needs a kind, one of: cthulhu, counterspell, elder_sign, event, action.", card=card
            )
        return kind
    if (kind := KIND_WORDS.get(word(row["kind"]))) is None:
        raise malformed(
            "{value} is not a kind of card. Use one of: cthulhu, counterspell, elder_sign, event, action.",
            value=shown(row["kind"]),
        )
    if known and known.kind in SINGLE_KINDS and kind != known.kind and not row["id"]:
        raise malformed(
            "{card} is of kind “{kind}”, not {value}.", card=card, kind=known.kind, value=shown(row["kind"])
        )
    return kind


def _flag(row: Row, column: str, *, default: bool) -> bool:
    if not (cell := row[column]):
        return default
    if (number := whole_number(cell)) in (0, 1):
        return number == 1
    if (flag := FLAG_WORDS.get(word(cell))) is None:
        raise malformed("“{field}” must be yes or no, not {value}.", field=column, value=shown(cell))
    return flag


def _effect_and_text(row: Row, usual: Effect | None) -> tuple[Effect | None, str]:
    if "effect" not in row.fields:
        return usual, row["text"]
    effect = EFFECT_WORDS.get(word(row["effect"]))
    if effect or not row["effect"]:
        return effect, row["text"]
    # People also use this heading for what the card says.
    return usual, f"{row['effect']} {row['text']}".strip()
