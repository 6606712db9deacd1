"""The board as the phones of one language have it, and the parts that a change replaces."""

from jinja2 import Environment

from companion.tables.service import LiveTable
from companion.views.board import Board, Part
from companion.views.controls import Controls


class Screen:
    def __init__(self, templates: Environment) -> None:
        self._macros = {
            name: macro
            for template in ("play/scene.html", "play/controls.html")
            for name, macro in vars(templates.get_template(template).module).items()
        }
        self._shown: tuple[Part, ...] = ()

    def catch_up(self, live: LiveTable) -> str:
        """The HTML of the parts that differ from last time, in the current language."""
        return "".join(self.changed_parts(live)).replace("\n", "")

    def changed_parts(self, live: LiveTable) -> list[str]:
        before, self._shown = self._shown, (*Board(live).parts, *Controls(live).parts)
        if len(before) == len(self._shown):
            changed = [part for part, old in zip(self._shown, before, strict=True) if part != old]
        else:
            changed = list(self._shown)
        return [self._macros[type(part).__name__](part) for part in changed]
