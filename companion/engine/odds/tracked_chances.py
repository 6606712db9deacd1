"""The chances that follow from tracked hands, when every card is logged."""

import math

from companion.engine.odds import sign_weights
from companion.engine.odds.card_locations import DECK, TINY, CardLocations
from companion.engine.odds.hand_chances import LEAST, HandChances
from companion.engine.odds.tracked_hands import TrackedHands
from companion.engine.state import State


def tracked_chances(tracked: TrackedHands, state: State) -> HandChances:
    deck, cards = state.setup.deck, tracked.locations(state)
    pool = {card.id: state.remaining[card.id] for card in deck.hand_cards}
    for known in tracked.known:
        for card in known:
            pool[card] -= 1
    for stray in tracked.strays:
        pool[stray.card] -= 1
    hands, defences = _Hands(cards, pool), (deck.counterspell.id, deck.elder_sign.id)
    in_deck = _in_deck(state, hands)
    lacks_both = [hands.lacks(seat, defences) for seat in range(len(state.hands))]
    # Last, since it changes `cards`: the plain formula does not use what a loss proves.
    return HandChances(in_deck, tracked.known[:DECK], lacks_both, _given_choices(state, tracked, hands))


class _Hands:
    """The chances that hands lack certain kinds of card."""

    def __init__(self, cards: CardLocations, pool: dict[str, int]) -> None:
        self.cards, self.pool, self.slots = cards, pool, cards.pool_slots()
        # Drifted counts can hold more cards than exist. The extra slots are then no defences.
        self.unseen = max(sum(pool.values()), round(sum(self.slots)))
        # Counting proves that a hand holds a pool card only while its number of pool cards is certain.
        self.least = TINY if cards.strays or self.unseen > sum(pool.values()) else 0.0

    def lacks(self, seat: int, kinds: tuple[str, ...], exponent: float = 1.0) -> float:
        """`exponent` weighs the pool's part by the player's choices."""
        copies = 0
        for card in kinds:
            if card in self.cards.known[seat]:
                return 0.0
            copies += self.pool[card]
        no_stray, slots = 1.0, self.slots[seat]
        for stray in self.cards.strays:
            if stray.card in kinds:
                no_stray *= max(TINY, 1 - stray.chances[seat])
                # If the stray is elsewhere, a pool card has its slot.
                slots += stray.chances[seat]
        none_from_pool = max(self.least, _no_hit(copies, self.unseen, min(slots, self.cards.free(seat))))
        return no_stray * max(LEAST, math.pow(none_from_pool, exponent)) if none_from_pool else 0.0


def _in_deck(state: State, hands: _Hands) -> dict[str, float]:
    share = hands.slots[DECK] / max(1, sum(hands.pool.values()))
    expected = {card: copies * share for card, copies in hands.pool.items()}
    for card in hands.cards.known[DECK]:
        expected[card] += 1
    for stray in hands.cards.strays:
        expected[stray.card] += stray.chances[DECK]
    if hands.cards.sizes[DECK] and not any(expected.values()):
        # The counts put more cards in the deck than are missing elsewhere.
        return {card: state.remaining[card] for card in expected}
    return expected


def _given_choices(state: State, tracked: TrackedHands, hands: _Hands) -> list[tuple[float, float]]:
    spell, sign = state.setup.deck.counterspell.id, state.setup.deck.elder_sign.id
    signs = list(tracked.signs)
    for seat in tracked.defenceless:
        hands.cards.rule_out(seat, (spell, sign))
        hands.cards.settle()
        signs[seat] = sign_weights.random_hand(0)
    exponents = sign_weights.chance_exponents(signs, hands.slots[:DECK], hands.pool[sign], hands.unseen)
    return [
        (1.0, 1.0)
        if seat in tracked.defenceless
        else (hands.lacks(seat, (spell,)), hands.lacks(seat, (sign,), exponent))
        for seat, exponent in enumerate(exponents)
    ]


def _no_hit(hits: int, among: int, draws: float) -> float:
    """C(among − hits, draws) / C(among, draws), with a straight line between whole numbers of draws."""
    none, whole = 1.0, int(draws)
    if not hits:
        return none
    if whole > among - hits:
        return 0.0
    for drawn in range(whole):
        none *= 1 - hits / (among - drawn)
    return max(none * (1 - (draws - whole) * hits / (among - whole)), LEAST)
