"""The chances that a table shows. docs/odds.md explains them."""

from collections.abc import Sequence

from msgspec import Struct

from companion.engine.belief import Belief
from companion.engine.choices import chance_exponents
from companion.engine.state import Awakening, State
from companion.engine.whereabouts import DECK, TINY, Whereabouts

Top = Sequence[str | None]
"""Cards seen on top of the deck, topmost first. None is some hand card."""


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
    deck, cards = state.setup.deck, belief.whereabouts(state)
    pool = {card.id: state.remaining[card.id] for card in deck.hand_cards}
    for known in belief.known:
        for card in known:
            pool[card] -= 1
    for stray in belief.strays:
        pool[stray.card] -= 1
    slots = cards.pool_slots()
    chances = _next_card(state, cards, pool, slots[DECK], top)
    within = _cthulhu_within(deck.cthulhu.id, state.cthulhus_in_deck, state.deck, top)
    can_defend, estimate, holds = _defences(state, belief, cards, pool, slots)
    return Odds(
        next=chances,
        cthulhu_within=within[1:],
        can_defend=can_defend,
        event=_next_event(state, chances),
        cthulhu_before_turn=_before_turn(state, within),
        defence_estimate=estimate,
        known=belief.known[:DECK],
        reliable=state.stacked <= len(top),
        holds=holds,
    )


def _next_card(
    state: State, cards: Whereabouts, pool: dict[str, int], pool_slots: float, top: Top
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


def _defences(
    state: State, belief: Belief, cards: Whereabouts, pool: dict[str, int], slots: list[float]
) -> tuple[tuple[float, ...], tuple[float, ...], tuple[dict[str, float], ...]]:
    """`can_defend`, `defence_estimate` and `holds`."""
    spell, sign = state.setup.deck.counterspell.id, state.setup.deck.elder_sign.id
    # Drifted counts can hold more cards than exist. The extra slots are then no defences.
    unseen = max(sum(pool.values()), round(sum(slots)))
    # Where strays blur the number of pool cards in a hand, counting alone proves nothing.
    least = TINY if cards.strays or unseen > sum(pool.values()) else 0.0
    playing = [seat not in state.out for seat in range(len(state.hands))]

    can_defend = tuple(
        _complement(
            _no_tracked(cards, seat, (spell, sign))
            * max(least, _no_hit(pool[spell] + pool[sign], unseen, slots[seat]))
        )
        if is_in
        else 0.0
        for seat, is_in in enumerate(playing)
    )

    signs = list(belief.signs)
    for seat in belief.defenceless:
        cards.rule_out(seat, (spell, sign))
        cards.settle()
        signs[seat], playing[seat] = (1.0,), False
    exponents = chance_exponents(signs, slots[:DECK], pool[sign], unseen)
    estimate, holds = [], []
    for seat, is_in in enumerate(playing):
        no_spell = no_sign = 1.0
        if is_in:
            no_spell = _no_tracked(cards, seat, (spell,))
            no_spell *= max(least, _no_hit(pool[spell], unseen, slots[seat]))
            if no_sign := max(least, _no_hit(pool[sign], unseen, slots[seat])):
                no_sign = max(TINY, no_sign ** exponents[seat]) * _no_tracked(cards, seat, (sign,))
        estimate.append(_complement(no_spell * no_sign))
        holds.append({spell: _complement(no_spell), sign: _complement(no_sign)})
    return can_defend, tuple(estimate), tuple(holds)


def _no_tracked(cards: Whereabouts, seat: int, kinds: tuple[str, ...]) -> float:
    """The chance that no known card or stray of these kinds is in the hand."""
    for card in kinds:
        if card in cards.known[seat]:
            return 0.0
    none = 1.0
    for stray in cards.strays:
        if stray.card in kinds:
            none *= max(TINY, 1 - stray.chances[seat])
    return none


def _no_hit(hits: int, among: int, draws: float) -> float:
    """C(among − hits, draws) / C(among, draws), with a straight line between whole numbers of draws."""
    none, whole = 1.0, int(draws)
    if not hits:
        return none
    if whole > among - hits:
        return 0.0
    for drawn in range(whole):
        none *= 1 - hits / (among - drawn)
    return max(none * (1 - (draws - whole) * hits / (among - whole)), 1e-300)


def _complement(chance: float) -> float:
    """1 − chance, which is 1 only if the chance is 0."""
    return min(1 - chance, 1 - 1e-12) if chance else 1.0
