"""Draws, and how they open and close interrupts, rounds and turns."""

from msgspec.structs import replace

from companion.engine.box import available
from companion.engine.counts import (
    card_of,
    face_of,
    noting,
    with_hand,
    with_remaining,
)
from companion.engine.facts import Moved, Recounted, Revealed, Shuffled, WentOut
from companion.engine.moves import Move
from companion.engine.refusal import Refusal
from companion.engine.state import Awakening, Guess, OpenEvent, Outcome, State

MAX_GUESSES = 500


def shuffled(state: State) -> State:
    return noting(replace(state, stacked=0), Shuffled())


def without_interrupt(state: State, index: int = -1) -> State:
    """Closes an interrupt: Cthulhu is shuffled back (R5, R7), and an Event leaves the game (R10)."""
    interrupts = list(state.interrupts)
    index %= len(interrupts)
    closed = interrupts.pop(index)
    rounds = (replace(each, depth=each.depth - 1) if index < each.depth else each for each in state.rounds)
    state = replace(state, interrupts=tuple(interrupts), rounds=tuple(rounds))
    if isinstance(closed, OpenEvent):
        return replace(state, removed=(*state.removed, closed.face)) if closed.face else state
    return shuffled(replace(state, deck=state.deck + 1))


def drawn(state: State, seat: int, move: Move | None = None) -> State:
    """What the move says was drawn, and from where. With no move it is a safe card from the top."""
    bottom = move is not None and move.bottom
    if move and move.earlier:
        state = _confirmed(state, seat, move.in_round)
        if move.card is None and not move.event:
            return state
        state = replace(with_hand(state, seat, max(0, state.hands[seat] - 1)), deck=state.deck + 1)
        state = noting(state, Recounted())
    if move and (move.card is not None or move.event):
        state = _interrupted(state, seat, move)
    elif state.hand_cards_in_deck <= 0:
        raise Refusal("none_left", "By the app’s count, the deck holds no safe card.")
    else:
        state = noting(with_hand(state, seat, state.hands[seat] + 1), Moved("deck", seat, None, bottom))
    stacked = min(state.stacked, state.deck - 1) if bottom else max(0, state.stacked - 1)
    return replace(state, deck=state.deck - 1, stacked=stacked)


def _confirmed(state: State, seat: int, was_in_a_round: bool) -> State:
    """The seat's latest draw is no longer a guess. Its card of a round says nothing of its own turns."""
    settled = (
        at
        for at, guess in enumerate(state.guesses)
        if guess.seat == seat and (guess.about == "round" or not was_in_a_round)
    )
    latest = max(settled, default=None)
    state = replace(state, guesses=tuple(guess for at, guess in enumerate(state.guesses) if at != latest))
    return state if was_in_a_round else turn_logged(state, seat)


def guessing(state: State, *guesses: Guess) -> State:
    """Each position has its own copy of the list, so it is bounded far beyond any real deck."""
    return replace(state, guesses=(*state.guesses, *guesses)[-MAX_GUESSES:])


def turn_logged(state: State, seat: int) -> State:
    if seat not in state.unlogged_seats:
        return state
    return replace(state, unlogged_seats=tuple(other for other in state.unlogged_seats if other != seat))


def _interrupted(state: State, seat: int, move: Move) -> State:
    interrupt: Awakening | OpenEvent
    if move.card is None:
        if state.events_in_deck <= 0:
            raise Refusal("none_left", "By the app’s count, no Event is left in the deck.")
        state, interrupt = replace(state, unnamed_events=state.unnamed_events + 1), OpenEvent(seat, None)
    elif (card := card_of(state, move.card)).is_hand_card:
        raise Refusal("wrong_kind", "{card} goes to the hand unseen: log it as a safe card.", card=card)
    else:
        face, state = face_of(card, move.label), available(state, card)
        is_event = card.kind == "event"
        if (min(state.remaining[card.id], state.events_in_deck) if is_event else state.cthulhus_in_deck) <= 0:
            raise Refusal("none_left", "By the app’s count, no {card} is left in the deck.", card=card)
        if is_event:
            state, interrupt = with_remaining(state, card, -1), OpenEvent(seat, face)
        else:
            interrupt = Awakening(
                seat, state.seat_after(seat) if state.setup.rules.variant == "green" else seat
            )
    # R8, R10, U4, U6: only the active player's own draw ends the turn.
    ending = state.turn_ending or (seat == state.active and not move.earlier)
    state = replace(state, interrupts=(*state.interrupts, interrupt), turn_ending=ending)
    return noting(state, Revealed(seat, move.card, move.bottom))


def ticked_off(state: State, seat: int, does: str) -> State:
    """The seat has done its part in the round, if one is waiting for that."""
    if (current := state.round) is None or current.does != does:
        return state
    waiting = tuple(other for other in current.waiting if other != seat)
    return replace(state, rounds=(*state.rounds[:-1], replace(current, waiting=waiting)))


def require_nothing_open(state: State) -> None:
    if state.interrupts:
        raise Refusal("wrong_phase", "Cthulhu or an Event is still open, and must be settled first.")
    if state.rounds:
        raise Refusal("wrong_phase", "Everyone must draw or discard first.")


def next_turn_begun(state: State) -> State:
    return replace(state, active=state.up_next, chosen_next=None, turn_ending=False, turn=state.turn + 1)


def turn_passed_on(state: State) -> State:
    """Nobody logged what was played or discarded, so the hand may stay over the limit."""
    return next_turn_begun(replace(state, over_limit=(*state.over_limit, state.active)))


def put_out(state: State, seat: int, outcome_if_last: Outcome) -> State:
    """U7 and U8."""
    cards = state.hands[seat]
    state = replace(
        noting(with_hand(state, seat, 0), WentOut(seat, cards)),
        out=(*state.out, seat),
        set_aside=state.set_aside + cards,
        chosen_next=None if state.chosen_next == seat else state.chosen_next,
        turn_ending=state.turn_ending or seat == state.active,
    )
    for index, interrupt in reversed(list(enumerate(state.interrupts))):
        if isinstance(interrupt, Awakening) and interrupt.facing == seat:
            state = without_interrupt(state, index)
    if len(state.seats_in) == 1:
        return replace(state, outcome=replace(outcome_if_last, winner=state.seats_in[0]))
    return state
