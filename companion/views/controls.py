"""The table screen of a game. It is the same for every phone of one language: the stylesheet picks "you"."""

from functools import cached_property
from typing import NamedTuple

from companion.engine.cards import Effect, Face, catch_all_among
from companion.engine.moves import Move, MoveType
from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent
from companion.engine.view import view_of
from companion.tables.learning import Lessons, lessons_of
from companion.tables.service import LiveTable
from companion.views import buttons
from companion.views.buttons import ONE_TAP_CARDS, ONE_TAP_STARS, Button, offered, value_of
from companion.views.chances import defence_chance
from companion.views.language import _, card_name, face_name, listed
from companion.views.sentences import ending_in_words, told

# Each is a macro of templates/partials/board.html, and gives the element with that id.
PARTS = (
    "fields",
    "offer",
    "last",
    "undo",
    "caption",
    "cards",
    "prompt",
    "controls",
    "aside",
    "stand_in",
)


class FollowUp(NamedTuple):
    effect: Effect
    seat: int
    card: str


class SeatChip(NamedTuple):
    home: str
    number: int
    name: str
    cards: int
    is_out: bool
    has_passed: bool
    has_known_defence: bool


class Controls:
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
    def taken_back(self) -> str | None:
        return next(map(told, self._game.redoable()), None)

    @property
    def undo(self) -> Move:
        """A repair goes with the move that it let through: one tap logged both."""
        count = self._stored.logged_together(self._game.undoable())
        return Move("rewind", count=count) if count > 1 else Move("undo")

    @property
    def redo(self) -> Move:
        count = self._stored.logged_together(self._game.redoable())
        return Move("forward", count=count) if count > 1 else Move("redo")

    @property
    def ending(self) -> tuple[str, str]:
        return ending_in_words(self._state)

    @property
    def lessons(self) -> Lessons:
        return lessons_of(self._stored, self._table)

    @property
    def changed_line_up(self) -> str:
        """Who sits for the rematch, if that differs from this game."""
        names = tuple(seat.name for seat in self._table.seats)
        return "" if names == self.names else " · ".join(names)

    @property
    def too_many(self) -> int:
        return self.view.hands[self.waiting] - HAND_LIMIT

    @property
    def left_over_limit(self) -> list[int]:
        """After catching up, the seats that must have played or discarded something unlogged."""
        move = self._game.head.move
        caught_up = move is not None and move.type == "catch_up"
        return [seat for seat in self.seats_in if caught_up and self.view.hands[seat] > HAND_LIMIT]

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

    @cached_property
    def follow_up(self) -> FollowUp | None:
        """What the card just played, or the open Event, usually does."""
        move = self._game.head.move
        if move and move.type == "play" and move.card and move.seat is not None:
            face, seat = Face(move.card, move.label), move.seat
        elif self.phase == "event":
            face, seat = self._event, self.waiting
        else:
            return None
        deck, effect = self._game.setup.deck, buttons.usual_effect(self._game, face)
        return effect and FollowUp(effect, seat, face_name(deck, face))

    def follow_up_buttons(self, follow_up: FollowUp) -> list[Button]:
        state, seat = self._state, follow_up.seat
        if follow_up.effect == "swap":
            swaps = (offered(state, self.names[to], Move("swap", seat, to=to)) for to in self.seats_in)
            return [button for each in swaps for button in each]
        return buttons.plain_effects(state).get(follow_up.effect, [])

    @cached_property
    def _actions(self) -> list[Face]:
        return buttons.action_faces(self._game)

    @property
    def one_tap_cards(self) -> list[Button]:
        move_type: MoveType = "discard" if self.phase == "discard" else "play"
        shown = self._actions[:ONE_TAP_CARDS]
        return buttons.card_buttons(self._game, move_type, self.waiting, shown, seatless=True)

    @property
    def can_name_a_card(self) -> bool:
        return catch_all_among(self._game.setup.deck.hand_cards) is not None

    @property
    def own_star_cards(self) -> list[Button]:
        """For whichever seat taps them, so they are not judged for any one."""
        cards = self._game.setup.deck.by_id
        return [
            Button(
                buttons.face_label(self._game, face),
                value_of({"type": "play", "seat": "me", "card": face.card} | _label_of(face)),
            )
            for face in [face for face in self._actions if cards[face.card].star][:ONE_TAP_STARS]
        ]

    def _closing_draw(self, label: str, face: Face | None = None) -> list[Button]:
        card, name = (face.card, face.label) if face else (None, None)
        return offered(self._state, label, Move("end_turn", self.waiting, card, name), seatless=True)

    @property
    def ordinary_draw(self) -> list[Button]:
        return self._closing_draw(_("An ordinary card"))

    @property
    def cthulhu_draw(self) -> list[Button]:
        cthulhu = self._game.setup.deck.cthulhu
        return self._closing_draw(card_name(cthulhu), Face(cthulhu.id))

    @cached_property
    def events(self) -> list[Face]:
        return buttons.event_faces(self._game)

    @property
    def only_event_draw(self) -> list[Button]:
        face, deck = self.events[0], self._game.setup.deck
        return self._closing_draw(
            _("An Event") if deck.by_id[face.card].catch_all else face_name(deck, face), face
        )

    @property
    def counter(self) -> list[Button]:
        label, hint = card_name(self._game.setup.deck.counterspell), _("shuffle Cthulhu back into the deck")
        found = offered(self._state, label, Move("counter", self.waiting), hint=hint, seatless=True)
        chance = self.view.odds.holds[self.waiting][self._game.setup.deck.counterspell.id]
        return (
            [button._replace(doubtful=True) for button in found] if self.shows_odds and not chance else found
        )

    @property
    def surely_can_defend(self) -> bool:
        return self.seats[self.waiting].has_known_defence

    @property
    def variant(self) -> str:
        return self._game.setup.rules.variant

    @property
    def is_last_pass(self) -> bool:
        return all(self.seats[seat].has_passed or seat == self.waiting for seat in self.seats_in)

    @property
    def passes(self) -> list[Button]:
        if self.is_last_pass:
            label, hint = card_name(self._game.setup.deck.elder_sign), _("the last one: Cthulhu goes back")
            return offered(self._state, label, Move("pass", self.waiting), hint=hint, seatless=True)
        found, estimates = [], self.view.odds.defence_estimate
        for seat in sorted(self.seats_in, key=lambda seat: (seat - self.waiting) % len(self.names)):
            hint = defence_chance(estimates[seat]) if self.shows_odds else ""
            move = Move("pass", self.waiting, to=seat)
            found += offered(self._state, self.names[seat], move, hint=hint, seatless=True)
        return found


def _label_of(face: Face) -> dict[str, object]:
    return {"label": face.label} if face.label else {}
