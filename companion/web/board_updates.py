"""The board as the phones of one language have it, and the parts that a change replaces."""

from typing import Any

from jinja2 import Environment

from companion.tables.service import LiveTable
from companion.views import controls
from companion.views.board import Board, Part


class Screen:
    def __init__(self, templates: Environment) -> None:
        self._scene: Any = templates.get_template("play/scene.html").module
        self._controls: Any = templates.get_template("play/controls.html").module
        self._scene_shown: tuple[Part, ...] = ()
        self._controls_shown: set[int] = set()

    def catch_up(self, live: LiveTable) -> str:
        """The HTML of the parts that differ from last time, in the current language."""
        return "".join([*self._changed_scene(live), *self._changed_controls(live)]).replace("\n", "")

    def _changed_scene(self, live: LiveTable) -> list[str]:
        before, self._scene_shown = self._scene_shown, Board(live).parts
        changed = (part for part in self._scene_shown if part not in before)
        return [getattr(self._scene, type(part).__name__)(part) for part in changed]

    def _changed_controls(self, live: LiveTable) -> list[str]:
        buttons = controls.Controls(live)
        parts = [getattr(self._controls, name)(buttons) for name in controls.PARTS]
        before, self._controls_shown = self._controls_shown, set(map(hash, parts))
        return [part for part in parts if hash(part) not in before]
