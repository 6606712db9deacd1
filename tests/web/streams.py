"""A live stream of the app in this process, over a pair of sockets."""

import json
import socket

import gevent

from companion.server.connections import HAND_OVER


class Stream:
    """`client` is one of Flask's test clients."""

    def __init__(self, client, url):
        heirs, self._socket, self.first = [], None, None
        self.response = client.get(url, environ_overrides={HAND_OVER: heirs.append}, buffered=True)
        self.status = self.response.status_code
        if heirs:
            self._socket, self._apps_end = socket.socketpair()
            self._socket.setblocking(False)
            heirs[0](self._apps_end)
            self.first = self.read()

    def read(self):
        """The messages that are waiting, or None once the stream has ended."""
        try:
            data = self._socket.recv(1_000_000)
        except BlockingIOError:
            return []
        return [json.loads(line[5:]) for line in data.splitlines() if line] if data else None

    def close(self):
        """Hangs up, and lets the app notice."""
        if self._socket:
            self._socket.close()
            with gevent.Timeout(20):
                while self._apps_end.fileno() >= 0:
                    gevent.sleep(0.001)
