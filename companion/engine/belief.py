"""What everyone can know about where the hidden hand cards are."""

from msgspec import Struct

from companion.engine.facts import Moved, Swapped
from companion.engine.state import State


class Belief(Struct, frozen=True):
    known: tuple[tuple[str, ...], ...]
    """For each seat, the cards that all saw go there."""


def opening_belief(state: State) -> Belief:
    return Belief(((state.setup.deck.counterspell.id,),) * len(state.hands))


def belief_after(belief: Belief, before: State, after: State) -> Belief:
    known = [list(cards) for cards in belief.known]
    for fact in after.facts:
        if isinstance(fact, Swapped):
            known[fact.seat], known[fact.other] = known[fact.other], known[fact.seat]
        elif isinstance(fact, Moved) and fact.card:
            if isinstance(fact.source, int) and fact.card in known[fact.source]:
                known[fact.source].remove(fact.card)
            if isinstance(fact.target, int):
                known[fact.target].append(fact.card)
    return Belief(tuple(map(tuple, known)))
