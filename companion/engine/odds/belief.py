"""What the table can infer about the hidden cards, carried from move to move.

It follows a move's facts and never its type, so a new move needs no change here.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.facts import Moved
from companion.engine.odds.estimated_hands import EstimatedHands
from companion.engine.odds.hand_chances import HandChances
from companion.engine.odds.tracked_chances import tracked_chances
from companion.engine.odds.tracked_hands import TrackedHands
from companion.engine.state import State


class Belief(Struct, frozen=True):
    hands: TrackedHands | EstimatedHands
    """Tracked while every card is logged, and estimated when only draws are."""
    spent_a_counterspell: tuple[int, ...] = ()

    def chances(self, state: State) -> HandChances:
        if isinstance(self.hands, TrackedHands):
            return tracked_chances(self.hands, state)
        return self.hands.chances(state)

    def known(self, seat: int) -> tuple[str, ...]:
        return self.hands.known[seat] if isinstance(self.hands, TrackedHands) else ()

    def hand_size(self, seat: int) -> int | None:
        """None if nobody knows. A seat that is out keeps the cards that left with it."""
        return self.hands.sizes[seat] if isinstance(self.hands, TrackedHands) else None

    def knowing(self, state: State, hands: Sequence[Sequence[str]], top: Sequence[str]) -> "Belief":
        """The belief of someone who saw these cards in the hands, and these hand cards on top of the deck.

        The cards must fit the state's counts. Those on top are set apart from the rest of the deck.
        """
        return replace(self, hands=self.hands.knowing(state, hands, top))


def opening_belief(state: State) -> Belief:
    return Belief(TrackedHands.dealt(state) if state.knows_hands else EstimatedHands.dealt(state))


def belief_after(belief: Belief, before: State, after: State) -> Belief:
    hands, spent = belief.hands, belief.spent_a_counterspell
    if not after.knows_hands and isinstance(hands, TrackedHands):
        hands = EstimatedHands.taking_over(before, belief.chances(before))
    for fact in after.facts:
        match fact:
            case Moved(source=int(seat), target="discard", card=after.setup.deck.counterspell.id):
                spent = spent if seat in spent else (*spent, seat)
    return Belief(hands.after(before, after), spent)
