"""What a phone is asked about a tap that was not logged. The engine checks every answer first."""

from collections.abc import Sequence
from itertools import takewhile
from typing import assert_never

from msgspec.structs import replace

from companion.engine.catch_up import is_up, played_out, seats_before
from companion.engine.effects import card_in
from companion.engine.game import amendment, play, tried
from companion.engine.moves import HISTORY_MOVES, Move
from companion.engine.recovery import WayOn, card_shown_by, giver_of, is_possible, main_move, ways_on
from companion.engine.refusal import Refusal
from companion.formats.record import MAX_MOVES_FOR_A_LINE
from companion.tables.lines import lines_of
from companion.tables.reports import DRAWS, earlier_reports
from companion.tables.taps import Unlogged
from companion.views.buttons import Button, Group, seat_button
from companion.views.language import _, card_name, sentence
from companion.views.sentences import changed_counts, latest_news, move_in_words, told, told_together
from companion.views.sheets.draws import draw_sheet
from companion.views.sheets.sheet import Asked, Sheet

_MOST_LISTED = 6


def question(asked: Asked, unlogged: Unlogged) -> Sheet | str:
    """A sheet, or a remark for the screen as it is now."""
    tap, state = unlogged.tap, asked.state
    if unlogged.reason == "other_game":
        return _("Your screen showed another game than the host has now, so nothing was logged.")
    if unlogged.reason == "logged_already":
        name = unlogged.came_first[0].logged_by
        return _("{name} logged that already.", name=name) if name else _("That is logged already.")
    meant = main_move(tap.moves)
    if unlogged.refusal:
        return _refused(asked, unlogged, unlogged.refusal)
    if unlogged.later and not state.outcome:
        return _about_all(asked, unlogged)
    report = next(iter(earlier_reports(asked.stored, asked.phone, meant)), None)
    if meant.type in DRAWS and meant.seat is not None and meant.seat in state.seats_in and not state.outcome:
        is_in_doubt = meant.type == "end_turn" and not is_up(state, meant.seat)
        if report or is_in_doubt or unlogged.reason != "collision":
            remarks = [_what_came_first(asked, unlogged)] if unlogged.came_first else []
            return draw_sheet(asked, meant.seat, meant, remarks)
    if unlogged.reason == "overtaken":
        return _what_came_first(asked, unlogged)
    if unlogged.reason == "collision":
        return _about_all(asked, unlogged)
    if meant.type == "amend":
        return _preview(asked, meant)
    again = Button(_("It happened again"), "big").logging(*tap.moves)
    return Sheet(
        _("Is this logged already?"), [Group("row", [again])], lead=asked.that_was_it(report), turns=tap.turns
    )


def _what_came_first(asked: Asked, unlogged: Unlogged) -> str:
    last = unlogged.came_first[-1].move
    if last.type in HISTORY_MOVES and last is asked.stored.entries[-1].move:
        news = latest_news(asked.game, last)
    else:
        seen = asked.stored.version_of(unlogged.tap.stamp) or 0
        unseen = [*takewhile(lambda step: step.version > seen, asked.game.head.back_to_deal())]
        news = told_together(next(lines_of(asked.stored, unseen or [asked.game.head])), asked.state)
    return _("Your tap was not logged, because this came first: {news}", news=news)


def _yours(asked: Asked, unlogged: Unlogged) -> list[str]:
    state, taps = asked.state, (unlogged.tap, *unlogged.later)
    meant = [main_move(tap.moves) for tap in taps[:_MOST_LISTED]]
    seats = [seat for move in meant for seat in (move.seat, move.source, move.to, move.active)]
    if any(isinstance(seat, int) and not 0 <= seat < len(state.hands) for seat in seats):
        return []
    return [_("Your tap: {move}", move=move_in_words(move, state, state)) for move in meant]


def _all_moves(unlogged: Unlogged) -> list[Move]:
    """A draw that waited was made on its player's own turn, whatever the app had heard of by then."""
    if not unlogged.later:
        return list(unlogged.tap.moves)
    taps = [tap.moves for tap in (unlogged.tap, *unlogged.later)]
    return [
        m
        for moves in taps
        for m in ([Move("catch_up", moves[0].seat), *moves] if moves[0].type == "end_turn" else moves)
    ]


def _about_all(asked: Asked, unlogged: Unlogged) -> Sheet:
    """Once, for this tap and those that waited behind it."""
    game, moves, buttons = asked.game, _all_moves(unlogged), []
    names_again = moves[0].type == "identify" and any(e.move.type == "identify" for e in unlogged.came_first)
    if is_possible(game, moves) and not names_again:
        hint = ", ".join(changed_counts(game.state, played_out(game, moves)[1].state))
        buttons.append(
            Button(
                _("Log mine as well") if unlogged.came_first else _("Log it"), "primary big", hint=hint
            ).logging(*moves)
        )
    if instead := _instead(asked, unlogged, moves):
        buttons.append(Button(_("Log mine instead"), "big").logging(instead))
    title = _("Someone else was quicker") if unlogged.came_first else _("These taps were waiting")
    remarks = [_what_came_first(asked, unlogged)] if unlogged.came_first else []
    return Sheet(title, [Group("stack", buttons)], [*remarks, *_yours(asked, unlogged)], close=_("Drop mine"))


def _instead(asked: Asked, unlogged: Unlogged, moves: Sequence[Move]) -> Move | None:
    """The change that puts these moves in place of what one other tap has logged since."""
    first, game = unlogged.came_first, asked.game
    seen = asked.stored.version_of(unlogged.tap.stamp) or 0
    since = list(takewhile(lambda step: step.version > seen, game.undoable()))
    if not first or [step.move for step in reversed(since)] != [entry.move for entry in first]:
        return None
    if len({entry.key for entry in first}) > 1 or any(entry.move.type == "amend" for entry in first):
        return None
    try:
        mine = played_out(play(game, Move("rewind", count=len(since))), moves)[0]
    except Refusal:
        return None
    change = Move("amend", line=since[-1].number, span=len(since), moves=tuple(mine))
    return change if len(mine) <= MAX_MOVES_FOR_A_LINE and is_possible(game, [change]) else None


def _preview(asked: Asked, change: Move) -> Sheet | str:
    game = asked.game
    try:
        misfits = amendment(game, change)[1]
    except Refusal as refusal:
        return sentence(refusal)
    change = replace(change, count=len(misfits) or None)
    if isinstance(after := tried(game, [change]), Refusal):
        return sentence(after)
    remarks = [told(after.head), *(changed_counts(game.state, after.state) or [_("No count changes.")])]
    if misfits:
        remarks += [_("With that change, these later moves would be dropped:")]
        remarks += [told(step, game.state) for step in misfits[:_MOST_LISTED]]
    if len(misfits) > _MOST_LISTED:
        remarks.append(_("and {count} more", count=len(misfits) - _MOST_LISTED))
    confirm = Button(_("Change it"), "danger big" if misfits else "primary big").logging(change)
    return Sheet(_("Change the log?"), [Group("row", [confirm])], remarks, close=_("Leave it as it is"))


def _refused(asked: Asked, unlogged: Unlogged, refusal: Refusal) -> Sheet:
    state, moves, turns = asked.state, _all_moves(unlogged), unlogged.tap.turns
    meant, ways = main_move(moves), ways_on(asked.game, moves, refusal.code, turns)
    buttons = [_in_words(asked, way, meant).logging(*way.moves) for way in ways]
    lesser = [] if state.outcome else [Button(_("Check the table")).opening("check")]
    if (card := card_in(state, meant.card)) and refusal.code in ("not_a_star_card", "none_left"):
        lesser.append(
            Button(_("Change {card} in the box", card=card_name(card))).leading_to("decks.card", id=card.id)
        )
    is_behind = any(way.explanation == "forgotten_turns" for way in ways)
    before = seats_before(state, meant.seat or 0) if is_behind else []
    return Sheet(
        _("That does not fit"),
        [Group("stack", buttons), Group("lesser", lesser)],
        [sentence(refusal), *(_yours(asked, unlogged) if unlogged.later else ())],
        turns_of=[seat_button(state, seat).opening("seat", seat=seat) for seat in before],
        turns=turns,
    )


def _in_words(asked: Asked, way: WayOn, move: Move) -> Button:
    seat, card = giver_of(move) if move.seat is None else move.seat, card_shown_by(asked.state, move)
    name = "" if seat is None else asked.state.name(seat)
    match way.explanation:
        case "larger_hand":
            return Button(_("{name} holds more cards: fix that and log this", name=name), "primary")
        case "larger_deck":
            return Button(_("The deck holds more cards: fix that and log this"), "primary")
        case "on_the_pile":
            return Button(_("It was on the pile: fix that and log this"), "primary")
        case "one_more_copy":
            words = card_name(card) if card else _("a card")
            return Button(_("The game has one more {card}: fix that and log this", card=words), "primary")
        case "played_earlier":
            return Button(_("{name} played it out of turn, or earlier", name=name))
        case "forgotten_turns":
            return Button(_("It really is {name}’s turn: catch up and log this", name=name), "primary")
    assert_never(way.explanation)
