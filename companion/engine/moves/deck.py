"""What cards do to the deck."""

from msgspec.structs import replace

from companion.engine.facts import (
    Rearranged,
)
from companion.engine.handling import (
    drawn,
    noting,
    seat_in_game,
    shuffled,
    ticked_off,
)
from companion.engine.moves import Move, rule
from companion.engine.state import State


@rule("draw", "seat", optional=("card", "label", "event", "bottom"))
def _draw(state: State, move: Move) -> State:
    seat = seat_in_game(state, move.seat)
    return drawn(ticked_off(state, seat, "draw"), seat, move)


@rule("shuffle")
def _shuffle(state: State, move: Move) -> State:
    return shuffled(state)


@rule("rearrange", "seat", optional=("count",))
def _rearrange(state: State, move: Move) -> State:
    seat, count = seat_in_game(state, move.seat), min(move.count or state.deck, state.deck)
    return noting(replace(state, stacked=max(state.stacked, count)), Rearranged(seat, count))
