"""Live updates for the one screen that the pocket edition has. They travel with the reply to a tap."""

from flask import current_app

from companion.tables.service import LiveTable
from companion.views.language import current_language
from companion.views.situation import situation
from companion.web.board_updates import Screen
from companion.web.context import NoBroadcaster


class OwnScreen(NoBroadcaster):
    def __init__(self) -> None:
        self.message: dict[str, str] | None = None
        self._screen: Screen | None = None
        self._stamp = self._language = ""

    def tell(self, live: LiveTable) -> None:
        """Only a move becomes a patch. After any other change the page is fetched whole."""
        if live.deleted or not live.current:
            return
        before, self._stamp = self._stamp, live.stamp
        language, self._language = self._language, current_language.get()
        same_game = before.rpartition("/")[0] == live.stamp.rpartition("/")[0]
        if self._screen and same_game and language == self._language:
            self.message = situation(live) | {"from": before, "html": self._screen.catch_up(live)}
        else:
            self._screen = Screen(current_app.jinja_env)
            self._screen.catch_up(live)
