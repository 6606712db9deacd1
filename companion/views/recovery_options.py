"""A refused tap is explained, and comes with the ways to go on. The engine checks each of them first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine import count_repair
from companion.engine.game import Game, play
from companion.engine.moves import HISTORY_MOVES, Move
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.store.queries import StoredGame
from companion.views.buttons import DRIFT_CODES, Button, value_of
from companion.views.language import _, card_name, sentence
from companion.views.sentences import latest_news, told

_TURN_CODES = ("not_your_turn", "wrong_phase", "not_a_star_card")

Offer = tuple[str, list[Move]]


class RecoveryOptions(NamedTuple):
    message: str
    buttons: Sequence[Button] = ()
    offer_recount: bool = False


def _outcome(game: Game, moves: Sequence[Move]) -> Game | Refusal:
    try:
        for move in moves:
            game = play(game, move)
    except Refusal as refusal:
        return refusal
    return game


def recovery_options(
    stored: StoredGame, moves: Sequence[Move], refusal: Refusal, seen: str
) -> RecoveryOptions:
    if refusal.code == "stale":
        return _after_a_collision(stored, moves, seen)
    if len(moves) != 1 or refusal.code not in (*DRIFT_CODES, *_TURN_CODES):
        return RecoveryOptions(sentence(refusal))
    game, move = stored.game, moves[0]
    if move.type == "end_turn" and game.head.move == move and refusal.code in _TURN_CODES:
        return RecoveryOptions(_("That is already logged: {move}", move=told(game.head)), offer_recount=True)
    offers = (
        [_recount(game.state, move, refusal)] if refusal.code in DRIFT_CODES else _turns(game.state, move)
    )
    buttons = [
        Button(label, value_of(*way)) for label, way in offers if isinstance(_outcome(game, way), Game)
    ]
    return RecoveryOptions(sentence(refusal), buttons, offer_recount=True)


def _after_a_collision(stored: StoredGame, moves: Sequence[Move], seen: str) -> RecoveryOptions:
    versions = range(len(stored.entries) - 1, -1, -1)
    version = next((version for version in versions if stored.stamp_at(version) == seen), None)
    if version is None:
        return RecoveryOptions(
            _("Your screen showed another game than the host has now, so nothing was logged.")
        )
    game, news = stored.game, latest_news(stored.game, stored.entries[-1].move)
    if moves and _logged_since(stored, version, moves[-1]):
        return RecoveryOptions(_("Someone else has just logged that, so it counts once. {news}", news=news))
    message = _("Your tap was not logged, because this came first: {news}", news=news)
    # A repair or a catch-up that came with the move was worked out for the old position.
    mine = moves[-1:]
    takes_back = any(move.type in HISTORY_MOVES for move in moves)
    if not mine or takes_back or isinstance(after := _outcome(game, mine), Refusal):
        return RecoveryOptions(message)
    return RecoveryOptions(message, [Button(_("Log mine too"), value_of(*mine), hint=told(after.head))])


def _logged_since(stored: StoredGame, version: int, move: Move) -> bool:
    if move.type in HISTORY_MOVES:
        return [entry.move for entry in stored.entries[version:]] == [move]
    standing = [step for step in stored.game.head.back_to_deal() if step.version > version]
    if move.type == "catch_up":  # Sent again now, it would add a whole round.
        return any(
            step.move == move
            or (step.previous and step.previous.state.active != step.state.active == move.seat)
            for step in standing
        )
    return any(step.move == move for step in standing)


def _turns(state: State, move: Move) -> Iterator[Offer]:
    """What may have happened when a move comes out of turn, the likeliest first."""
    if (seat := move.seat) is None or move.type not in ("end_turn", "skip", "play"):
        return
    name = state.name(seat)
    if seat != state.active:
        label = _("It really is {name}’s turn: catch up and log this", name=name)
        if move.type == "end_turn" and move.card is None:  # As one step, to be undone as one.
            yield label, [Move("catch_up", state.seat_after(seat))]
        else:
            yield label, [Move("catch_up", seat), move]
    if move.type == "end_turn":
        yield _("An effect made {name} draw", name=name), [replace(move, type="draw")]
    if move.type == "play":
        yield _("The card allows it: put it on the pile"), [replace(move, type="discard")]


def _recount(state: State, move: Move, refusal: Refusal) -> Offer:
    repair, card, giver = (
        count_repair.least_repair(state, move),
        count_repair.card_of(state, move),
        count_repair.giver_of(move),
    )
    if refusal.code != "none_left" and giver is not None:
        label = _("{name} holds more cards: fix that and log this", name=state.name(giver))
    elif card is None:
        label = _("The deck holds more cards: fix that and log this")
    elif move.source == "discard":
        label = _("It was on the pile: fix that and log this")
    else:
        label = _("The game has one more {card}: fix that and log this", card=card_name(card))
    return label, [repair, move]
