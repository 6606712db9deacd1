"""The referee: a state and a move give the next state, or a refusal. R and U numbers are in docs/rules.md."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.engine import repairs
from companion.engine.facts import AllFendedOff, Defenceless, Moved, Passed, Rearranged, Swapped, WentOut
from companion.engine.handling import (
    card_of,
    discarded,
    drawn,
    face_of,
    hand_card_of,
    noting,
    other_seat,
    seat_in_game,
    shuffled,
    taken_from_hand,
    taken_from_pile,
    with_hand,
    without_interrupt,
)
from companion.engine.moves import Move, Place
from companion.engine.refusal import Refusal
from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent, Outcome, State


def apply(state: State, move: Move) -> State:
    if state.outcome:
        raise Refusal("game_over", "The game is over. Undo takes back its last move.")
    return _settled(_RULES[move.type](replace(state, facts=()), move))


def allows(state: State, move: Move) -> bool:
    try:
        apply(state, move)
    except Refusal:
        return False
    return True


def _settled(state: State) -> State:
    """Does what needs no further move: R7 with U1, then the end of the turn (R11, U3, U5)."""
    if state.outcome:
        return state
    while isinstance(state.interrupt, Awakening) and set(state.seats_in) <= set(state.interrupt.passed):
        state = without_interrupt(noting(state, AllFendedOff()))
    if state.turn_ending and not state.interrupts and state.hands[state.active] <= HAND_LIMIT:
        return replace(state, active=state.seat_after(state.active), turn_ending=False)
    return state


def _seat_on_turn(state: State, move: Move) -> int:
    seat = seat_in_game(state, move.seat)
    waiting = state.name(state.waiting_on)
    if state.phase == "cthulhu":
        raise Refusal("wrong_phase", "{name} must answer Cthulhu first.", name=waiting)
    if state.phase == "event":
        raise Refusal("wrong_phase", "The Event that {name} drew must be finished first.", name=waiting)
    if state.phase == "discard":
        raise Refusal("wrong_phase", "{name} must discard down to 6 cards first.", name=waiting)
    if seat != state.active:
        raise Refusal("not_your_turn", "It is {name}’s turn.", name=waiting)
    return seat


def _awakening_faced(state: State, move: Move) -> Awakening:
    seat = seat_in_game(state, move.seat)
    if not isinstance(state.interrupt, Awakening):
        raise Refusal("wrong_phase", "No Cthulhu is waiting for an answer right now.")
    if seat != state.interrupt.facing:
        raise Refusal("not_your_turn", "It is {name} who faces Cthulhu.", name=state.name(state.waiting_on))
    return state.interrupt


def _end_turn(state: State, move: Move) -> State:
    return replace(drawn(state, _seat_on_turn(state, move), move.card, move.label), turn_ending=True)


def _skip(state: State, move: Move) -> State:
    _seat_on_turn(state, move)
    return replace(state, turn_ending=True)


def _draw(state: State, move: Move) -> State:
    return drawn(state, seat_in_game(state, move.seat), move.card, move.label)


def _play(state: State, move: Move) -> State:
    seat, card = seat_in_game(state, move.seat), hand_card_of(state, move.card)
    if not card.star and (state.phase != "turn" or seat != state.active):
        raise Refusal(
            "not_a_star_card",
            "{card} has no star, so it can only be played on your own turn, before your draw.",
            card=card,
        )
    return discarded(state, seat, card, move.label)


def _discard(state: State, move: Move) -> State:
    seat, card = seat_in_game(state, move.seat), hand_card_of(state, move.card)
    if state.setup.rules.keep_last_card and state.hands[seat] == 1:
        raise Refusal(
            "last_card", "{name} may play their last card, but not discard it.", name=state.name(seat)
        )
    return discarded(state, seat, card, move.label)


def _counter(state: State, move: Move) -> State:
    seat = _awakening_faced(state, move).facing
    return without_interrupt(discarded(state, seat, state.setup.deck.counterspell))


def _pass(state: State, move: Move) -> State:
    awakening = _awakening_faced(state, move)
    seat, following = awakening.facing, state.seat_after(awakening.facing)
    target = following if move.to is None else other_seat(state, move.to, seat)
    if state.setup.rules.elder_sign == "next" and target != following:
        raise Refusal(
            "bad_seat",
            "Under the German rules Cthulhu goes to the next player, who is {name}.",
            name=state.name(following),
        )
    state = noting(discarded(state, seat, state.setup.deck.elder_sign), Passed(seat, target))
    passed_on = replace(awakening, facing=target, passed=(*awakening.passed, seat))
    return replace(state, interrupts=(*state.interrupts[:-1], passed_on))


def _lose(state: State, move: Move) -> State:
    seat = _awakening_faced(state, move).facing
    state = noting(state, Defenceless(seat))
    if state.setup.rules.ending == "first_loser":
        return replace(state, outcome=Outcome("first_loser", loser=seat))
    return _put_out(state, seat, Outcome("last_survivor"))


def _leave(state: State, move: Move) -> State:
    return _put_out(state, seat_in_game(state, move.seat), Outcome("others_left"))


def _put_out(state: State, seat: int, outcome_if_last: Outcome) -> State:
    """U7 and U8."""
    cards = state.hands[seat]
    state = replace(
        noting(with_hand(state, seat, 0), WentOut(seat, cards)),
        out=(*state.out, seat),
        set_aside=state.set_aside + cards,
        turn_ending=state.turn_ending or seat == state.active,
    )
    for index, interrupt in reversed(list(enumerate(state.interrupts))):
        if isinstance(interrupt, Awakening) and interrupt.facing == seat:
            state = without_interrupt(state, index)
    if len(state.seats_in) == 1:
        return replace(state, outcome=replace(outcome_if_last, winner=state.seats_in[0]))
    return state


def _resolve(state: State, move: Move) -> State:
    event = state.interrupt
    if not isinstance(event, OpenEvent):
        raise Refusal("wrong_phase", "No Event is waiting to be finished right now.")
    if move.label:
        named = replace(event, face=face_of(card_of(state, event.face.card), move.label))
        state = replace(state, interrupts=(*state.interrupts[:-1], named))
    return without_interrupt(state)


def _transfer(state: State, move: Move) -> State:
    source: Place
    if move.source == "discard":
        source = "discard"
        state = taken_from_pile(state, hand_card_of(state, move.card), move.label)
    else:
        source = seat_in_game(state, move.source)
        state = taken_from_hand(state, source, None if move.card is None else hand_card_of(state, move.card))
    if move.to == "deck":
        # Nobody logs how deep it went, so the whole deck counts as stacked.
        return noting(
            replace(state, deck=state.deck + 1, stacked=state.deck + 1), Moved(source, "deck", move.card)
        )
    target = other_seat(state, move.to, source)
    return noting(with_hand(state, target, state.hands[target] + 1), Moved(source, target, move.card))


def _swap(state: State, move: Move) -> State:
    seat = seat_in_game(state, move.seat)
    other = other_seat(state, move.to, seat)
    swapped = with_hand(with_hand(state, seat, state.hands[other]), other, state.hands[seat])
    return noting(swapped, Swapped(seat, other))


def _rearrange(state: State, move: Move) -> State:
    seat, count = seat_in_game(state, move.seat), min(move.count or state.deck, state.deck)
    return noting(replace(state, stacked=max(state.stacked, count)), Rearranged(seat, count))


_RULES: dict[str, Callable[[State, Move], State]] = {
    "end_turn": _end_turn,
    "skip": _skip,
    "draw": _draw,
    "play": _play,
    "discard": _discard,
    "counter": _counter,
    "pass": _pass,
    "lose": _lose,
    "leave": _leave,
    "resolve": _resolve,
    "transfer": _transfer,
    "swap": _swap,
    "rearrange": _rearrange,
    "reverse": lambda state, _: replace(state, direction=-state.direction),
    "shuffle": lambda state, _: shuffled(state),
    "abandon": lambda state, _: replace(state, outcome=Outcome("abandoned")),
    "correct": repairs.correct,
    "repair": repairs.repair,
    "catch_up": repairs.catch_up,
}
