"""The chances that a table shows. docs/odds.md explains them."""

import math
from collections.abc import Sequence

from msgspec import Struct

from companion.engine.odds import sign_weights
from companion.engine.odds.belief import Belief
from companion.engine.odds.card_locations import DECK, TINY, CardLocations
from companion.engine.state import Awakening, State

Top = Sequence[str | None]
"""Cards seen on top of the deck, topmost first. None is some hand card."""

# Keeps an uncertain chance from rounding to 1.
_LEAST = 1e-12


class Odds(Struct, frozen=True):
    next: dict[str, float]
    cthulhu_within: tuple[float, ...]
    can_defend: tuple[float, ...]
    event: float
    """The chance that the next card is any Event."""
    cthulhu_before_turn: tuple[float, ...]
    """For each seat: at least one Cthulhu before its next turn, if everyone draws once."""
    defence_estimate: tuple[float, ...]
    """`can_defend`, allowing for what players choose to keep and spend."""
    known: tuple[tuple[str, ...], ...]
    """For each seat, the cards that it holds for certain, or that left the game with it."""
    reliable: bool
    """False while the top of the deck may be in an order that someone chose."""
    holds: tuple[dict[str, float], ...]
    """For each seat and each of the two defences: the estimated chance that it holds at least one."""


def odds_of(state: State, belief: Belief, top: Top = ()) -> Odds:
    """With a `top`, the belief must come from `belief_knowing`."""
    deck, cards = state.setup.deck, belief.locations(state)
    pool = {card.id: state.remaining[card.id] for card in deck.hand_cards}
    for known in belief.known:
        for card in known:
            pool[card] -= 1
    for stray in belief.strays:
        pool[stray.card] -= 1
    hands = _Hands(cards, pool)
    chances = _next_card(state, cards, pool, hands.slots[DECK], top)
    within = _cthulhu_within(deck.cthulhu.id, state.cthulhus_in_deck, state.deck, top)
    spell, sign = deck.counterspell.id, deck.elder_sign.id
    can_defend = tuple(
        0.0 if seat in state.out else _complement(hands.lacks(seat, (spell, sign)))
        for seat in range(len(state.hands))
    )
    # Last, since it changes `cards`: the record's formulas do not use what a loss proves.
    lacking = _estimates(state, belief, hands)
    return Odds(
        next=chances,
        cthulhu_within=within[1:],
        can_defend=can_defend,
        event=_next_event(state, chances),
        cthulhu_before_turn=_before_turn(state, within),
        defence_estimate=tuple([_complement(lacks[spell] * lacks[sign]) for lacks in lacking]),
        known=belief.known[:DECK],
        reliable=state.stacked <= len(top),
        holds=tuple(
            [{spell: _complement(lacks[spell]), sign: _complement(lacks[sign])} for lacks in lacking]
        ),
    )


def _next_card(
    state: State, cards: CardLocations, pool: dict[str, int], pool_slots: float, top: Top
) -> dict[str, float]:
    deck = state.setup.deck
    weights = dict.fromkeys(deck.by_id, 0.0)
    if top and top[0]:
        return weights | {top[0]: 1.0}
    share = pool_slots / max(1, sum(pool.values()))
    hand_cards = {card: copies * share for card, copies in pool.items()}
    for card in cards.known[DECK]:
        hand_cards[card] += 1
    for stray in cards.strays:
        hand_cards[stray.card] += stray.chances[DECK]
    if cards.sizes[DECK] and not any(hand_cards.values()):
        # The counts put more cards in the deck than are missing elsewhere.
        hand_cards = {card: state.remaining[card] for card in pool}
    if expected := sum(hand_cards.values()):
        weights |= {card: copies / expected * cards.sizes[DECK] for card, copies in hand_cards.items()}
    if not (top and expected):
        weights |= {card.id: state.remaining[card.id] for card in deck.events}
        weights[deck.cthulhu.id] = state.cthulhus_in_deck
    total = round(sum(weights.values())) or 1
    return {card: weight / total for card, weight in weights.items()}


def _next_event(state: State, chances: dict[str, float]) -> float:
    events = [chances[card.id] for card in state.setup.deck.events if chances[card.id]]
    only_events = events and len(events) == sum(map(bool, chances.values()))
    return 1.0 if only_events else sum(events, 0.0)


def _cthulhu_within(cthulhu: str, copies: int, size: int, top: Top) -> tuple[float, ...]:
    """The chance of at least one Cthulhu in the next 0 to 6 draws."""
    none, within = 1.0, [0.0]
    for drawn in range(6):
        if drawn < len(top):
            none *= top[drawn] != cthulhu
        elif drawn < size and none:
            none *= 1 - copies / (size - drawn)
        within.append(_complement(none))
    return tuple(within)


def _before_turn(state: State, within: tuple[float, ...]) -> tuple[float, ...]:
    chances, seat = [0.0] * len(state.hands), state.active
    if state.outcome:
        return tuple(chances)
    if awake := sum(isinstance(each, Awakening) for each in state.interrupts):
        # No turn ends before these are shuffled back.
        copies = state.cthulhus_in_deck + awake
        within = _cthulhu_within(state.setup.deck.cthulhu.id, copies, state.deck + awake, ())
    for turns in range(len(state.hands) - len(state.out)):
        seat = state.seat_after(seat)
        chances[seat] = within[turns + (not state.turn_ending)]
    return tuple(chances)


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
        return no_stray * max(_LEAST, math.pow(none_from_pool, exponent)) if none_from_pool else 0.0


def _estimates(state: State, belief: Belief, hands: _Hands) -> tuple[dict[str, float], ...]:
    """For each seat, the chance that it lacks each defence, given what the players chose."""
    spell, sign = state.setup.deck.counterspell.id, state.setup.deck.elder_sign.id
    signs = list(belief.signs)
    for seat in belief.defenceless:
        hands.cards.rule_out(seat, (spell, sign))
        hands.cards.settle()
        signs[seat] = sign_weights.random_hand(0)
    exponents = sign_weights.chance_exponents(signs, hands.slots[:DECK], hands.pool[sign], hands.unseen)
    return tuple(
        {spell: 1.0, sign: 1.0}
        if seat in state.out or seat in belief.defenceless
        else {spell: hands.lacks(seat, (spell,)), sign: hands.lacks(seat, (sign,), exponent)}
        for seat, exponent in enumerate(exponents)
    )


def _no_hit(hits: int, among: int, draws: float) -> float:
    """C(among − hits, draws) / C(among, draws), with a straight line between whole numbers of draws."""
    none, whole = 1.0, int(draws)
    if not hits:
        return none
    if whole > among - hits:
        return 0.0
    for drawn in range(whole):
        none *= 1 - hits / (among - drawn)
    return max(none * (1 - (draws - whole) * hits / (among - whole)), _LEAST)


def _complement(chance: float) -> float:
    """1 − chance, which is 1 only if the chance is 0."""
    return min(1 - chance, 1 - _LEAST) if chance else 1.0
