"""Gathers a list's rows into cards. One card may stand on several rows, and a new one may be a copied row."""

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.cards import MAX_KINDS, SINGLE_KINDS, Card
from companion.engine.refusal import malformed
from companion.formats.decks.card_ids import new_card_id
from companion.formats.decks.checks import two_kinds
from companion.formats.decks.row_card import card_from_row, kind_of
from companion.formats.decks.rows import Row
from companion.formats.json_text import shown
from companion.formats.known_cards import CARD_FOR_KIND, comparable


class _Entry(Struct):
    row: Row
    card: Card


class Entries:
    def __init__(self) -> None:
        self._all: list[_Entry] = []
        self._by_name: dict[str, list[_Entry]] = {}

    def add(self, row: Row) -> None:
        card = card_from_row(row)
        for entry in self._by_name.get(comparable(card.name), []):
            is_namesake = comparable(card.name) == comparable(entry.card.name)
            if not card.id or (is_namesake and entry.card.id in ("", card.id)):
                return _add_up(entry, row, card)
        self._all.append(entry := _Entry(row, card))
        for name in {*map(comparable, (card.name, *card.names.values()))}:
            self._by_name.setdefault(name, []).append(entry)
        if len(self._all) > MAX_KINDS:
            raise malformed("A deck can have at most {most} kinds of card.", most=MAX_KINDS)

    def with_ids(self) -> list[tuple[Row, Card]]:
        """Each card with its first row."""
        taken = {entry.card.id for entry in self._all}
        cards = [self._apart_from_its_original(entry.card) for entry in self._all]
        for index, card in enumerate(cards):
            # A box has one Cthulhu entry, so “Red Cthulhu” can have the usual id too.
            name = CARD_FOR_KIND[card.kind].name if card.kind in SINGLE_KINDS or card.catch_all else card.name
            cards[index] = replace(card, id=card.id or new_card_id(name, taken))
            taken.add(cards[index].id)
        return [(entry.row, card) for entry, card in zip(self._all, cards, strict=True)]

    def _apart_from_its_original(self, card: Card) -> Card:
        """A copied and renamed row is a new card, without the other's id, catch-all or translations."""
        twins = [entry.card for entry in self._all if _identity(entry.card) == _identity(card)]
        if not _identity(card) or len(twins) == 1:
            return card
        usual_id = card.id or CARD_FOR_KIND[card.kind].id
        original = next((each for each in twins if new_card_id(each.name, ()) == usual_id), twins[0])
        if card is original:
            return card
        names = dict(card.names.items() - original.names.items())
        return replace(card, id="", names=names, catch_all=False, star=card.star and not card.catch_all)


def _identity(card: Card) -> tuple[str, str] | None:
    """What only one card of a deck can have."""
    return ("id", card.id) if card.id else ("catch-all", card.kind) if card.catch_all else None


def _add_up(entry: _Entry, row: Row, card: Card) -> None:
    """Each row may leave empty what the other gives."""
    if kind_of(row) and kind_of(entry.row) and card.kind != entry.card.kind:
        raise two_kinds(row, card, entry.row, entry.card)
    earlier, later = (
        {k: v for k, v in each.fields.items() if v and k != "name"} for each in (entry.row, row)
    )
    section = entry.row.section if entry.row.section.kind else row.section
    both = replace(entry.row, fields=entry.row.fields | later | earlier, section=section)
    merged = card_from_row(both)
    if merged != card_from_row(replace(both, fields=both.fields | later | {"copies": both["copies"]})):
        raise malformed(
            "{card} is also on line {other}, with another star, effect, text or translation.",
            card=shown(row["name"]),
            other=entry.row.line,
        )
    entry.row, entry.card = both, replace(merged, copies=entry.card.copies + card.copies)
