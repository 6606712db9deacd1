"""Moves that end a turn, decide whose is next, or end the game."""

from msgspec.structs import replace

from companion.engine.counts import (
    seat_in_game,
)
from companion.engine.flow import (
    drawn,
    guessing,
    put_out,
    require_nothing_open,
    turn_logged,
    turn_passed_on,
)
from companion.engine.moves import Move, rule
from companion.engine.refusal import Refusal
from companion.engine.state import Guess, Outcome, State


def _seat_on_turn(state: State, move: Move) -> int:
    seat = seat_in_game(state, move.seat)
    waiting = state.name(state.waiting_on)
    if state.phase == "cthulhu":
        raise Refusal("wrong_phase", "{name} must answer Cthulhu first.", name=waiting)
    if state.phase == "event":
        raise Refusal("wrong_phase", "The Event that {name} drew must be finished first.", name=waiting)
    if state.phase == "discard":
        raise Refusal("wrong_phase", "{name} must discard down to 6 cards first.", name=waiting)
    require_nothing_open(state)
    if seat != state.active:
        raise Refusal("not_your_turn", "It is {name}’s turn.", name=waiting)
    return seat


@rule("end_turn", "seat", optional=("card", "label", "event", "bottom", "earlier", "in_round"))
def _end_turn(state: State, move: Move) -> State:
    seat = _seat_on_turn(state, move)
    # An Event or a Cthulhu is seen by all, so its report says nothing about the seat's own logger.
    is_safe = move.card is None and not move.event
    return replace(drawn(turn_logged(state, seat) if is_safe else state, seat, move), turn_ending=True)


@rule("skip", "seat")
def _skip(state: State, move: Move) -> State:
    _seat_on_turn(state, move)
    return replace(state, turn_ending=True)


@rule("next_turn", "seat")
def _next_turn(state: State, move: Move) -> State:
    return replace(state, chosen_next=seat_in_game(state, move.seat))


@rule("reverse")
def _reverse(state: State, move: Move) -> State:
    return replace(state, direction=-state.direction)


@rule("catch_up", "seat")
def _catch_up(state: State, move: Move) -> State:
    """Ends turns with a safe draw until the seat's begins. It ends at least one, also for the active seat."""
    seat = seat_in_game(state, move.seat)
    require_nothing_open(state)
    while True:
        if not state.turn_ending:
            state = guessing(drawn(state, state.active), Guess("turn", state.active))
            state = replace(state, unlogged_seats=tuple(sorted({*state.unlogged_seats, state.active})))
        state = turn_passed_on(state)
        if state.active == seat:
            return state


@rule("draws_only")
def _draws_only(state: State, move: Move) -> State:
    return replace(state, logging="draws")


@rule("leave", "seat")
def _leave(state: State, move: Move) -> State:
    return put_out(state, seat_in_game(state, move.seat), Outcome("others_left"))


@rule("abandon")
def _abandon(state: State, move: Move) -> State:
    return replace(state, outcome=Outcome("abandoned"))


@rule("result", "seat")
def _result(state: State, move: Move) -> State:
    """The end of a game that nobody logged: its loser, or its last survivor."""
    seat = seat_in_game(state, move.seat)
    if state.setup.rules.ending == "first_loser":
        return replace(state, outcome=Outcome("first_loser", loser=seat))
    return replace(state, outcome=Outcome("last_survivor", winner=seat))
