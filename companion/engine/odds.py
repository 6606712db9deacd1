"""The chances that a table shows."""

from math import comb

from msgspec import Struct

from companion.engine.belief import Belief
from companion.engine.state import State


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
    """For each seat, the cards that it holds for certain."""
    reliable: bool
    """False while the top of the deck may be in an order that someone chose."""


def _at_least_one(hits: int, among: int, draws: int) -> float:
    draws = max(0, min(draws, among))
    return 1 - comb(among - hits, draws) / comb(among, draws)


def odds_of(state: State, belief: Belief) -> Odds:
    deck, size = state.setup.deck, max(state.deck, 1)
    unseen = {
        card.id: max(0, state.remaining[card.id] - sum(cards.count(card.id) for cards in belief.known))
        for card in deck.hand_cards
    }
    total, defences = sum(unseen.values()), unseen[deck.counterspell.id] + unseen[deck.elder_sign.id]
    chances = {key: state.hand_cards_in_deck / size * count / max(total, 1) for key, count in unseen.items()}
    chances |= {card.id: state.remaining[card.id] / size for card in deck.events}
    chances[deck.cthulhu.id] = state.cthulhus_in_deck / size
    within = tuple(_at_least_one(state.cthulhus_in_deck, state.deck, draws) for draws in range(1, 7))
    can_defend = tuple(
        0.0
        if seat in state.out
        else 1.0
        if any(deck.by_id[card].is_defence for card in known)
        else _at_least_one(defences, total, state.hands[seat] - len(known))
        for seat, known in enumerate(belief.known)
    )
    before_turn, seat = [0.0] * len(state.hands), state.active
    for draws in range(1 - state.turn_ending, len(state.seats_in) + 1 - state.turn_ending):
        seat = state.seat_after(seat)
        before_turn[seat] = _at_least_one(state.cthulhus_in_deck, state.deck, draws)
    event = state.events_in_deck / size
    return Odds(
        chances, within, can_defend, event, tuple(before_turn), can_defend, belief.known, not state.stacked
    )
