"""gevent's HTTP server, changed so that only a request under way holds a greenlet.

Most connections are streams, or wait for a phone's next tap. As bare sockets they cost next to nothing.
"""

import contextlib
import socket
from collections.abc import Callable
from typing import Any

import gevent
import gevent.socket
from gevent.pywsgi import WSGIHandler, WSGIServer

# A request's environ has a function under this key. What is passed to it gets the socket after the headers.
HAND_OVER = "companion.hand_over"
# A peer that neither reads nor sends is dropped after this long.
STALLED_SECONDS = 75
READABLE = 1


class _Handler(WSGIHandler):  # type: ignore[misc]
    def handle(self) -> None:
        with contextlib.suppress(OSError):
            # Without this, a reply waits about 40 ms for the acknowledgement of its own headers.
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            super().handle()

    def handle_one_request(self) -> object:
        self.socket.settimeout(STALLED_SECONDS)
        outcome = super().handle_one_request()
        if outcome is True:  # The connection stays open.
            self.socket.settimeout(0)
            if not self.rfile.peek(1):
                self.server.set_aside(self._bare_socket(), self.client_address)
                return None
        return outcome

    def handle_one_response(self) -> None:
        self.server.unanswered += 1
        try:
            super().handle_one_response()
        finally:
            self.server.unanswered -= 1

    def get_environ(self) -> dict[str, Any]:
        self._heirs: list[Callable[[socket.socket], None]] = []
        return {**super().get_environ(), HAND_OVER: self._heirs.append}

    def process_result(self) -> None:
        if not self._heirs or self.code != 200:
            super().process_result()
            return
        # Closing the socket ends the body. Nothing here waits, so no move slips in before the heir listens.
        fields = b"".join(b"%s: %s\r\n" % field for field in self.response_headers)
        self.socket.settimeout(0)
        self.socket.sendall(b"HTTP/1.1 200 OK\r\n" + fields + b"\r\n")
        self._heirs.pop()(self._bare_socket())

    def _bare_socket(self) -> socket.socket:
        return socket.socket(fileno=self.socket.detach())

    def handle_error(self, kind: type[BaseException], *details: Any) -> None:
        if issubclass(kind, OSError | gevent.GreenletExit):
            self.close_connection = True
        else:
            super().handle_error(kind, *details)

    def log_error(self, *message: Any) -> None:
        """Bad request lines can hold a table's code, or terminal escapes. They get their 400 in silence."""

    def log_request(self) -> None:
        """No access log: addresses hold table codes."""


class Server(WSGIServer):  # type: ignore[misc]
    handler_class = _Handler
    unanswered = 0

    def set_aside(self, connection: socket.socket, address: object) -> None:
        """When it speaks again, it is handled like a new connection."""
        readable, stalled = self.loop.io(connection.fileno(), READABLE), self.loop.timer(STALLED_SECONDS)

        def wake(spoke: bool) -> None:
            for watcher in (readable, stalled):
                watcher.stop()
                watcher.close()
            if spoke and not self.closed:
                self.do_handle(gevent.socket.socket(fileno=connection.detach()), address)
            else:
                connection.close()

        readable.start(wake, True)
        stalled.start(wake, False)
