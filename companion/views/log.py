"""The lines of a game's log."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from companion.engine.game import Step
from companion.store.queries import StoredGame
from companion.views.sentences import told

LOG_LINES = 300
# These are bookkeeping of the app's own: nothing happened at the table.
UNLISTED = ("define", "amend")


class LogLine(NamedTuple):
    number: int
    words: str
    logged_by: str | None
    seat: int | None
    steps_away: int = 0


def log_line(stored: StoredGame, step: Step) -> LogLine:
    logged_by = stored.entries[step.version - 1].logged_by if step.version else None
    return LogLine(step.number, told(step), logged_by, step.move.seat if step.move else None)


def log_lines(
    stored: StoredGame, steps: Iterator[Step], unlisted: tuple[str, ...] = UNLISTED
) -> list[LogLine]:
    listed = (step for step in steps if not (step.move and step.move.type in unlisted))
    depth = stored.game.head.depth
    return [log_line(stored, s)._replace(steps_away=abs(s.depth - depth)) for s in islice(listed, LOG_LINES)]
