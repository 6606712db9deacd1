"""What cards do to the deck."""

from msgspec.structs import replace

from companion.engine.cards import MAX_COPIES
from companion.engine.counts import (
    noting,
    seat_in_game,
)
from companion.engine.facts import Rearranged, Recounted
from companion.engine.flow import (
    drawn,
    guessing,
    shuffled,
    ticked_off,
)
from companion.engine.moves import Move, rule
from companion.engine.refusal import Refusal
from companion.engine.state import Guess, State


@rule("draw", "seat", optional=("card", "label", "event", "bottom", "earlier", "in_round"))
def _draw(state: State, move: Move) -> State:
    seat = seat_in_game(state, move.seat)
    return drawn(state if move.earlier else ticked_off(state, seat, "draw"), seat, move)


@rule("shuffle")
def _shuffle(state: State, move: Move) -> State:
    return shuffled(state)


@rule("rearrange", "seat", optional=("count",))
def _rearrange(state: State, move: Move) -> State:
    seat, count = seat_in_game(state, move.seat), min(move.count or state.deck, state.deck)
    return noting(replace(state, stacked=max(state.stacked, count)), Rearranged(seat, count))


@rule("resize", "step", optional=("guess",))
def _resize(state: State, move: Move) -> State:
    """The deck gained safe cards, or lost some, in a way that no other move tells."""
    step = move.step or 0
    if not -state.hand_cards_in_deck <= step <= MAX_COPIES:
        raise Refusal("none_left", "By the app’s count, the deck holds no safe card.")
    state = replace(state, deck=state.deck + step, stacked=min(state.stacked, state.deck + step))
    return noting(guessing(state, Guess("effect")) if move.guess else state, Recounted())
