"""One row of a deck list as a card."""

import unicodedata

from companion.engine.cards import MAX_NAME, MAX_TEXT, SINGLE_KINDS, Card, Effect, Kind
from companion.engine.refusal import malformed
from companion.formats.decks.checks import bad_copies, kind_name
from companion.formats.decks.csv_cells import whole_number
from companion.formats.decks.rows import NAME_IN, Row
from companion.formats.decks.words import (
    DEFENCE_WORDS,
    EFFECT_WORDS,
    FLAG_WORDS,
    KIND_WORDS,
    STARS,
    card_called,
    word,
)
from companion.formats.json_text import as_text, shown
from companion.formats.known_cards import known_card


def name_of(row: Row) -> str:
    """A row with an id keeps its name as written. In others, a known card gets its English name."""
    name = as_text(row["name"], "name", MAX_TEXT, may_be_empty=True)
    if row["id"]:
        return name
    # Without what nobody sees: doubled or special spaces, and accents stored apart from their letters.
    name = unicodedata.normalize("NFC", " ".join(name.replace("\u200b", "").replace("\ufeff", "").split()))
    name = name.strip(STARS + "\ufe0f ") or name
    known = card_called(name)
    # With a kind beside it, “Events” is the name of a card of the owner's, and not all of them.
    is_own = known and known.catch_all and row["kind"] and not known_card(name)
    return known.name if known and not is_own else name


def card_from_row(row: Row) -> Card:
    """The id stays empty unless the row gives one. A card of unknown kind is taken for an action."""
    card_id = as_text(row["id"], "id", MAX_NAME, may_be_empty=True)
    if not (name := name_of(row)).strip():
        raise malformed("The card with {value} has no name.", value=shown(next(filter(None, row.cells))))
    known = known_card(as_text(name, "name", MAX_NAME))
    kind = kind_of(row) or "action"
    if not row["copies"]:
        raise malformed("{card} needs its copies, as a whole number.", card=shown(row["name"]))
    if (copies := whole_number(row["copies"])) is None:
        raise bad_copies(row, row["copies"])
    names = {
        column.removeprefix(NAME_IN): as_text(other, column, MAX_NAME)
        for column, other in row.fields.items()
        if other and column.startswith(NAME_IN)
    }
    catch_all = _flag(row, "catch_all", default=known is not None and known.catch_all)
    star = _flag(row, "star", default=_is_starred(row) or (catch_all and kind == "action"))
    effect, text = _effect_and_text(row, known.effect if known else None)
    text = as_text(text, "text", MAX_TEXT, may_be_empty=True)
    # People have columns of their own under these two headings, such as a link, or who did the counting.
    icon = row["icon"] if len(row["icon"]) <= MAX_NAME and row["icon"].isprintable() else ""
    counted = _yes_or_no(row["counted"]) is not False
    return Card(card_id, kind, name, copies, star, catch_all, effect, text, names, counted, icon)


def _is_starred(row: Row) -> bool:
    name = row["name"].rstrip("\ufe0f").replace("**", "")  # Two asterisks are bold type.
    return row.section.star or (not row["id"] and name.strip(STARS) != name)


def kind_of(row: Row) -> Kind | None:
    card, known = shown(row["name"]), known_card(name_of(row))
    is_single = known is not None and known.kind in SINGLE_KINDS
    if not row["kind"] or (known and known.is_defence and word(row["kind"]) in DEFENCE_WORDS):
        if known and not is_single and row.section.kind not in (None, known.kind):
            raise malformed(
                "{card} is of kind “{kind}”, but stands under another heading. Move it, or give its kind.",
                card=card,
                kind=kind_name(known.kind),
            )
        # Only a card from a hand can have a star.
        has_star = _flag(row, "star", default=_is_starred(row))
        return known.kind if known else row.section.kind or ("action" if has_star else None)
    if (kind := KIND_WORDS.get(word(row["kind"]))) is None:
        raise malformed(
            "{value} is not a kind of card. Use one of: Cthulhu, Counterspell, Elder Sign, Event, Action.",
            value=shown(row["kind"]),
        )
    if known and is_single and kind != known.kind and not row["id"]:
        raise malformed(
            "{card} is of kind “{kind}”, not {value}.",
            card=card,
            kind=kind_name(known.kind),
            value=shown(row["kind"]),
        )
    return kind


def _flag(row: Row, column: str, *, default: bool) -> bool:
    if not (cell := row[column]):
        return default
    if (flag := _yes_or_no(cell)) is None:
        raise malformed("{value} must be yes or no.", value=shown(cell))
    return flag


def _yes_or_no(cell: str) -> bool | None:
    number = whole_number(cell)
    return number == 1 if number in (0, 1) else FLAG_WORDS.get(word(cell))


def _effect_and_text(row: Row, usual: Effect | None) -> tuple[Effect | None, str]:
    if "effect" not in row.fields:
        return usual, row["text"]
    effect = EFFECT_WORDS.get(word(row["effect"]))
    if effect or not row["effect"]:
        return effect, row["text"]
    # People also use this heading for what the card says.
    return usual, f"{row['effect']} {row['text']}".strip()
