"""A refused tap is explained, and comes with the ways to go on. The engine checks each of them first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine.game import Game, play
from companion.engine.moves import HISTORY_MOVES, Move
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.store.queries import StoredGame
from companion.web.buttons import DRIFT_CODES, Button, value_of
from companion.web.language import _, card_name, sentence
from companion.web.wording import latest_news, told


class WaysOn(NamedTuple):
    message: str
    buttons: Sequence[Button] = ()
    offer_recount: bool = False


def _outcome(game: Game, moves: Sequence[Move]) -> Game | None:
    try:
        for move in moves:
            game = play(game, move)
    except Refusal:
        return None
    return game


def ways_on(stored: StoredGame, moves: Sequence[Move], refusal: Refusal, seen: str) -> WaysOn:
    if refusal.code == "stale":
        return _after_a_collision(stored, moves, seen)
    if len(moves) != 1 or refusal.code not in (
        *DRIFT_CODES,
        "not_your_turn",
        "wrong_phase",
        "not_a_star_card",
    ):
        return WaysOn(sentence(refusal))
    game, move = stored.game, moves[0]
    if move.type == "end_turn" and game.head.move == move:
        return WaysOn(_("That is already logged: {move}", move=told(game.head)), offer_recount=True)
    buttons: dict[str, Button] = {}
    for label, repair in _repairs(game.state, move, refusal.code):
        if label not in buttons and _outcome(game, repair):
            buttons[label] = Button(label, value_of(*repair))
    return WaysOn(sentence(refusal), list(buttons.values()), offer_recount=True)


def _after_a_collision(stored: StoredGame, moves: Sequence[Move], seen: str) -> WaysOn:
    versions = range(len(stored.entries) - 1, -1, -1)
    version = next((version for version in versions if stored.stamp_at(version) == seen), None)
    if version is None:
        return WaysOn(_("Your screen showed another game than the host has now, so nothing was logged."))
    since = [entry.move for entry in stored.entries[version:]]
    news = latest_news(stored.game, since[-1])
    if moves and moves[-1] in since:
        return WaysOn(_("Someone else has just logged that, so it counts once. {news}", news=news))
    message = _("Your tap was not logged, because this came first: {news}", news=news)
    if (
        any(move.type in HISTORY_MOVES for move in moves)
        or not moves
        or not (after := _outcome(stored.game, moves))
    ):
        return WaysOn(message)
    return WaysOn(message, [Button(_("Log mine too"), value_of(*moves), hint=told(after.head))])


def _repairs(state: State, move: Move, code: str) -> Iterator[tuple[str, list[Move]]]:
    """Candidates that would let the move stand, the likeliest first."""
    seat = move.source if move.type == "transfer" else move.seat
    if code in DRIFT_CODES:
        yield from _recounts(state, move, code, seat if isinstance(seat, int) else None)
    elif isinstance(seat, int) and move.type in ("end_turn", "skip", "play"):
        name = state.name(seat)
        if seat != state.active:
            label = _("It really is {name}’s turn: catch up and log this", name=name)
            if move.type == "end_turn" and move.card is None:  # As one step, to be undone as one.
                yield label, [Move("catch_up", state.seat_after(seat))]
            yield label, [Move("catch_up", seat), move]
        if move.type == "end_turn":
            yield _("An effect made {name} draw", name=name), [replace(move, type="draw")]
        if move.type == "play":
            yield _("The card allows it: put it on the pile"), [replace(move, type="discard")]


def _recounts(state: State, move: Move, code: str, seat: int | None) -> Iterator[tuple[str, list[Move]]]:
    deck = state.setup.deck
    defence = {"counter": deck.counterspell, "pass": deck.elder_sign}.get(move.type)
    card = defence or deck.by_id.get(move.card or "")
    one_more = {card.id: state.copies[card.id] + 1} if card else None
    if code != "none_left" and seat is not None:
        hands = tuple(cards + (each == seat) for each, cards in enumerate(state.hands))
        label = _("{name} holds one card more: fix that and log this", name=state.name(seat))
        yield label, [Move("repair", hands=hands), move]
        yield label, [Move("repair", hands=hands, copies=one_more), move]
    elif card is None:
        label, spare = (
            _("The deck holds one card more: fix that and log this"),
            max(deck.hand_cards, key=lambda each: each.copies),
        )
        yield label, [Move("repair", deck=state.deck + 1), move]
        yield (
            label,
            [Move("repair", deck=state.deck + 1, copies={spare.id: state.copies[spare.id] + 1}), move],
        )
    elif move.source == "discard":
        pile = (*(face.card for face in state.discard), card.id)
        yield _("It was on the pile: fix that and log this"), [Move("repair", discard=pile), move]
    else:
        label = _("The game has one more {card}: fix that and log this", card=card_name(card))
        if not card.is_hand_card and state.hand_cards_in_deck == 0:
            yield label, [Move("repair", copies=one_more, deck=state.deck + 1), move]
        yield label, [Move("repair", copies=one_more), move]
