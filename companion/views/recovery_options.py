"""A refused tap is explained, and comes with the ways to go on. The engine checks each of them first."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from companion.engine import recovery
from companion.engine.game import Game, amendment, tried
from companion.engine.moves import HISTORY_MOVES, Move
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.store.queries import StoredGame
from companion.tables.late_taps import Judgement, meaning_of
from companion.tables.learning import lessons_for_the_game
from companion.tables.service import LiveTable
from companion.tables.taps import Refused, Tap
from companion.views.buttons import Button
from companion.views.language import _, card_name, sentence
from companion.views.sentences import draws_added, latest_news, move_in_words, told

_MISFITS_LISTED = 6


class Notice(NamedTuple):
    message: str
    buttons: Sequence[Button] = ()
    lines: Sequence[str] = ()
    again: Button | None = None
    """The same tap once more. It still belongs to the screen on which it was made."""


def already_logged(judgement: Judgement) -> str:
    news = told(judgement.step) if judgement.step else ""
    return _("Someone else has just logged that, so it counts once. {news}", news=news).strip()


def recovery_options(live: LiveTable, tap: Tap, refused: Refused) -> Notice:
    stored, refusal = live.require_game(), refused.refusal
    informed = tried(stored.game, lessons_for_the_game(live))
    game, moves = informed if isinstance(informed, Game) else stored.game, refused.moves
    if refusal.code == "stale":
        notice = _after_a_collision(stored, game, moves, refused.judgement)
        if tap.is_a_difference and notice.again:  # Its numbers are worked out for the game as it is now.
            return notice._replace(buttons=[notice.again], again=None)
        return notice
    if refusal.code == "does_not_fit":
        return _misfits(game, moves)
    if refusal.code not in (*recovery.COUNT_REFUSALS, *recovery.TURN_REFUSALS):
        return Notice(sentence(refusal))
    recount = Button(_("Fix a count…"), "plain").opening("counts")
    if (
        moves[-1].type == "end_turn"
        and stored.game.head.move == moves[-1]
        and refusal.code in recovery.TURN_REFUSALS
    ):
        return Notice(_("That is already logged: {move}", move=told(stored.game.head)), [recount])
    return Notice(sentence(refusal), [*_ways_on(game, moves), recount])


def _ways_on(game: Game, moves: Sequence[Move]) -> list[Button]:
    """For the first move of the tap that the game refuses."""
    for index, move in enumerate(moves):
        if isinstance(after := tried(game, [move]), Refusal):
            return [
                _in_words(game.state, option, move).logging(
                    *moves[:index], *option.moves, *moves[index + 1 :]
                )
                for option in recovery.options_after(game, move, after.code)
            ]
        game = after
    return []


def _in_words(state: State, option: recovery.Option, move: Move) -> Button:
    seat, card = recovery.giver_of(move) if move.seat is None else move.seat, recovery.card_of(state, move)
    name, card_words = "" if seat is None else state.name(seat), card_name(card) if card else ""
    match option.explanation:
        case "larger_hand":
            return Button(_("{name} holds more cards: fix that and log this", name=name))
        case "larger_deck":
            return Button(_("The deck holds more cards: fix that and log this"))
        case "on_the_pile":
            return Button(_("It was on the pile: fix that and log this"))
        case "one_more_copy":
            return Button(_("The game has one more {card}: fix that and log this", card=card_words))
        case "played_earlier":
            return Button(_("{name} played it earlier", name=name), hint=draws_added(0))
        case "has_a_star":
            return Button(_("{card} has a star", card=card_words))
        case "forgotten_turns":
            hint = draws_added(recovery.forgotten_draws(state, seat or 0))
            return Button(_("It really is {name}’s turn: catch up and log this", name=name), hint=hint)
        case "no_turn_between":
            return Button(_("An extra turn, or a missed one"), hint=draws_added(0))
        case "forced_draw":
            return Button(_("An effect made {name} draw", name=name))
    assert_never(option.explanation)


def _misfits(game: Game, moves: Sequence[Move]) -> Notice:
    *first, change = moves
    message = _("With that change, these later moves would be dropped:")
    if isinstance(prepared := tried(game, first), Refusal) or change.type != "amend":
        return Notice(message)
    misfits = amendment(prepared, change)[1]
    lines = [told(step) for step in misfits[:_MISFITS_LISTED]]
    if len(misfits) > _MISFITS_LISTED:
        lines.append(_("and {count} more", count=len(misfits) - _MISFITS_LISTED))
    anyway = Button(_("Change it anyway"), "danger").logging(*first, replace(change, count=len(misfits)))
    return Notice(message, [anyway], lines)


def _after_a_collision(
    stored: StoredGame, game: Game, tapped: Sequence[Move], judgement: Judgement | None
) -> Notice:
    if judgement is None:
        return Notice(_("Your screen showed another game than the host has now, so nothing was logged."))
    rival, moves = judgement.step, judgement.moves
    news = told(rival) if rival else latest_news(stored.game, stored.entries[-1].move)
    message = _("Your tap was not logged, because this came first: {news}", news=news)
    if (meant := meaning_of(tapped)).type in HISTORY_MOVES:
        return Notice(message)
    names = [move for move in tapped if move.type == "define"]
    buttons, again = [], Button(_("Log mine too"), "primary").logging(*moves) if moves else None
    if rival and meant.type not in ("correct", "repair", "amend"):
        instead = [*names, recovery.in_place_of(stored.game, rival, [meant])]
        outcome = tried(game, instead)
        if isinstance(outcome, Game) or outcome.code == "does_not_fit":
            buttons.append(Button(_("Log mine instead")).logging(*instead))
    if not (buttons or again) and meant.type != "amend":
        buttons = _ways_on(game, [*names, meant])
    return Notice(message, buttons, _yours(game, names, meant), again)


def _yours(game: Game, names: Sequence[Move], meant: Move) -> list[str]:
    state = named.state if isinstance(named := tried(game, names), Game) else game.state
    seats = (meant.seat, meant.source, meant.to, meant.active)
    if any(isinstance(seat, int) and not 0 <= seat < len(state.hands) for seat in seats):
        return []
    return [_("Your tap: {move}", move=move_in_words(meant, state, state))]
