"""The lines of a game's log."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from companion.engine.game import Step
from companion.store.model import Entry
from companion.store.queries import StoredGame
from companion.views.language import _
from companion.views.sentences import told

LOG_LINES = 300
# These are bookkeeping of the app's own: nothing happened at the table.
UNLISTED = ("define", "amend")


class LogLine(NamedTuple):
    number: int
    words: str
    credit: str
    seat: int | None
    steps_away: int


def log_lines(
    stored: StoredGame, steps: Iterator[Step], unlisted: tuple[str, ...] = UNLISTED
) -> list[LogLine]:
    listed = (step for step in steps if not (step.move and step.move.type in unlisted))
    depth, changes = stored.game.head.depth, _changes(stored)
    return [
        LogLine(
            step.number,
            told(step),
            _credit(stored, step, changes) if step.version else "",
            step.move.seat if step.move else None,
            abs(step.depth - depth),
        )
        for step in islice(listed, LOG_LINES)
    ]


def _changes(stored: StoredGame) -> dict[int, list[Entry]]:
    """The standing changes to each line, oldest first. A line keeps the version that first logged it."""
    changes = defaultdict[int, list[Entry]](list)
    for step in stored.game.undoable():
        if step.move and step.move.type == "amend" and step.undo_to:
            changed = next(old for old in step.undo_to.back_to_deal() if old.number == step.move.line)
            changes[changed.version].insert(0, stored.entries[step.version - 1])
    return changes


def _credit(stored: StoredGame, step: Step, changes: dict[int, list[Entry]]) -> str:
    first = stored.entries[step.version - 1]
    later = (entry for entry in changes.get(step.version, ()) if step.move in (entry.move.moves or ()))
    if step.move != first.move and (change := next(later, None)):
        name = change.logged_by
        return _("logged later by {name}", name=name) if name else _("logged later by the scorekeeper")
    return _("logged by {name}", name=first.logged_by) if first.logged_by else _("logged by the scorekeeper")
