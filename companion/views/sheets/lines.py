"""Changing one line of the log. A change replaces the whole happening."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from companion.engine import referee
from companion.engine.box import with_box_of
from companion.engine.effects import with_its_effect
from companion.engine.facts import Moved
from companion.engine.moves import Move
from companion.engine.refusal import Refusal
from companion.engine.state import Awakening
from companion.tables.card_order import most_played
from companion.tables.lines import Line, lines_of
from companion.views.buttons import (
    TYPED_CARD,
    Button,
    Group,
    card_button,
    drawn_cards,
    named_events,
    seat_button,
)
from companion.views.language import _, card_name
from companion.views.log import LOG_LINES, UNLISTED, is_listed
from companion.views.sentences import told_together
from companion.views.sheets.sheet import Asked, Naming, Sheet

Choice = tuple[Button, Sequence[Move]]
_MOST_MOVES = 18


def line_sheet(asked: Asked) -> Sheet:
    lines = islice(filter(is_listed, lines_of(asked.stored, asked.game.head.back_to_deal())), LOG_LINES)
    for place, line in enumerate(lines):
        if str(line[0].number) == asked.query.get("line") and line[0].previous and line[0].move:
            change = LineChange(asked, line, is_latest=place == 0)
            return change.forgotten_play() if "add" in asked.query else change.sheet()
    return Sheet(_("That line is no longer in the log."))


class LineChange:
    def __init__(self, asked: Asked, line: Line, is_latest: bool) -> None:
        assert line[0].previous
        self._asked, self._line, self._is_latest = asked, line, is_latest
        self._then = with_box_of(asked.state, line[0].previous.state)
        self._moves = [step.move for step in line if step.move and step.move.type not in UNLISTED]

    def sheet(self) -> Sheet:
        asked, number = self._asked, self._line[0].number
        ways = [Button(_("Remove it"), "danger").logging(self._amend(()))]
        if asked.state.knows_hands:
            ways.append(Button(_("Add a play before it")).opening("line", line=number, add=1))
        groups = [
            self._group("row", _("It really was"), self._other_draws()),
            self._group("cards", _("Which card?"), self._other_cards()),
            self._group("seats-grid", _("Someone drew an Event"), self._events_among_safe_draws()),
            self._group("seats-grid", _("Another answer"), self._other_answers()),
            self._group("seats-grid", _("Another player"), self._other_seats()),
            Group("row", ways),
        ]
        return Sheet(told_together(self._line, asked.state), groups, naming=self._naming())

    def forgotten_play(self) -> Sheet:
        asked, then, number = self._asked, self._then, self._line[0].number
        seat = then.active if asked.named_seat is None else asked.named_seat

        def play(card_id: str) -> list[Move]:
            return [
                Move("play", seat, card_id, earlier=(then.phase, then.active) != ("turn", seat)),
                *self._moves,
            ]

        cards = ((card_button(then, card), play(card.id)) for card in most_played(asked.live))
        others = [
            seat_button(then, s).opening("line", line=number, add=1, seat=s)
            for s in then.seats_in
            if s != seat
        ]
        return Sheet(
            _("What did {name} play before that?", name=then.name(seat)),
            [self._group("cards", "", cards), Group("seats-grid", others, _("Another player"))],
            naming=Naming("action", [self._amend(play(TYPED_CARD))]),
        )

    def _amend(self, moves: Sequence[Move]) -> Move:
        span = len(self._line) if len(self._line) > 1 else None
        return Move("amend", line=self._line[0].number, moves=tuple(moves), span=span)

    def _group(self, layout: str, title: str, choices: Iterator[Choice]) -> Group:
        """Of the choices, those that the rules allowed at the time."""
        buttons = [
            button.logging(self._amend(whole))
            for button, moves in choices
            if (whole := self._completed(moves)) and whole != self._moves and len(whole) <= _MOST_MOVES
        ]
        return Group(layout, buttons, title)

    def _completed(self, moves: Sequence[Move]) -> list[Move]:
        """Later lines take for granted that an Event was finished, and that Cthulhu was countered."""
        state, whole = self._then, list(moves)
        try:
            for move in moves:
                state = referee.apply(state, move)
            while state.interrupts and not (self._is_latest or state.outcome):
                is_cthulhu = isinstance(state.interrupt, Awakening)
                whole.append(Move("counter", state.waiting_on) if is_cthulhu else Move("resolve", guess=True))
                state = referee.apply(state, whole[-1])
        except Refusal:
            return []
        return whole

    def _with(self, place: int, move: Move) -> list[Move]:
        return [*self._moves[:place], move, *self._moves[place + 1 :]]

    def _other_draws(self) -> Iterator[Choice]:
        first, then = self._moves[0], self._then
        is_one_turn = first.type == "catch_up" and first.seat == then.up_next and not then.turn_ending
        if not (is_one_turn or first.type in ("end_turn", "draw", "skip")) or first.earlier:
            return
        seat = then.active if is_one_turn else first.seat
        draw = Move("draw" if first.type == "draw" else "end_turn", seat, bottom=first.bottom)
        yield from ((button, [move]) for button, move in drawn_cards(then, draw) if move != first)
        if first.type != "draw":
            yield Button(_("No draw"), icon="ban"), [Move("skip", seat)]

    def _with_card(self, card_id: str) -> list[Move]:
        first = replace(self._moves[0], label=None)
        if first.type == "discard_unnamed" and (first.count or 1) == 1:
            return [Move("discard", first.seat, card_id)]
        if first.card and first.type in ("play", "discard", "transfer"):
            return with_its_effect(self._then, replace(first, card=card_id), first.seat or 0)
        return []

    def _with_event(self, card_id: str) -> list[Move]:
        first, then = self._moves[0], self._then
        if first.type == "identify":
            return self._with(0, replace(first, card=card_id))
        if not (first.event or any(card.id == first.card for card in then.setup.deck.events)):
            return []
        rest = self._moves[1:]
        named = next((move for move in rest if move.type == "identify" and first.event), None)
        return [replace(first, card=card_id, event=False, label=None), *(m for m in rest if m is not named)]

    def _other_cards(self) -> Iterator[Choice]:
        then = self._then
        yield from ((card_button(then, c), self._with_card(c.id)) for c in most_played(self._asked.live))
        yield from ((card_button(then, c), self._with_event(c.id)) for c in named_events(then))

    def _naming(self) -> Naming | None:
        kinds = (("action", self._with_card(TYPED_CARD)), ("event", self._with_event(TYPED_CARD)))
        return next((Naming(kind, [self._amend(moves)]) for kind, moves in kinds if moves), None)

    def _events_among_safe_draws(self) -> Iterator[Choice]:
        for step in self._line:
            safe = [
                fact.target for fact in step.state.facts if isinstance(fact, Moved) and fact.source == "deck"
            ]
            for seat in safe if len(safe) > 1 else ():
                if isinstance(seat, int):
                    in_round = step.move is not None and step.move.type == "finish_round"
                    really = Move("draw", seat, event=True, earlier=True, in_round=in_round)
                    yield seat_button(self._then, seat), [*self._moves, really, Move("resolve", guess=True)]

    def _other_answers(self) -> Iterator[Choice]:
        answers = [at for at, move in enumerate(self._moves) if move.type in ("counter", "pass", "lose")]
        if not answers:
            return
        then, place = self._then, answers[-1]
        seat, box = self._moves[place].seat, then.setup.deck
        earlier, later = self._moves[:place], self._moves[place + 1 :]
        yield Button(card_name(box.counterspell), icon="shield"), [*earlier, Move("counter", seat), *later]
        for to in then.seats_in:
            button = seat_button(then, to)._replace(hint=card_name(box.elder_sign))
            yield (
                button,
                [*earlier, Move("pass", seat, to=to), *([Move("counter", to), *later] if later else [])],
            )

    def _other_seats(self) -> Iterator[Choice]:
        first, then = self._moves[0], self._then
        for seat in then.seats_in if first.type != "catch_up" else ():
            if first.type == "swap" or first.source == "discard":
                other = replace(first, to=seat)
            elif first.type == "transfer":
                other = replace(first, source=seat)
            elif first.seat not in (None, seat):
                other = replace(first, seat=seat, earlier=first.earlier or first.type == "play")
            else:
                continue
            whole = self._with(0, other)
            yield seat_button(then, seat), whole if self._completed(whole) else [other]
