"""The one rule for every tap. It reads the stored log and nothing else, so a restart changes nothing."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.engine.catch_up import Turn, is_up, played_out
from companion.engine.moves import HISTORY_MOVES, SIDE_MOVES, Move
from companion.engine.recovery import main_move
from companion.engine.refusal import Refusal
from companion.store.games import StoredGame
from companion.store.model import Entry
from companion.tables.box import hand_box_to_game
from companion.tables.games import append_moves
from companion.tables.lines import entry_of
from companion.tables.loggers import seats_logged_by, with_logger
from companion.tables.reports import earlier_reports, is_the_same, kind_drawn
from companion.tables.service import LiveTable, Tables

# These name lines of the log, or count them, so they hold only for the screen that showed those lines.
_REWRITES = (*HISTORY_MOVES, "amend")


class Tap(NamedTuple):
    key: str
    stamp: str
    """Of the screen on which it was made."""
    moves: tuple[Move, ...]
    turns: tuple[Turn, ...] = ()
    """For its `catch_up`."""
    is_sure: bool = False
    """It answers a question about this very thing."""
    is_not_of_the_round: bool = False
    """Its sheet had a row for the latest round of draws, and another row was tapped."""


class Unlogged(NamedTuple):
    """Why a tap was not logged."""

    reason: Literal["logged_already", "overtaken", "collision", "unclear", "refused", "other_game"]
    tap: Tap
    came_first: Sequence[Entry] = ()
    refusal: Refusal | None = None
    later: Sequence[Tap] = ()
    """The taps that waited behind it, and share its question."""


def log_taps(tables: Tables, code: str, phone: str | None, taps: Sequence[Tap]) -> Unlogged | None:
    """In order, as far as the first that needs a question."""
    unlogged = None
    with tables.changing(code) as live:
        live.require_member(phone)
        for place, tap in enumerate(taps):
            unlogged = _log_tap(tables, live, phone, tap) or unlogged
            if unlogged and unlogged.reason != "logged_already":
                return unlogged._replace(later=taps[place + 1 :])
    return unlogged


def _log_tap(tables: Tables, live: LiveTable, phone: str | None, tap: Tap) -> Unlogged | None:
    stored = live.require_game()
    if tap.key in stored.keys:
        return None
    if (seen := stored.version_of(tap.stamp)) is None:
        # A retry can arrive after the rematch.
        return None if tables.store.ended_previous_game(stored, tap.key) else Unlogged("other_game", tap)
    if late := _judged_as_late(stored, phone, tap, stored.entries[seen:]):
        return late
    if not tap.is_sure and _is_unclear(live, phone, tap):
        return Unlogged("unclear", tap)
    try:
        moves, _after = played_out(stored.game, tap.moves, tap.turns)
    except Refusal as refusal:
        return Unlogged("refused", tap, refusal=refusal)
    _note_on_the_table(tables, live, phone, tap.moves)
    was_over = not live.playing
    append_moves(tables, live, phone, moves, tap.key)
    if was_over and live.playing:
        hand_box_to_game(tables, live, phone)
    return None


def _judged_as_late(stored: StoredGame, phone: str | None, tap: Tap, since: list[Entry]) -> Unlogged | None:
    meant = main_move(tap.moves)
    is_rewrite = meant.type in _REWRITES
    first = [
        each for each in since if each.move.type not in SIDE_MOVES and (is_rewrite or each.phone != phone)
    ]
    if not first:
        return None
    seen = len(stored.entries) - len(since)
    for step in takewhile(lambda step: step.version > seen, stored.game.head.back_to_deal()):
        entry = entry_of(stored, step)
        if entry.phone != phone and step.move and is_the_same(stored.game.state, step.move, meant):
            return Unlogged("logged_already", tap, [entry])
    is_aimed = is_rewrite or any(move.type == "catch_up" for move in tap.moves)
    return Unlogged("overtaken" if is_aimed else "collision", tap, first)


def _is_unclear(live: LiveTable, phone: str | None, tap: Tap) -> bool:
    stored, meant = live.require_game(), main_move(tap.moves)
    state = stored.game.state
    if meant.type == "amend":  # Its player first sees what it would do to the counts.
        return True
    if meant.type == "end_turn" and meant.seat in state.seats_in and not state.outcome:
        may_log = {*seats_logged_by(live, phone), live.seat_number(phone)}
        if meant is tap.moves[0] and not is_up(state, meant.seat):
            return True
        if kind_drawn(state, meant) == "safe" and meant.seat not in may_log:
            return True
    return any(not (r.is_a_round and tap.is_not_of_the_round) for r in earlier_reports(stored, phone, meant))


def _note_on_the_table(tables: Tables, live: LiveTable, phone: str | None, moves: Sequence[Move]) -> None:
    """A seat's own phone takes it back by logging, and a count of the deck proves the app right or wrong."""
    table, state, meant = live.table, live.require_game().game.state, main_move(moves)
    is_safe_draw = meant.type == "end_turn" and kind_drawn(state, meant) == "safe"
    if is_safe_draw and meant.seat == live.seat_number(phone) and (seat := table.seat_of(phone)):
        table = with_logger(table, [seat.id], phone)
    if meant.type == "repair" and meant.deck is not None:
        table = replace(table, right_counts=table.right_counts + 1 if meant.deck == state.deck else 0)
    tables.save(live, table)
