"""An event stream as a bare socket: it needs no greenlet, and writing to it never waits."""

import contextlib
import socket
import zlib
from collections.abc import Callable
from functools import cached_property

import gevent
import msgspec

from companion.server.connections import READABLE

# What a phone may leave unread before it is cut off. It then connects again, and fetches its page.
UNREAD_BYTES = 32_768
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"


class Message:
    def __init__(self, data: dict[str, str]) -> None:
        self.plain = b"data:" + msgspec.json.encode(data) + b"\n\n"

    @cached_property
    def compressed(self) -> bytes:
        """Deflate blocks that refer to nothing earlier, so the same bytes continue any gzip stream."""
        compressor = zlib.compressobj(level=1, wbits=-12, memLevel=4)
        return compressor.compress(self.plain) + compressor.flush(zlib.Z_SYNC_FLUSH)


class Stream:
    def __init__(self, connection: socket.socket, gzip: bool, on_end: Callable[["Stream"], None]) -> None:
        self._connection, self._gzip, self._on_end = connection, gzip, on_end
        self._preamble = _GZIP_HEADER if gzip else b""
        connection.setblocking(False)
        # A phone sends nothing after its request, so a readable socket means that it has gone.
        self._hang_up = gevent.get_hub().loop.io(connection.fileno(), READABLE)
        self._hang_up.start(self.end)
        with contextlib.suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, UNREAD_BYTES)

    def send(self, message: Message) -> None:
        data, self._preamble = self._preamble + (message.compressed if self._gzip else message.plain), b""
        try:
            sent = self._connection.send(data)
        except OSError:
            sent = 0
        if sent < len(data):
            self.end()

    def end(self) -> None:
        if self._connection.fileno() >= 0:
            self._hang_up.stop()
            self._hang_up.close()
            self._connection.close()
            self._on_end(self)
