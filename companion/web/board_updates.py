"""The board as the phones of one language have it, and the parts that a change replaces."""

from typing import Any

from jinja2 import Environment

from companion.tables.service import LiveTable
from companion.views import controls
from companion.views.board import PARTS, Board


class Screen:
    def __init__(self, templates: Environment) -> None:
        self._macros: Any = templates.get_template("play/parts.html").module
        self._controls: Any = templates.get_template("play/controls.html").module
        self._shown: set[int] = set()

    def catch_up(self, live: LiveTable) -> str:
        """The HTML of the parts that differ from last time, in the current language."""
        board = Board(live)
        parts = [getattr(self._macros, name)(board) for name in PARTS]
        parts += [self._macros.seat(seat) for seat in board.seats]
        buttons = controls.Controls(live)
        parts += [getattr(self._controls, name)(buttons) for name in controls.PARTS]
        parts = [str(part).replace("\n", "") for part in parts]
        before, self._shown = self._shown, set(map(hash, parts))
        return "".join(part for part in parts if hash(part) not in before)
