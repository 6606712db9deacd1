"""What every sheet is made from, and what it gives its template."""

from collections.abc import Mapping
from typing import NamedTuple

from companion.engine.cards import Card
from companion.engine.effects import latest_cause
from companion.tables.learning import taught
from companion.tables.service import LiveTable
from companion.views.buttons import (
    Group,
    most_played,
    seat_button,
)


class Naming(NamedTuple):
    """A field for the name of a card that is not listed."""

    move: dict[str, object]
    needs_a_star: bool = False


class Sheet(NamedTuple):
    title: str
    groups: list[Group]
    remark: str = ""
    naming: Naming | None = None
    stand_in_for: str = ""
    seat_id: str = ""
    """Of the player whom it is about. A newcomer can take that seat."""


class Asked:
    """A game, and what the sheet's address says."""

    def __init__(self, live: LiveTable, query: Mapping[str, str], own_seat: int | None) -> None:
        self.table, self.game, self.query, self.own_seat = live.table, taught(live), query, own_seat
        self.head, self.state = self.game.head, self.game.state
        self.cause = latest_cause(self.head)
        seats = {str(seat): seat for seat in range(len(self.state.hands))} | {"me": own_seat}
        self.named_seat = seats.get(query.get("seat", ""))
        self.seat = self.state.waiting_on if self.named_seat is None else self.named_seat
        self.name = self.state.name(self.seat)
        self.seat_id = live.require_game().heading.seats[self.seat].id

    @property
    def actor(self) -> int:
        """An effect knows who played the card."""
        return self.cause.actor if self.cause and self.named_seat is None else self.seat

    @property
    def hand_cards(self) -> list[Card]:
        deck = self.state.setup.deck
        actions = most_played(self.state, self.game.opening.deck, self.table.card_plays)
        return [*actions, deck.elder_sign, deck.counterspell]

    def seats_opening(self, sheet: str, **query: str) -> Group:
        seats = self.state.seats_in
        return Group(
            "seats-grid", [seat_button(self.state, s).opening(sheet, seat=s, **query) for s in seats]
        )
