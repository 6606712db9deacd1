"""The small steps that moves are made of: find a seat or a card, take it, put it somewhere."""

from msgspec.structs import replace

from companion.engine.cards import Card, Face
from companion.engine.facts import Fact, Moved, Named, Place, Revealed, Shuffled, WentOut
from companion.engine.moves import Move
from companion.engine.refusal import Refusal
from companion.engine.state import Awakening, OpenEvent, Outcome, State


def noting(state: State, *facts: Fact) -> State:
    return replace(state, facts=state.facts + facts)


def seat_in_game(state: State, seat: Place | None) -> int:
    if not isinstance(seat, int) or not 0 <= seat < len(state.hands):
        raise Refusal("bad_seat", "This game has no seat {seat}.", seat=seat)
    if seat in state.out:
        raise Refusal("bad_seat", "{name} is out of the game.", name=state.name(seat))
    return seat


def other_seat(state: State, seat: Place | None, actor: Place) -> int:
    target = seat_in_game(state, seat)
    if target == actor:
        raise Refusal("bad_seat", "{name} must choose another player.", name=state.name(target))
    return target


def card_of(state: State, card_id: str | None) -> Card:
    card = state.setup.deck.by_id.get(card_id or "")
    if card is None:
        raise Refusal("unknown_card", "This deck has no card “{id}”.", id=card_id)
    return card


def hand_card_of(state: State, card_id: str | None) -> Card:
    card = card_of(state, card_id)
    if not card.is_hand_card:
        raise Refusal("wrong_kind", "{card} is never in a hand or on the discard pile.", card=card)
    return card


def face_of(card: Card, label: str | None) -> Face:
    if label and not card.catch_all:
        raise Refusal("wrong_kind", "{card} already has a name.", card=card)
    return Face(card.id, label)


def with_hand(state: State, seat: int, cards: int) -> State:
    return replace(state, hands=(*state.hands[:seat], cards, *state.hands[seat + 1 :]))


def with_remaining(state: State, card: Card, change: int) -> State:
    return replace(state, remaining=state.remaining | {card.id: state.remaining[card.id] + change})


def out_of_catch_all(state: State, card: Card, copies: int) -> State:
    """As many as can be of these copies become that card. Below 0 they go back among the unnamed ones."""
    if (source := state.setup.deck.catch_all_for(card)) is None:
        return state
    spare = max(0, state.remaining[source.id if copies > 0 else card.id])
    copies = max(-spare, min(copies, spare))
    if not copies:
        return state
    state = with_remaining(with_remaining(state, source, -copies), card, copies)
    counts = {source.id: state.copies[source.id] - copies, card.id: state.copies[card.id] + copies}
    return noting(replace(state, copies=state.copies | counts), Named(card.id, source.id, copies))


def available(state: State, card: Card) -> State:
    """A card whose copies nobody has counted gets one more whenever one more is seen."""
    return state if card.counted or state.remaining[card.id] else out_of_catch_all(state, card, 1)


def taken_from_hand(state: State, seat: int, card: Card | None) -> State:
    if state.knows_hands and state.hands[seat] == 0:
        raise Refusal("empty_hand", "By the app’s count, {name} has no card in hand.", name=state.name(seat))
    if card and (state := available(state, card)).remaining[card.id] == 0:
        if state.knows_hands or all(face.card != card.id for face in state.discard):
            raise Refusal(
                "none_left", "By the app’s count, no {card} is left outside the discard pile.", card=card
            )
        # It must have come back from the pile, which at this level nobody has to log.
        state = noting(taken_from_pile(state, card, None), Moved("discard", seat, card.id))
    return with_hand(state, seat, max(0, state.hands[seat] - 1))


def taken_from_pile(state: State, card: Card, label: str | None) -> State:
    for index in reversed(range(len(state.discard))):
        face = state.discard[index]
        if face.card == card.id and label in (None, face.label):
            pile = state.discard[:index] + state.discard[index + 1 :]
            return with_remaining(replace(state, discard=pile), card, +1)
    if not state.pile_is_whole and (state := available(state, card)).remaining[card.id]:
        return replace(state, unnamed_discards=max(0, state.unnamed_discards - 1))
    raise Refusal("none_left", "By the app’s count, the discard pile holds no {card}.", card=label or card)


def discarded(state: State, seat: int, card: Card, label: str | None = None) -> State:
    state = with_remaining(taken_from_hand(state, seat, card), card, -1)
    state = replace(state, discard=(*state.discard, face_of(card, label)))
    return noting(state, Moved(seat, "discard", card.id))


def discarded_unnamed(state: State, seat: int) -> State:
    state = replace(taken_from_hand(state, seat, None), unnamed_discards=state.unnamed_discards + 1)
    return noting(state, Moved(seat, "discard", None))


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
    if move and (move.card is not None or move.event):
        state = _interrupted(state, seat, move)
    elif state.hand_cards_in_deck <= 0:
        raise Refusal("none_left", "By the app’s count, the deck holds no safe card.")
    else:
        state = noting(with_hand(state, seat, state.hands[seat] + 1), Moved("deck", seat, None, bottom))
    stacked = min(state.stacked, state.deck - 1) if bottom else max(0, state.stacked - 1)
    return replace(state, deck=state.deck - 1, stacked=stacked)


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
    ending = state.turn_ending or seat == state.active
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
