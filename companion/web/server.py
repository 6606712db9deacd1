"""gevent's server, set up for many idle streams and quick small replies."""

import contextlib
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

import gevent
from flask import Flask
from gevent.event import Event
from gevent.pywsgi import WSGIHandler, WSGIServer

from companion.engine.refusal import Refusal
from companion.web.context import Shared
from companion.web.live import HAND_OVER

# A peer that neither reads nor finishes its request is dropped after this long.
STALLED_SECONDS = 75
OUTSIDE_CHANGES_SECONDS = 0.25
LAST_REQUESTS_SECONDS = 5


class _Handler(WSGIHandler):  # type: ignore[misc]
    _heir: Callable[[socket.socket], None] | None = None

    def handle(self) -> None:
        with contextlib.suppress(OSError):
            # Without this, a reply waits about 40 ms for the acknowledgement of its own headers.
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.socket.settimeout(STALLED_SECONDS)
            super().handle()

    def handle_one_response(self) -> None:
        self.server.unanswered += 1
        try:
            super().handle_one_response()
        finally:
            self.server.unanswered -= 1

    def get_environ(self) -> dict[str, Any]:
        self._heir = None
        return {**super().get_environ(), HAND_OVER: self._hand_over}

    def _hand_over(self, heir: Callable[[socket.socket], None]) -> None:
        self._heir = heir

    def process_result(self) -> None:
        if self._heir is None or self.code != 200:
            super().process_result()
            return
        # Closing the socket ends the body. Nothing here waits, so no move slips in before the heir listens.
        fields = b"".join(b"%s: %s\r\n" % field for field in self.response_headers)
        self.socket.settimeout(0)
        self.socket.sendall(b"HTTP/1.1 200 OK\r\n" + fields + b"\r\n")
        heir, self._heir = self._heir, None
        heir(socket.socket(fileno=self.socket.detach()))

    def handle_error(self, kind: type[BaseException], *details: Any) -> None:
        if issubclass(kind, OSError | gevent.GreenletExit):
            self.close_connection = True
        else:
            super().handle_error(kind, *details)

    def log_error(self, *message: Any) -> None:
        """Bad request lines can hold a table's code, or terminal escapes. They get their 400 in silence."""

    def log_request(self) -> None:
        """No access log: addresses hold table codes."""


class _Server(WSGIServer):  # type: ignore[misc]
    handler_class = _Handler
    unanswered = 0


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener: socket.socket = WSGIServer.get_listener((host, port), backlog=1024, family=family)
    return listener


def allow_many_streams() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (max(soft, 10_240 if hard < 0 else min(hard, 65_536)), hard)
            )


def serve(app: Flask, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Runs until interrupted or terminated, then ends the streams and finishes the open requests."""
    shared: Shared = app.extensions["companion"]
    server, stopping = _Server(listener, app, log=None), Event()
    allow_many_streams()
    for number in (signal.SIGINT, signal.SIGTERM):
        gevent.signal_handler(number, stopping.set)
    server.start()
    on_ready()
    while not stopping.wait(OUTSIDE_CHANGES_SECONDS):
        with contextlib.suppress(Refusal):
            shared.tables.notice_outside_changes()
    server.close()
    shared.audiences.dismiss_all()
    with gevent.Timeout(LAST_REQUESTS_SECONDS, False):
        while server.unanswered:
            gevent.sleep(0.01)
