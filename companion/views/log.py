"""The lines of a game's log."""

from typing import NamedTuple

from companion.engine.game import Step
from companion.store.queries import StoredGame
from companion.views.sentences import told


class LogLine(NamedTuple):
    number: int
    words: str
    logged_by: str | None


def log_line(stored: StoredGame, step: Step) -> LogLine:
    return LogLine(
        step.number, told(step), stored.entries[step.version - 1].logged_by if step.version else None
    )
