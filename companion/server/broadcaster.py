"""Live streams. After each change, every phone that listens gets the table's page, drawn for it."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import gevent
import msgspec
from flask import Response, request, stream_with_context
from gevent.event import Event
from gevent.lock import Semaphore

from companion.engine.refusal import Refusal
from companion.tables.service import LiveTable
from companion.views.language import current_language, speaking
from companion.web.pages import DRAWN
from companion.web.table_page import table_page
from companion.web.visitor import Visit, client_address, find_table, visit

STREAMS_PER_TABLE = 200
STREAMS_PER_STRANGER = 50
# The page calls a stream dead after two of these are missed.
HEARTBEAT_SECONDS = 3
HEARTBEAT = b"data:{}\n\n"


@dataclass(eq=False)
class Listener:
    phone: str | None
    stranger: str | None
    """The address of a listener who is not a member."""
    changed: Event = field(default_factory=Event)


class StreamBroadcaster:
    def __init__(self) -> None:
        self._listeners: dict[str, list[Listener]] = {}
        """By the table's id."""
        self._spectators_turn = Semaphore()
        self._is_closed = False

    @property
    def streams(self) -> int:
        return sum(map(len, self._listeners.values()))

    def tell(self, live: LiveTable) -> None:
        """The phone that logged the latest move knows of it, so it hears last."""
        author = live.current.entries[-1].phone if live.current and live.current.entries else None
        for listener in sorted(self._listeners.get(live.table.id, ()), key=lambda each: each.phone == author):
            listener.changed.set()

    def give_way(self) -> None:
        """The streams that were told go out before the caller goes on. Other requests may run too."""
        gevent.sleep(0)

    def tell_all(self) -> None:
        """After another process has written. Each stream looks whether its table has changed."""
        for listeners in self._listeners.values():
            for listener in listeners:
                listener.changed.set()

    def dismiss_all(self) -> None:
        self._is_closed = True
        self.tell_all()

    def listen(self, code: str) -> Response:
        here = visit(code)
        listener = Listener(here.phone, None if here.is_member else client_address())
        self._require_room(here.table.id, listener.stranger)
        events = self._events(listener, here.table.id, here.code, current_language.get())
        headers = {"X-Accel-Buffering": "no", "Connection": "close", "Vary": "Accept-Encoding"}
        if request.accept_encodings["gzip"]:
            events, headers["Content-Encoding"] = _compressed(events), "gzip"
        return Response(stream_with_context(events), mimetype="text/event-stream", headers=headers)

    def _require_room(self, table_id: str, stranger: str | None) -> None:
        """Spectators and members are counted apart, so spectators cannot crowd the players out."""
        present = [each.stranger for each in self._listeners.get(table_id, ())]
        alike = [each for each in present if (each is None) == (stranger is None)]
        if len(alike) >= STREAMS_PER_TABLE or (stranger and alike.count(stranger) >= STREAMS_PER_STRANGER):
            raise Refusal("rate_limited", "This table has too many open screens. Close some and try again.")

    def _events(self, listener: Listener, table_id: str, code: str, language: str) -> Iterator[bytes]:
        """It ends when the code no longer opens the table. A phone that reads slowly skips to the latest."""
        self._listeners.setdefault(table_id, []).append(listener)
        stamp = None
        try:
            with suppress(Refusal), speaking(language):
                while not self._is_closed:
                    listener.changed.clear()
                    here = Visit(find_table(code, listener.phone), listener.phone)
                    shown, stamp = stamp, here.live.stamp
                    yield HEARTBEAT if stamp == shown else _page_event(here)
                    del here  # Or a quiet stream would keep a game that the cache has let go.
                    if listener.changed.wait(HEARTBEAT_SECONDS) and listener.stranger:
                        with self._spectators_turn:
                            gevent.idle()  # Players come first, at this table and at others.
        finally:
            self._listeners[table_id].remove(listener)
            if not self._listeners[table_id]:
                del self._listeners[table_id]


def _page_event(here: Visit) -> bytes:
    page = table_page(here)
    return b"data:%s\n\n" % msgspec.json.encode(
        {"drawn": float(page.headers[DRAWN]), "html": page.get_data(as_text=True)}
    )


def _compressed(events: Iterator[bytes]) -> Iterator[bytes]:
    """The window of 16 kB holds the page before, so each event costs about as much as what changed."""
    gzip = zlib.compressobj(level=4, wbits=16 + 14, memLevel=4)
    for event in events:
        yield gzip.compress(event) + gzip.flush(zlib.Z_SYNC_FLUSH)
