"""`companion`, with plain streaming responses on gevent's documented interface. It is here to be measured."""

import socket

from flask import request
from gevent.pywsgi import WSGIServer
from gevent.queue import SimpleQueue

from companion import cli
from companion.server import broadcaster, serving, streams
from companion.server.connections import HAND_OVER


class QueuedStream:
    def __init__(self, queue, gzip, on_end):
        self._queue, self._gzip, self._on_end = queue, gzip, on_end
        queue.put(streams._GZIP_HEADER if gzip else b"")

    def send(self, message):
        self._queue.put(message.compressed if self._gzip else message.plain)

    def end(self):
        self._queue.put(StopIteration)
        self._on_end(self)


class PlainBroadcaster(broadcaster.StreamBroadcaster):
    def listen(self, here):
        queue = SimpleQueue()
        request.environ[HAND_OVER] = lambda join: join(queue)
        response = super().listen(here)
        response.response = queue
        return response


class PlainServer(WSGIServer):
    unanswered = 0

    def handle(self, connection, address):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        super().handle(connection, address)


if __name__ == "__main__":
    broadcaster.Stream, serving.StreamBroadcaster = QueuedStream, PlainBroadcaster
    serving.Server = PlainServer
    cli.main()
