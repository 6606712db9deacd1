"""What can be known about the hidden hand cards, carried from move to move."""

from collections.abc import Sequence

from msgspec import Struct

from companion.engine.facts import Defenceless, Moved, Recounted, Shuffled, Swapped
from companion.engine.moves import Place
from companion.engine.odds import sign_weights
from companion.engine.odds.card_locations import DECK, ELSEWHERE, CardLocations, Stray
from companion.engine.odds.sign_weights import Weights
from companion.engine.setup import DEALT_AT_RANDOM
from companion.engine.state import State


class Belief(Struct, frozen=True):
    known: tuple[tuple[str, ...], ...]
    """For each place of `CardLocations`, seats first: the cards that are certainly there."""
    strays: tuple[Stray, ...]
    sizes: tuple[int, ...]
    """For each place, its number of hand cards. A seat that is out keeps those that left with it."""
    signs: tuple[Weights, ...]
    """For each seat, what its choices say about hidden Elder Signs."""
    defenceless: tuple[int, ...] = ()

    def locations(self, state: State) -> CardLocations:
        counterspell = state.setup.deck.counterspell.id
        return CardLocations(self.known, self.strays, self.sizes, state.remaining, counterspell)


def opening_belief(state: State) -> Belief:
    seats = len(state.hands)
    known = ((state.setup.deck.counterspell.id,),) * seats + ((), ())
    sizes = (*state.hands, state.hand_cards_in_deck, 0)
    return Belief(known, (), sizes, (sign_weights.random_hand(DEALT_AT_RANDOM),) * seats)


def belief_after(belief: Belief, before: State, after: State) -> Belief:
    facts = [fact for fact in after.facts if isinstance(fact, Moved | Swapped | Defenceless | Recounted)]
    if not facts:
        return belief
    cards, signs, defenceless = belief.locations(before), list(belief.signs), belief.defenceless
    for fact in facts:
        if isinstance(fact, Moved) and fact.card is None:
            _move_unseen(cards, signs, _place(fact.source), _place(fact.target), before)
        elif isinstance(fact, Moved):
            _move_seen(cards, signs, fact, after)
        elif isinstance(fact, Swapped):
            cards.swap(fact.seat, fact.other)
            signs[fact.seat], signs[fact.other] = signs[fact.other], signs[fact.seat]
        elif isinstance(fact, Defenceless):
            defenceless += (fact.seat,)
        elif hand_cards_recounted(before, after):
            hands = (belief.sizes[seat] if seat in after.out else n for seat, n in enumerate(after.hands))
            cards.recount((*hands, after.hand_cards_in_deck, max(0, after.unaccounted)), after.remaining)
            signs = [sign_weights.random_hand(round(slots)) for slots in cards.pool_slots()[:DECK]]
        cards.settle()
    return _frozen(cards, signs, defenceless, belief)


def hand_cards_recounted(before: State, after: State) -> bool:
    """Whether a correction changed any count of hand cards, and so proves that the log missed something."""
    return (
        before.hands != after.hands
        or before.hand_cards_in_deck != after.hand_cards_in_deck
        or any(before.remaining[card.id] != after.remaining[card.id] for card in after.setup.deck.hand_cards)
    )


def belief_knowing(
    belief: Belief, state: State, hands: Sequence[Sequence[str]], top: Sequence[str]
) -> Belief:
    """The belief of someone who saw these cards in the hands, and these hand cards on top of the deck.

    The cards must fit the state's counts. Those on top are set apart from the rest of the deck.
    """
    cards, signs = belief.locations(state), list(belief.signs)
    seen = [(seat, card) for seat, hand in enumerate(hands) for card in hand] + [(DECK, card) for card in top]
    for place, card in seen:
        cards.take(place, card)
        cards.settle()
    for place, card in seen:
        cards.put(ELSEWHERE if place == DECK else place, card)
    for seat, hand in enumerate(hands):
        if hand:
            signs[seat] = sign_weights.random_hand(cards.free(seat))
    return _frozen(cards, signs, belief.defenceless, belief)


def _place(place: Place) -> int:
    return place if isinstance(place, int) else DECK


def _move_unseen(cards: CardLocations, signs: list[Weights], source: int, target: int, state: State) -> None:
    bias = 1.0
    if source != DECK:
        hidden_signs = max(1, cards.pool_copies(state.setup.deck.elder_sign.id))
        odds = hidden_signs / max(1, sum(cards.pool_slots()) - hidden_signs)
        signs[source], bias = sign_weights.after_losing_unseen(signs[source], cards.sizes[source], odds)
    if target != DECK:
        signs[target] = sign_weights.after_gaining(signs[target], bias)
    cards.move_unseen(source, target)


def _move_seen(cards: CardLocations, signs: list[Weights], fact: Moved, after: State) -> None:
    assert fact.card
    deck, seat = after.setup.deck, fact.source
    if isinstance(seat, int):
        if fact.card not in cards.known[seat]:
            is_sign = fact.card == deck.elder_sign.id
            update = sign_weights.after_showing_a_sign if is_sign else sign_weights.after_showing_another_card
            signs[seat] = update(signs[seat], cards.free(seat))
        if fact.card == deck.counterspell.id and Shuffled() in after.facts:
            signs[seat] = sign_weights.after_countering(signs[seat])
        cards.take(seat, fact.card)
    if fact.target != "discard":
        cards.put(_place(fact.target), fact.card)


def _frozen(cards: CardLocations, signs: list[Weights], defenceless: tuple[int, ...], old: Belief) -> Belief:
    """Every step of a game keeps its belief, so an unchanged part is shared with the one before."""
    known, strays = tuple(cards.known), tuple(cards.strays)
    return Belief(
        old.known if known == old.known else known,
        old.strays if strays == old.strays else strays,
        tuple(cards.sizes),
        tuple(signs),
        defenceless,
    )
