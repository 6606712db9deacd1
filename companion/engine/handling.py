"""The small steps that moves are made of: find a seat or a card, take it, put it somewhere."""

from msgspec.structs import replace

from companion.engine.cards import Card, Face
from companion.engine.facts import Fact, Moved, Revealed, Shuffled
from companion.engine.moves import Place
from companion.engine.refusal import Refusal
from companion.engine.state import Awakening, OpenEvent, State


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


def taken_from_hand(state: State, seat: int, card: Card | None) -> State:
    if state.hands[seat] == 0:
        raise Refusal("empty_hand", "By the app’s count, {name} has no card in hand.", name=state.name(seat))
    if card and state.remaining[card.id] == 0:
        raise Refusal(
            "none_left", "By the app’s count, no {card} is left outside the discard pile.", card=card
        )
    return with_hand(state, seat, state.hands[seat] - 1)


def taken_from_pile(state: State, card: Card, label: str | None) -> State:
    for index in reversed(range(len(state.discard))):
        face = state.discard[index]
        if face.card == card.id and label in (None, face.label):
            pile = state.discard[:index] + state.discard[index + 1 :]
            return with_remaining(replace(state, discard=pile), card, +1)
    raise Refusal("none_left", "By the app’s count, the discard pile holds no {card}.", card=label or card)


def discarded(state: State, seat: int, card: Card, label: str | None = None) -> State:
    state = with_remaining(taken_from_hand(state, seat, card), card, -1)
    state = replace(state, discard=(*state.discard, face_of(card, label)))
    return noting(state, Moved(seat, "discard", card.id))


def shuffled(state: State) -> State:
    return noting(replace(state, stacked=0), Shuffled())


def without_interrupt(state: State, index: int = -1) -> State:
    """Closes an interrupt: Cthulhu is shuffled back (R5, R7), and an Event leaves the game (R10)."""
    interrupts = list(state.interrupts)
    closed = interrupts.pop(index)
    state = replace(state, interrupts=tuple(interrupts))
    if isinstance(closed, OpenEvent):
        return replace(state, removed=(*state.removed, closed.face))
    return shuffled(replace(state, deck=state.deck + 1))


def drawn(state: State, seat: int, card_id: str | None = None, label: str | None = None) -> State:
    if card_id is None:
        if state.hand_cards_in_deck <= 0:
            raise Refusal("none_left", "By the app’s count, the deck holds no ordinary card.")
        state = noting(with_hand(state, seat, state.hands[seat] + 1), Moved("deck", seat, None))
    else:
        state = _interrupted(state, seat, card_of(state, card_id), label)
    return replace(state, deck=state.deck - 1, stacked=max(0, state.stacked - 1))


def _interrupted(state: State, seat: int, card: Card, label: str | None) -> State:
    if card.is_hand_card:
        raise Refusal("wrong_kind", "{card} goes to the hand unseen: log it as an ordinary card.", card=card)
    face = face_of(card, label)
    if (state.cthulhus_in_deck if card.kind == "cthulhu" else state.remaining[card.id]) == 0:
        raise Refusal("none_left", "By the app’s count, no {card} is left in the deck.", card=card)
    interrupt: Awakening | OpenEvent
    if card.kind == "cthulhu":
        interrupt = Awakening(seat, state.seat_after(seat) if state.setup.rules.variant == "green" else seat)
    else:
        state, interrupt = with_remaining(state, card, -1), OpenEvent(seat, face)
    # R8, R10, U4, U6: only the active player's own draw ends the turn.
    ending = state.turn_ending or seat == state.active
    state = replace(state, interrupts=(*state.interrupts, interrupt), turn_ending=ending)
    return noting(state, Revealed(seat, card.id))
