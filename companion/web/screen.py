"""The board as the phones of one language have it, and the parts that a change replaces.

Rendering is the dearest step of a move. So each part remembers which attributes of the board it read,
and is rendered again only if one of them differs.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from jinja2 import Environment

from companion.tables.service import LiveTable
from companion.web.board import PARTS, Board


class _Watched:
    """Stands in for a macro's argument, and notes what is read from it."""

    def __init__(self, source: object, read: dict[str, object]) -> None:
        self._source, self._read = source, read

    def __getattr__(self, name: str) -> object:
        value = self._read[name] = getattr(self._source, name)
        setattr(self, name, value)
        return value


class _Part(NamedTuple):
    read: dict[str, object]
    html_hash: int

    def holds_for(self, source: object) -> bool:
        """In the order of reading, since an attribute may make sense only given the earlier ones."""
        return all(getattr(source, name) == value for name, value in self.read.items())


class Screen:
    def __init__(self, templates: Environment) -> None:
        self._macros: Any = templates.get_template("partials/board.html").module
        self._parts: dict[str, _Part] = {}

    def catch_up(self, live: LiveTable) -> str:
        """The HTML of the parts that differ from last time, in the current language."""
        board = Board(live)
        parts = [self._if_changed(name, getattr(self._macros, name), board) for name in PARTS]
        seats = [self._if_changed(f"seat{seat.number}", self._macros.seat, seat) for seat in board.seats]
        return "".join(parts + seats)

    def _if_changed(self, name: str, macro: Callable[[object], str], source: object) -> str:
        old = self._parts.get(name)
        if old and old.holds_for(source):
            return ""
        read: dict[str, object] = {}
        html = str(macro(_Watched(source, read))).replace("\n", "")
        self._parts[name] = _Part(read, hash(html))
        return "" if old and old.html_hash == hash(html) else html
