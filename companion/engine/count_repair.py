"""The smallest repair of the counts that lets a refused move stand."""

from msgspec.structs import replace

from companion.engine.cards import Card
from companion.engine.moves import Move
from companion.engine.state import State


def giver_of(move: Move) -> int | None:
    """The seat whose hand the move takes a card from."""
    if move.type == "transfer":
        return move.source if isinstance(move.source, int) else None
    return move.seat if move.type in ("play", "discard", "counter", "pass") else None


def card_of(state: State, move: Move) -> Card | None:
    deck = state.setup.deck
    defence = {"counter": deck.counterspell, "pass": deck.elder_sign}.get(move.type)
    return defence or deck.by_id.get(move.card or "")


def least_repair(state: State, move: Move) -> Move:
    card, giver = card_of(state, move), giver_of(move)
    repair, copies = Move("repair"), dict(state.copies)
    if card and (state.cthulhus_in_deck if card.kind == "cthulhu" else state.remaining[card.id]) == 0:
        copies[card.id] += 1
    hidden = 0
    if giver is not None:
        least = 1 + (move.type == "discard" and state.setup.rules.keep_last_card)
        if state.hands[giver] < least:
            hands = tuple(least if seat == giver else cards for seat, cards in enumerate(state.hands))
            repair, hidden = replace(repair, hands=hands), sum(hands)
    elif card and move.source == "discard":
        repair = replace(repair, discard=(*(face.card for face in state.discard), card.id))
    elif card is None:
        hidden = _ordinary_draws(state, move)
        repair = replace(repair, deck=state.deck - state.hand_cards_in_deck + hidden)
    elif state.hand_cards_in_deck == 0:  # Otherwise it was counted as one of the ordinary cards.
        repair = replace(repair, deck=state.deck + 1)

    # If the box cannot supply the hidden cards, it was miscounted too, most likely in its largest pile.
    hand_cards = state.setup.deck.hand_cards
    unseen = sum(state.remaining[each.id] + copies[each.id] - state.copies[each.id] for each in hand_cards)
    copies[max(hand_cards, key=lambda each: each.copies).id] += max(0, hidden - unseen)
    changed = {card_id: count for card_id, count in copies.items() if count != state.copies[card_id]}
    return replace(repair, copies=changed or None)


def _ordinary_draws(state: State, move: Move) -> int:
    if move.type != "catch_up":
        return 1
    draws, seat = int(not state.turn_ending), state.seat_after(state.active)
    while seat != move.seat:
        draws, seat = draws + 1, state.seat_after(seat)
    return draws
