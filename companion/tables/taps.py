"""One tap on a phone: its moves, what the game first has to learn, and what the table learns from it."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from companion.engine.game import Game
from companion.engine.moves import HISTORY_MOVES, Move
from companion.engine.refusal import Refusal
from companion.tables.games import append_moves
from companion.tables.late_taps import Judgement, LateTap, meaning_of
from companion.tables.learning import lessons_for_the_game, taught, without_mistyped_cards
from companion.tables.service import Tables


class Tap(NamedTuple):
    key: str
    stamp: str
    """Of the screen on which it was made."""
    after: Collection[str]
    """The keys of the same phone's earlier taps on that screen."""
    moves: Callable[[Game], Sequence[Move]]
    asked_at: str = ""
    """The stamp at which its player was asked about it, and stood by it."""
    is_a_difference: bool = False
    """Its moves are worked out from the game as it is now, so the age of the screen does not matter."""


class Refused(Exception):
    """With what is needed to name the tap and to offer a way on."""

    def __init__(self, refusal: Refusal, moves: Sequence[Move], judgement: Judgement | None = None) -> None:
        self.refusal, self.moves, self.judgement = refusal, moves, judgement


def log_tap(tables: Tables, code: str, phone: str | None, tap: Tap) -> Judgement | None:
    """All of the moves or none. Only a tap from an older screen gets a judgement."""
    stale = Refusal("stale", "The game has moved on in the meantime, so nothing was logged.")
    with tables.changing(code) as live:
        live.require_member(phone)
        stored, judgement = live.require_game(), None
        if tap.key in stored.keys or tap.key in stored.late_taps:
            return None
        if (seen := stored.version_of(tap.stamp)) is None:
            if tables.store.ended_previous_game(stored, tap.key):  # Its retry can arrive after the rematch.
                return None
            raise Refused(stale, ())
        moves = tapped = tap.moves(taught(live))
        lessons = []
        if moves[0].type not in HISTORY_MOVES:
            if stored.game.tip is not stored.game.head:
                tables.save(live, without_mistyped_cards(live.table, stored.game, moves))
            lessons = lessons_for_the_game(live)
        if seen != stored.game.version:
            late = LateTap(stored, seen, tap.after, meaning_of(moves))
            if tap.is_a_difference:
                judgement = late.judged_as_a_difference(moves)
            else:
                judgement = late.judged(
                    moves, lessons, stored.version_of(tap.asked_at) if tap.asked_at else None
                )
            if judgement.verdict == "ask":
                raise Refused(stale, tapped, judgement)
            moves = judgement.moves
        if moves:
            try:
                append_moves(tables, live, phone, [*lessons, *moves], tap.key)
            except Refusal as refusal:
                raise Refused(refusal, moves) from refusal
    if judgement and list(moves) != list(tapped):
        stored.note_late_tap(tap.key, meaning_of(tapped))
    return judgement
