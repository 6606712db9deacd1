"""What every sheet is made from, and what it gives its template."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from companion.engine.catch_up import Turn
from companion.engine.moves import Move
from companion.tables.lines import entry_of
from companion.tables.reports import EarlierReport, kind_drawn
from companion.tables.service import LiveTable
from companion.views.buttons import Button, Group, seat_button
from companion.views.language import _, card_name
from companion.views.sentences import told


class Naming(NamedTuple):
    """A field for the name of a card that is not listed. One of the moves is about `TYPED_CARD`."""

    kind: str
    moves: Sequence[Move]
    needs_a_star: bool = False


class Sheet(NamedTuple):
    title: str
    groups: Sequence[Group] = ()
    remarks: Sequence[str] = ()
    lead: Button | None = None
    """The way to say that this is logged already. With no moves, it closes the sheet."""
    turns_of: Sequence[Button] = ()
    """The players whose turns came first, and were not logged."""
    turns: Sequence[Turn] = ()
    """How those ended, as far as it has been said."""
    of_the_round: Group | None = None
    """The row for a draw that was part of the latest round."""
    naming: Naming | None = None
    rare: Sequence[Button] = ()
    close: str = ""
    """What it means to close a sheet that asks about a tap."""


class Asked:
    """A game, the phone that asks, and what the sheet's address says."""

    def __init__(self, live: LiveTable, phone: str | None, query: Mapping[str, str]) -> None:
        self.live, self.phone, self.query, self.stored = live, phone, query, live.require_game()
        self.game, self.state = self.stored.game, self.stored.game.state
        self.named_seat = self.seat_in("seat")
        self.seat = self.state.waiting_on if self.named_seat is None else self.named_seat
        self.name = self.state.name(self.seat)

    def seat_in(self, field: str) -> int | None:
        return next((s for s in range(len(self.state.hands)) if str(s) == self.query.get(field)), None)

    def seats_opening(self, sheet: str, **query: str) -> Group:
        buttons = [seat_button(self.state, s).opening(sheet, seat=s, **query) for s in self.state.seats_in]
        return Group("seats-grid", buttons)

    def that_was_it(self, report: EarlierReport | None) -> Button | None:
        if report is None:
            return None
        words, name = told(report.step, self.state), entry_of(self.stored, report.step).logged_by
        if not report.moves:
            words += f" ({_('logged by {name}', name=name)})" if name else ""
        elif (kind := kind_drawn(self.state, report.moves[0])) != "safe":
            card = _("Event") if kind == "event" else card_name(self.state.setup.deck.cthulhu)
            words = _("{card}, in place of the safe card that was assumed", card=card)
        return Button(_("That was it"), "primary big", "check", words).logging(*report.moves)
