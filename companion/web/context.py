"""What the routes of one app share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, cast

from flask import Response, current_app

from companion.scan.worker import Reader
from companion.tables.service import Listener, LiveTable, Tables
from companion.web.limits import CodeGuessing, RateLimit, Uploads

NEW_TABLES_AN_HOUR = 2000


@dataclass(frozen=True)
class Hosting:
    host: str = "0.0.0.0"
    port: int = 8000
    public_url: str | None = None
    pocket: bool = False
    """The app runs inside one phone, with no other phones to serve."""
    approve_hint: Callable[[str, int], str] | None = None
    """The command with which the host grants a table's request of that number, if guests may see it."""


class Broadcaster(Listener, Protocol):
    """Tells the open screens of a table when it changes."""

    @property
    def streams(self) -> int: ...
    def listen(self, code: str) -> Response: ...
    def give_way(self) -> None: ...
    def dismiss_all(self) -> None: ...


class NoBroadcaster:
    """For an app with no other screens to tell."""

    streams = 0

    def listen(self, code: str) -> Response:
        return Response(status=204)  # Tells an EventSource not to try again.

    def tell(self, live: LiveTable) -> None:
        pass

    def tell_all(self) -> None:
        pass

    def give_way(self) -> None:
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
    reader: Reader = field(default_factory=Reader)
    uploads: Uploads = field(default_factory=Uploads)
    new_tables: RateLimit = field(default_factory=lambda: RateLimit(NEW_TABLES_AN_HOUR, 3600))


def shared() -> Shared:
    return cast(Shared, current_app.extensions["companion"])
