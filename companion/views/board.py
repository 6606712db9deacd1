"""The table screen of a game. It is the same for every phone of one language: the stylesheet picks "you"."""

from functools import cached_property
from typing import NamedTuple

from companion.engine.cards import Face
from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent
from companion.engine.view import view_of
from companion.tables.service import LiveTable
from companion.views.language import _, face_name, listed
from companion.views.sentences import ending_in_words, told

# Each is a macro of templates/play/parts.html, and gives the element with that id.
PARTS = ("hero",)


class SeatChip(NamedTuple):
    home: str
    number: int
    name: str
    cards: int
    is_out: bool
    has_passed: bool
    has_known_defence: bool


class Board:
    def __init__(self, live: LiveTable) -> None:
        stored = live.require_game()
        self._game, self._state = stored.game, stored.game.state
        self.view = view_of(stored.game)
        self.phase, self.unaccounted = self.view.phase, self.view.unaccounted
        self.home = f"/t/{live.table.code}"
        self.stamp = stored.stamp
        self.number = stored.heading.number
        self.names = self._game.setup.players
        self.seats_in = self._state.seats_in
        self.shows_odds = not live.table.counts_only
        self.waiting = self._state.waiting_on
        self.waiting_name = self.names[self.waiting]
        self.can_undo = self._game.head.previous is not None
        self.is_untouched = not stored.entries
        self._stored, self._table = stored, live.table

    @property
    def last(self) -> str:
        return told(self._game.head)

    @property
    def ending(self) -> tuple[str, str]:
        return ending_in_words(self._state)

    @property
    def too_many(self) -> int:
        return self.view.hands[self.waiting] - HAND_LIMIT

    @cached_property
    def seats(self) -> list[SeatChip]:
        view, interrupt = self.view, self._state.interrupt
        passed = interrupt.passed if isinstance(interrupt, Awakening) else ()
        shows_defences = self.shows_odds and self.phase != "over"
        return [
            SeatChip(
                self.home,
                seat,
                name,
                view.hands[seat],
                is_out=seat in view.out,
                has_passed=seat in passed,
                has_known_defence=shows_defences and view.odds.can_defend[seat] >= 1,
            )
            for seat, name in enumerate(self.names)
        ]

    @property
    def how_it_woke(self) -> str:
        awakening = self._state.interrupt
        assert isinstance(awakening, Awakening)
        drawer = self.names[awakening.drawer]
        if awakening.passed:
            passers = listed([self.names[seat] for seat in dict.fromkeys(awakening.passed)])
            return _("{name} drew it. Passed on by {passers}.", name=drawer, passers=passers)
        if awakening.facing != awakening.drawer:
            return _("{name} drew it, and a green one attacks the next player.", name=drawer)
        return _("{name} drew it.", name=drawer)

    @property
    def afterwards(self) -> str:
        state = self._state
        if len(state.interrupts) > 1:
            if isinstance(earlier := state.interrupts[-2], Awakening):
                return _("Afterwards {name} still faces Cthulhu.", name=self.names[earlier.facing])
            return _("Afterwards the Event that {name} drew goes on.", name=self.names[earlier.drawer])
        if state.turn_ending:
            return _("Afterwards {name}’s turn is over.", name=self.names[state.active])
        return _("Afterwards {name}’s turn goes on.", name=self.names[state.active])

    @property
    def _event(self) -> Face:
        assert isinstance(self._state.interrupt, OpenEvent)
        return self._state.interrupt.face

    @property
    def event_name(self) -> str:
        return _("An Event") if self.event_is_unnamed else face_name(self._game.setup.deck, self._event)

    @property
    def event_is_unnamed(self) -> bool:
        return self._game.setup.deck.by_id[self._event.card].catch_all and not self._event.label

    @property
    def event_reminder(self) -> str:
        return self._game.setup.deck.by_id[self._event.card].text

    @property
    def variant(self) -> str:
        return self._game.setup.rules.variant
