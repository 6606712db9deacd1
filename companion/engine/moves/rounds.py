"""Everyone draws, or everyone discards. Each `draw` or `discard` in a round ticks its seat off."""

from msgspec.structs import replace

from companion.engine.handling import (
    discarded_unnamed,
    drawn,
)
from companion.engine.moves import Move, rule
from companion.engine.refusal import Refusal
from companion.engine.state import Round, State


@rule("everyone", "does")
def _everyone(state: State, move: Move) -> State:
    assert move.does
    waiting = state.seats_in
    if move.does == "discard" and state.knows_hands:
        waiting = tuple(seat for seat in waiting if _can_discard(state, seat))
    return replace(state, rounds=(*state.rounds, Round(move.does, waiting, len(state.interrupts))))


@rule("finish_round")
def _finish_round(state: State, move: Move) -> State:
    if (current := state.round) is None:
        raise Refusal("wrong_phase", "Nobody is waiting to draw or discard right now.")
    for seat in current.waiting:
        if current.does == "draw":
            state = drawn(state, seat)
        elif _can_discard(state, seat):
            state = discarded_unnamed(state, seat)
    return replace(state, rounds=state.rounds[:-1])


def _can_discard(state: State, seat: int) -> bool:
    return state.hands[seat] > int(state.setup.rules.keep_last_card)
