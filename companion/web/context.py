"""What the routes of one app share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, cast

from flask import Response, current_app

from companion.tables.service import LiveTable, Tables
from companion.web.limits import CodeGuessing, RateLimit

if TYPE_CHECKING:
    from companion.web.visitor import Visit

NEW_TABLES_AN_HOUR = 2000


@dataclass(frozen=True)
class Hosting:
    host: str = "0.0.0.0"
    port: int = 8000
    public_url: str | None = None
    pocket: bool = False
    """The app runs inside one phone, with no other phones to serve."""


class Broadcaster(Protocol):
    """Tells the open screens of a table when it changes."""

    @property
    def streams(self) -> int: ...
    def listen(self, here: "Visit") -> Response: ...
    def tell(self, live: LiveTable) -> None: ...
    def dismiss_outdated(self) -> None: ...
    def dismiss_all(self) -> None: ...


class NoBroadcaster:
    """For an app with no other screens to tell."""

    streams = 0

    def listen(self, here: "Visit") -> Response:
        return Response(status=204)  # Tells an EventSource not to try again.

    def tell(self, live: LiveTable) -> None:
        pass

    def dismiss_outdated(self) -> None:
        pass

    def dismiss_all(self) -> None:
        pass


@dataclass
class Shared:
    tables: Tables
    hosting: Hosting
    broadcaster: Broadcaster
    base_urls: Callable[[], list[str]]
    """Where phones can reach the app, best first."""
    guessing: CodeGuessing = field(default_factory=CodeGuessing)
    new_tables: RateLimit = field(default_factory=lambda: RateLimit(NEW_TABLES_AN_HOUR, 3600))


def shared() -> Shared:
    return cast(Shared, current_app.extensions["companion"])
