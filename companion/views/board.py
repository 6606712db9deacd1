"""The drawn table of a game, as one phone sees it."""

from bisect import bisect
from typing import NamedTuple

from companion.engine.cards import Card
from companion.engine.catch_up import events_removed
from companion.engine.facts import Fact, Moved, Shuffled
from companion.engine.odds.chances import cthulhu_risk, defence_estimates, shields
from companion.engine.state import Awakening, OpenEvent
from companion.tables.loggers import logger_of
from companion.tables.service import LiveTable
from companion.views.chances import percent, tenths
from companion.views.headlines import explanation, headline
from companion.views.language import _
from companion.views.piles import pile_size
from companion.views.stage import is_in_the_middle, own_seat

# At each of these risks the sleeper stirs a little more.
STIRS_AT = (0.1, 0.2)


class Logger(NamedTuple):
    words: str
    seat: int | None = None
    """Where the one who logs sits, if anywhere."""


class Place(NamedTuple):
    """A seat as it is drawn."""

    seat: int
    is_own: bool
    is_up: bool
    cards: str
    """Empty while hands are not tracked."""
    mark: str
    """Empty, or one of: out, left, won, passed, done, defence, counterspell."""
    defence_tenths: int | None
    """The chance to defend, while Cthulhu can be passed to this seat. A sure defence is a mark."""
    logger: Logger | None
    """Another phone than the seat's own."""
    is_unlogged: bool


class Heap(NamedTuple):
    """The pile, or the removed Events."""

    size: str
    top: Card | None


class Outlook(NamedTuple):
    figure: str = ""
    words: str = ""
    tone: str = ""
    """Empty, or one of: dire, ruled (a rule explains it), urgent (something to do at the real table)."""


class Board:
    def __init__(self, live: LiveTable, phone: str | None = None) -> None:
        self._live, self._game = live, live.require_game().game
        self.state = state = self._game.state
        self._shows_odds = not live.table.counts_only
        risk = cthulhu_risk(state)
        self.can_log = phone in live.table.members
        self.nearest = live.seat_number(phone) or 0
        self.own = own_seat(live, phone)
        # Anyone answers a Cthulhu, and a phone in the middle logs for all.
        self._shows_loggers = state.phase != "cthulhu" and not is_in_the_middle(live, phone)
        self.stir = bisect(STIRS_AT, risk) if self._shows_odds and not state.outcome else 0
        self.headline = headline(state, self.own, self._is_an_extra_turn)
        self.chances_to_defend = self._chances_to_defend()
        self.places = self._places()
        self.outlook = self._outlook(risk)
        moved = [fact for fact in self._new_facts if isinstance(fact, Moved)]
        self.drawn_by = {fact.target for fact in moved if isinstance(fact.target, int)}
        self.played_by = {fact.source for fact in moved if isinstance(fact.source, int)}
        self.step = self._game.head.number

    @property
    def _is_an_extra_turn(self) -> bool:
        """The latest move began it."""
        before, state = self._game.head.previous, self.state
        if before is None or before.state.turn == state.turn:
            return False
        return before.state.chosen_next == before.state.active == state.active

    @property
    def _cthulhu_went_back(self) -> bool:
        before, state = self._game.head.previous, self.state
        if before is None or state.outcome or Shuffled() not in self._new_facts:
            return False
        return state.cthulhus_in_deck > before.state.cthulhus_in_deck

    @property
    def _new_facts(self) -> tuple[Fact, ...]:
        """After an undo, the latest move is old news."""
        return self.state.facts if self._game.head is self._game.tip else ()

    def _places(self) -> list[Place]:
        state, table, marks = self.state, self._live.table, self._marks()
        present, seats_in = {seat.id: seat for seat in table.seats}, state.seats_in
        about = "≈" if state.unaccounted else ""
        places = []
        for number, dealt in enumerate(self._live.require_game().heading.seats):
            seat, plays = present.get(dealt.id), number in seats_in and not state.outcome
            phone = logger_of(table, seat) if seat else None
            stand_in = phone if plays and seat and phone != seat.phone and self._shows_loggers else None
            place = Place(
                seat=number,
                is_own=number == self.own,
                is_up=plays and number == state.waiting_on,
                cards=f"{about}{state.hands[number]}" if state.knows_hands and number in seats_in else "",
                mark=marks.get(number, ""),
                defence_tenths=self.chances_to_defend.get(number),
                logger=self._logger(stand_in, state.name(number)) if stand_in else None,
                is_unlogged=plays and not phone,
            )
            places.append(place)
        return places

    def _logger(self, phone: str, name: str) -> Logger:
        if seat := self._live.table.seat_of(phone):
            words = _("{logger} logs for {name}", logger=seat.name, name=name)
            return Logger(words, self._live.seat_number(phone))
        return Logger(_("The scorekeeper logs for {name}", name=name))

    def _marks(self) -> dict[int, str]:
        state = self.state
        marks: dict[int, str] = {}
        if state.outcome:
            marks |= {seat: "won" for seat in state.seats_in if seat == state.outcome.winner}
            marks |= {seat: "out" for seat in state.seats_in if seat == state.outcome.loser}
        elif self._shows_odds:
            shield = "defence" if state.knows_hands else "counterspell"
            marks |= {seat: shield for seat, has in enumerate(shields(state, self._game.head.belief)) if has}
        if state.phase == "cthulhu" and isinstance(state.interrupt, Awakening):
            marks |= dict.fromkeys(state.interrupt.passed, "passed")
        elif state.round and not state.outcome:
            marks |= {seat: "done" for seat in state.seats_in if seat not in state.round.waiting}
        return marks | {seat: "out" if seat in self._game.head.beaten else "left" for seat in state.out}

    def _chances_to_defend(self) -> dict[int, int]:
        state = self.state
        if state.outcome or not isinstance(state.interrupt, Awakening) or not self._shows_odds:
            return {}
        estimates = defence_estimates(state, self._game.head.belief)
        others = set(state.seats_in) - {state.waiting_on, *state.interrupt.passed}
        return {seat: tenths(estimates[seat]) for seat in others if estimates[seat] < 1}

    @property
    def pile(self) -> Heap:
        state = self.state
        top = state.setup.deck.by_id[state.discard[-1].card] if state.discard else None
        return Heap(pile_size(state), None if top and top.catch_all else top)

    @property
    def removed(self) -> Heap:
        state = self.state
        top = state.setup.deck.by_id[state.removed[-1].card] if state.removed else None
        return Heap(str(events_removed(state)), None if top and top.catch_all else top)

    @property
    def beast(self) -> str:
        """The mood of the Cthulhu that takes the middle of the table, if one does."""
        outcome = self.state.outcome
        if outcome and outcome.reason in ("abandoned", "others_left"):
            return "asleep"
        return self.state.setup.rules.variant if outcome or self.state.phase == "cthulhu" else ""

    @property
    def event(self) -> Heap | None:
        """The open Event."""
        if not isinstance(event := self.state.interrupt, OpenEvent):
            return None
        card = self.state.setup.deck.by_id[event.face.card] if event.face else None
        return Heap("1", None if card and card.catch_all else card)

    def _outlook(self, risk: float) -> Outlook:
        state, is_a_guess = self.state, self.state.is_a_guess
        chance = _("about {odds}", odds=percent(risk)) if is_a_guess else percent(risk)
        words = _("Risk of Cthulhu: {chance}", chance=chance)
        if self._cthulhu_went_back:
            shows_risk = self._shows_odds and state.phase == "turn"
            return Outlook(_("Shuffle Cthulhu back into the deck"), words if shows_risk else "", "urgent")
        figure = _("{few} in {many}", few=state.cthulhus_in_deck, many=state.deck)
        figure = _("about {odds}", odds=figure) if is_a_guess else figure
        if state.phase == "event" and self._shows_odds and not state.stacked:  # It may be left open.
            return Outlook(figure, explanation(state, self.own), "ruled")
        if state.phase != "turn":
            abandoned = state.outcome is not None and state.outcome.reason == "abandoned"
            return Outlook(words=explanation(state, self.own), tone="" if abandoned else "ruled")
        if state.deck == state.cthulhus_in_deck and not is_a_guess:
            return Outlook(words=_("Only Cthulhu is left to draw."), tone="dire")
        if not self._shows_odds:
            return Outlook()
        if state.stacked:
            return Outlook(_("{odds}?", odds=figure), _("Someone arranged the top cards."), tone="dire")
        return Outlook(figure, words, "dire" if risk >= STIRS_AT[-1] else "")

    @property
    def own_news(self) -> str:
        """For this phone's player alone."""
        state = self.state
        if self.own is None or state.outcome:
            return ""
        if self.own in state.out:
            return _("You are out. You can still log what you see.")
        is_calm = state.phase in ("turn", "event") and not state.round
        is_next = is_calm and self.own == state.up_next != state.active
        return _("You are next") if is_next else ""
