"""The drawn table of a game. It is the same for every phone of one language: the stylesheet picks "you"."""

from bisect import bisect

from msgspec import Struct

from companion.engine.facts import Fact, Moved, Shuffled
from companion.engine.odds.chances import cthulhu_risk, defence_estimates, shields
from companion.engine.state import Awakening, OpenEvent
from companion.tables.service import LiveTable
from companion.views.cards import card_icon
from companion.views.chances import percent, tenths
from companion.views.headlines import explanation, headline
from companion.views.language import _, face_name
from companion.views.piles import unnamed_and_removed

# At each of these risks the sleeper stirs a little more.
STIRS_AT = (0.1, 0.2)


class Part(Struct, frozen=True):
    """What the macro of that name in templates/play/scene.html shows. It is drawn only when it changes."""


class Headline(Part, frozen=True):
    to_others: str
    to_awaited: str


class Rim(Part, frozen=True):
    seats: int
    is_reversed: bool
    stir: int


class Seat(Part, frozen=True):
    number: int
    players: tuple[str, ...]
    cards: int | None
    """None while hands are not tracked."""
    mark: str
    """Empty, or one of: out, left, won, passed, done, defence, counterspell."""
    defence_tenths: int | None = None
    """The chance to defend, while Cthulhu can be passed to this seat. A sure defence is a mark."""


class Deck(Part, frozen=True):
    cards: int
    stir: int


class Removed(Part, frozen=True):
    events: int


class Discards(Part, frozen=True):
    cards: int | None
    """None while the logged pile may be only a part of the real one."""
    top_name: str = ""
    top_icon: str = "layers"


class Spotlight(Part, frozen=True):
    """What takes the middle of the table: Cthulhu, or the icon of an open Event."""

    beast: str = ""
    event_icon: str = ""


class Flights(Part, frozen=True):
    move: int
    drawn_by: tuple[int, ...]
    played_by: tuple[int, ...]


class Outlook(Part, frozen=True):
    figure: str = ""
    words: str = ""
    tone: str = ""
    """Empty, or one of: dire, ruled (a rule explains it), urgent (something to do at the real table)."""


class Queue(Part, frozen=True):
    seats: tuple[int, ...]
    """Whose turns follow this one, in order."""


class Board:
    def __init__(self, live: LiveTable) -> None:
        self._game = live.require_game().game
        self._state = state = self._game.state
        self._shows_odds = not live.table.counts_only
        risk = cthulhu_risk(state)
        stir = bisect(STIRS_AT, risk) if self._shows_odds and state.phase != "over" else 0
        self.headline = Headline(*headline(state, self._is_an_extra_turn))
        self.rim = Rim(len(state.hands), state.direction < 0, stir)
        self.seats = self._seats()
        self.deck = Deck(state.deck, stir)
        self.removed = Removed(len(state.removed) + unnamed_and_removed(state))
        self.discards = self._discards()
        self.spotlight = self._spotlight()
        self.flights = self._flights()
        self.outlook = self._outlook(risk)
        self.queue = self._queue()

    @property
    def parts(self) -> tuple[Part, ...]:
        middle = (self.deck, self.removed, self.discards, self.spotlight)
        return (self.headline, self.rim, *self.seats, *middle, self.flights, self.outlook, self.queue)

    @property
    def _is_an_extra_turn(self) -> bool:
        """The latest move began it."""
        before, state = self._game.head.previous, self._state
        if before is None or before.state.turn == state.turn:
            return False
        return before.state.chosen_next == before.state.active == state.active

    @property
    def _cthulhu_went_back(self) -> bool:
        before, state = self._game.head.previous, self._state
        if before is None or state.outcome or Shuffled() not in self._new_facts:
            return False
        return state.cthulhus_in_deck > before.state.cthulhus_in_deck

    @property
    def _new_facts(self) -> tuple[Fact, ...]:
        """After an undo, the latest move is old news."""
        return self._state.facts if self._game.head is self._game.tip else ()

    def _seats(self) -> list[Seat]:
        state = self._state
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
        marks |= {seat: "out" if seat in self._game.head.beaten else "left" for seat in state.out}
        hands = {seat: state.hands[seat] for seat in state.seats_in if state.knows_hands}
        chances = self._chances_to_defend()
        return [
            Seat(seat, state.setup.players, hands.get(seat), marks.get(seat, ""), chances.get(seat))
            for seat in range(len(state.hands))
        ]

    def _chances_to_defend(self) -> dict[int, int]:
        state = self._state
        if state.phase != "cthulhu" or not self._shows_odds:
            return {}
        estimates = defence_estimates(state, self._game.head.belief)
        unsure = (seat for seat in state.seats_in if seat != state.waiting_on and estimates[seat] < 1)
        return {seat: tenths(estimates[seat]) for seat in unsure}

    def _discards(self) -> Discards:
        state, deck = self._state, self._state.setup.deck
        if not state.knows_hands:
            return Discards(None)
        cards = len(state.discard) + state.unnamed_discards
        if state.unnamed_discards or not cards or deck.by_id[state.discard[-1].card].catch_all:
            return Discards(cards)
        top = state.discard[-1]
        return Discards(cards, face_name(deck, top), card_icon(deck.by_id[top.card]))

    def _spotlight(self) -> Spotlight:
        state = self._state
        if state.outcome and state.outcome.reason in ("abandoned", "others_left"):
            return Spotlight(beast="asleep")
        if state.outcome or isinstance(state.interrupt, Awakening):
            return Spotlight(beast=state.setup.rules.variant)
        if isinstance(state.interrupt, OpenEvent):
            face = state.interrupt.face
            return Spotlight(event_icon=card_icon(state.setup.deck.by_id[face.card]) if face else "zap")
        return Spotlight()

    def _flights(self) -> Flights:
        moved = [fact for fact in self._new_facts if isinstance(fact, Moved)]
        drawn_by = {fact.target for fact in moved if isinstance(fact.target, int)}
        played_by = {fact.source for fact in moved if isinstance(fact.source, int)}
        return Flights(self._game.head.number if moved else 0, tuple(drawn_by), tuple(played_by))

    def _outlook(self, risk: float) -> Outlook:
        state, words = self._state, _("Risk of Cthulhu: {chance}", chance=percent(risk))
        if self._cthulhu_went_back:
            shows_risk = self._shows_odds and state.phase == "turn"
            return Outlook(_("Shuffle Cthulhu back into the deck"), words if shows_risk else "", "urgent")
        if state.phase != "turn":
            abandoned = state.outcome is not None and state.outcome.reason == "abandoned"
            return Outlook(words=explanation(state), tone="" if abandoned else "ruled")
        if state.deck == state.cthulhus_in_deck:
            return Outlook(words=_("Only Cthulhu is left to draw."), tone="dire")
        if not self._shows_odds:
            return Outlook()
        figure = _("{few} in {many}", few=state.cthulhus_in_deck, many=state.deck)
        if state.stacked:
            return Outlook(_("{odds}?", odds=figure), _("Someone arranged the top cards."), tone="dire")
        return Outlook(figure, words, "dire" if risk >= STIRS_AT[-1] else "")

    def _queue(self) -> Queue:
        state = self._state
        if state.phase != "turn" or state.round:
            return Queue(())
        seats = [state.up_next]
        while len(seats) < len(state.seats_in):
            seats.append(state.seat_after(seats[-1]))
        return Queue(tuple(seats))
