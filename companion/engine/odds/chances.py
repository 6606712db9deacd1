"""The chances that a table shows. docs/odds.md explains them.

`odds_of` gives them all. The functions before it give one each, for screens that are drawn at every move.
"""

from collections.abc import Sequence

from msgspec import Struct

from companion.engine.odds.belief import Belief
from companion.engine.odds.hand_chances import LEAST, HandChances
from companion.engine.state import Awakening, State

UNNAMED_EVENT = ""

Top = Sequence[str | None]
"""Cards seen on top of the deck, topmost first: an id, `UNNAMED_EVENT`, or None for some hand card."""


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


def cthulhu_risk(state: State) -> float:
    """The chance that the next card is Cthulhu."""
    return state.cthulhus_in_deck / (state.deck or 1)


def event_chance(state: State) -> float:
    return state.events_in_deck / (state.deck or 1)


def cthulhu_before_turn(state: State, top: Top = ()) -> tuple[float, ...]:
    chances = [0.0] * len(state.hands)
    if state.outcome:
        return tuple(chances)
    # No turn ends before these are shuffled back.
    awake = sum(isinstance(each, Awakening) for each in state.interrupts)
    within = _cthulhu_within(state, () if awake else top, awake)
    seat = state.up_next
    for turns in range(len(state.seats_in)):
        chances[seat] = within[turns + (not state.turn_ending)]
        seat = state.seat_after(seat)
    return tuple(chances)


def shields(state: State, belief: Belief) -> tuple[bool, ...]:
    """For each seat: all know that it holds a defence, or in just draws, its Counterspell may be unspent."""
    seats = range(len(state.hands))
    if not state.knows_hands:
        any_left = state.remaining[state.setup.deck.counterspell.id] > 0
        without = (*state.out, *belief.spent_a_counterspell)
        return tuple([any_left and seat not in without for seat in seats])
    defences = {state.setup.deck.counterspell.id, state.setup.deck.elder_sign.id}
    return tuple([seat not in state.out and not defences.isdisjoint(belief.known(seat)) for seat in seats])


def defence_estimates(state: State, belief: Belief) -> tuple[float, ...]:
    return _estimates(state, belief.chances(state))


def odds_of(state: State, belief: Belief, top: Top = ()) -> Odds:
    """With a `top`, the belief must come from `Belief.knowing`."""
    deck, hands = state.setup.deck, belief.chances(state)
    spell, sign = deck.counterspell.id, deck.elder_sign.id
    return Odds(
        next=_next_card(state, hands.in_deck, top),
        cthulhu_within=_cthulhu_within(state, top)[1:],
        can_defend=_for_seats_in(state, hands.lacks_both),
        event=float(_is_event(state, top[0])) if top else event_chance(state),
        cthulhu_before_turn=cthulhu_before_turn(state, top),
        defence_estimate=_estimates(state, hands),
        known=hands.known,
        reliable=state.stacked <= len(top),
        holds=tuple(
            [
                {spell: 0.0, sign: 0.0}
                if seat in state.out
                else {spell: _complement(no_spell), sign: _complement(no_sign)}
                for seat, (no_spell, no_sign) in enumerate(hands.lacks_each)
            ]
        ),
    )


def _estimates(state: State, hands: HandChances) -> tuple[float, ...]:
    return _for_seats_in(state, [no_spell * no_sign for no_spell, no_sign in hands.lacks_each])


def _for_seats_in(state: State, lacking: Sequence[float]) -> tuple[float, ...]:
    return tuple([0.0 if seat in state.out else _complement(lacks) for seat, lacks in enumerate(lacking)])


def _is_event(state: State, card: str | None) -> bool:
    return card is not None and (card == UNNAMED_EVENT or state.setup.deck.by_id[card].kind == "event")


def _next_card(state: State, in_deck: dict[str, float], top: Top) -> dict[str, float]:
    deck = state.setup.deck
    chances = dict.fromkeys(deck.by_id, 0.0)
    # An Event that nobody named may have been any of those that remain.
    events: dict[str, float] = {
        card.id: state.remaining[card.id] - top.count(card.id) for card in deck.events
    }
    if not top:
        chances[deck.cthulhu.id] = cthulhu_risk(state)
        safe = state.hand_cards_in_deck / (state.deck or 1)
        return chances | _shared_out(safe, in_deck) | _shared_out(event_chance(state), events)
    if top[0]:
        return chances | {top[0]: 1.0}
    return chances | _shared_out(1, events if top[0] == UNNAMED_EVENT else in_deck)


def _shared_out(chance: float, weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values()) or 1
    return {card: chance * weight / total for card, weight in weights.items()}


def _cthulhu_within(state: State, top: Top, returning: int = 0) -> tuple[float, ...]:
    """The chance of at least one Cthulhu in the next 0 to 6 draws."""
    copies, size = state.cthulhus_in_deck + returning, state.deck + returning
    none, within = 1.0, [0.0]
    for drawn in range(6):
        if drawn < len(top):
            none *= top[drawn] != state.setup.deck.cthulhu.id
        elif drawn < size and none:
            none *= 1 - copies / (size - drawn)
        within.append(_complement(none))
    return tuple(within)


def _complement(chance: float) -> float:
    """1 − chance, which is 1 only if the chance is 0."""
    return min(1 - chance, 1 - LEAST) if chance else 1.0
