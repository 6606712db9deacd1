"""The live stream of a table, as Server-Sent Events."""

from collections.abc import Iterator
from socket import socket

import gevent
from flask import Blueprint, Response, request

from companion.tables.service import LiveTable
from companion.web.audience import Audiences, Listener
from companion.web.context import shared
from companion.web.language import current_language
from companion.web.visitor import client_address, visit

blueprint = Blueprint("live", __name__)

# static/live.js calls a stream dead after two of these are missed.
HEARTBEAT_SECONDS = 3
HEARTBEAT = b"data:{}\n\n"
SOCKET_KEY = "companion.socket"
_READABLE = 1


@blueprint.get("/t/<code>/live")
def stream(code: str) -> Response:
    here, app = visit(code), shared()
    listener = Listener(current_language.get(), None if here.is_member else client_address())
    app.audiences.require_room(here.live, listener.stranger)
    messages = _messages(app.audiences, here.live, listener, request.environ.get(SOCKET_KEY))
    return Response(messages, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})


def _messages(
    audiences: Audiences, live: LiveTable, listener: Listener, client: socket | None
) -> Iterator[bytes]:
    # A phone sends nothing after its request, so a readable socket means that it has gone.
    watcher = gevent.get_hub().loop.io(client.fileno(), _READABLE) if client else None
    table_id = live.table.id

    def on_hang_up() -> None:
        if watcher:
            watcher.stop()
        listener.end()

    try:
        if watcher:
            watcher.start(on_hang_up)
        audiences.join(live, listener)
        del live  # An open stream must not keep an old game in memory.
        while not listener.ended:
            listener.woken.clear()
            waiting = b"".join(listener.backlog)
            listener.backlog.clear()
            yield waiting or HEARTBEAT
            listener.woken.wait(HEARTBEAT_SECONDS)
    finally:
        audiences.leave(table_id, listener)
        if watcher:
            watcher.close()
