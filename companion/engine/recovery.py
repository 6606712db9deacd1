"""The table is the truth. When the app disagrees, these are the moves that would bring it round."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.engine.cards import Card
from companion.engine.game import Game, Step, tried
from companion.engine.moves import Move
from companion.engine.state import State

# These say that the app's counts forbid a move, and the others that its idea of the turn does.
COUNT_REFUSALS = ("none_left", "empty_hand", "last_card")
TURN_REFUSALS = ("not_your_turn", "wrong_phase", "not_a_star_card")

Explanation = Literal[
    "larger_hand", "larger_deck", "on_the_pile", "one_more_copy",
    "played_earlier", "has_a_star", "forgotten_turns", "no_turn_between", "forced_draw",
]  # fmt: skip


class Option(NamedTuple):
    explanation: Explanation
    moves: list[Move]


def options_after(game: Game, move: Move, refusal_code: str) -> list[Option]:
    """What may have happened at the table, the likeliest first. The engine accepts each."""
    found: list[Option] = []
    if refusal_code in COUNT_REFUSALS:
        found = [_recount(game.state, move, refusal_code)]
    elif refusal_code in TURN_REFUSALS:
        found = list(_out_of_turn(game.state, move))
    return [option for option in found if isinstance(tried(game, option.moves), Game)]


def _out_of_turn(state: State, move: Move) -> Iterator[Option]:
    if (seat := move.seat) is None or move.type not in ("end_turn", "skip", "play"):
        return
    if move.type == "play" and (card := card_of(state, move)):
        yield Option("played_earlier", [replace(move, earlier=True)])
        if not card.is_defence:
            yield Option("has_a_star", [Move("define", entry=replace(card, star=True)), move])
    if seat != state.active:
        yield Option("forgotten_turns", [Move("catch_up", seat), move])
        if move.type != "play":
            yield Option("no_turn_between", [Move("correct", active=seat), move])
    if move.type == "end_turn":
        yield Option("forced_draw", [replace(move, type="draw")])


def forgotten_draws(state: State, seat: int) -> int:
    """How many safe draws a `catch_up` to that seat logs."""
    draws, following = int(not state.turn_ending), state.up_next
    while following != seat:
        draws, following = draws + 1, state.seat_after(following)
    return draws


def giver_of(move: Move) -> int | None:
    """The seat whose hand the move takes a card from."""
    if move.type == "transfer":
        return move.source if isinstance(move.source, int) else None
    return move.seat if move.type in ("play", "discard", "discard_unnamed", "counter", "pass") else None


def card_of(state: State, move: Move) -> Card | None:
    """For an Event that was not named, the kind of which the box holds most."""
    deck = state.setup.deck
    if move.event and move.card is None:
        return max(deck.events, key=lambda card: (card.catch_all, card.copies), default=None)
    defence = {"counter": deck.counterspell, "pass": deck.elder_sign}.get(move.type)
    return defence or deck.by_id.get(move.card or "")


def _left(state: State, card: Card, move: Move) -> int:
    if card.kind == "cthulhu":
        return state.cthulhus_in_deck
    if card.kind == "event" and move.type != "identify":
        return min(state.events_in_deck, state.remaining[card.id]) if move.card else state.events_in_deck
    return state.remaining[card.id]


def _recount(state: State, move: Move, refusal_code: str) -> Option:
    """The smallest repair of the counts that lets the move stand."""
    card, giver = card_of(state, move), giver_of(move)
    repair, copies, hidden = Move("repair"), dict(state.copies), 0
    explanation: Explanation = "one_more_copy"
    if card and _left(state, card, move) == 0:
        copies[card.id] += 1
    if giver is not None:
        keeps_one = move.type.startswith("discard") and state.setup.rules.keep_last_card
        if state.knows_hands and state.hands[giver] < (least := (move.count or 1) + keeps_one):
            hands = tuple(least if seat == giver else cards for seat, cards in enumerate(state.hands))
            repair, hidden = replace(repair, hands=hands), sum(hands)
        if refusal_code != "none_left":
            explanation = "larger_hand"
    elif card and move.source == "discard":
        repair = replace(repair, discard=(*(face.card for face in state.discard), card.id))
        explanation = "on_the_pile"
    elif card is None:
        hidden, explanation = _safe_draws(state, move), "larger_deck"
        repair = replace(repair, deck=state.deck - state.hand_cards_in_deck + hidden)
    elif state.hand_cards_in_deck == 0:  # Otherwise it was counted as one of the safe cards.
        repair = replace(repair, deck=state.deck + 1)

    # If the box cannot supply the hidden cards, it was miscounted too, most likely in its largest pile.
    hand_cards = state.setup.deck.hand_cards
    unseen = sum(state.remaining[each.id] + copies[each.id] - state.copies[each.id] for each in hand_cards)
    copies[max(hand_cards, key=lambda each: each.copies).id] += max(0, hidden - unseen)
    changed = {card_id: count for card_id, count in copies.items() if count != state.copies[card_id]}
    return Option(explanation, [replace(repair, copies=changed or None), move])


def _safe_draws(state: State, move: Move) -> int:
    if move.type == "catch_up" and move.seat is not None:
        return forgotten_draws(state, move.seat)
    return len(state.round.waiting) if move.type == "finish_round" and state.round else 1


def inserted_before(step: Step, moves: Sequence[Move]) -> Move:
    """The change to the log that puts these moves ahead of that line."""
    assert step.move
    return Move("amend", line=step.number, moves=(*moves, step.move))


def in_place_of(game: Game, step: Step, moves: Sequence[Move]) -> Move:
    """The change to the log that replaces that line, with what the later lines take for granted."""
    assert step.move and step.previous
    moves, last = list(moves), moves[-1]
    drawn = card_of(step.state, last) if last.type in ("end_turn", "draw") else None
    was_open = len(step.state.interrupts) > len(step.previous.state.interrupts)
    turns_caught_up = step.state.turn - step.previous.state.turn if step.move.type == "catch_up" else 0
    if drawn and drawn.kind == "event" and not was_open and (step is not game.head or turns_caught_up):
        moves.append(Move("resolve"))
    if turns_caught_up > 1:
        moves.append(step.move)
    return Move("amend", line=step.number, moves=tuple(moves))
