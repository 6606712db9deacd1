"""The live stream of a table, as Server-Sent Events."""

from functools import partial

from flask import Blueprint, Response, request

from companion.web.audience import Listener
from companion.web.connections import HAND_OVER
from companion.web.context import shared
from companion.web.language import current_language
from companion.web.visitor import client_address, visit

blueprint = Blueprint("live", __name__)


@blueprint.get("/t/<code>/live")
def stream(code: str) -> Response:
    here, audiences = visit(code), shared().audiences
    stranger = None if here.is_member else client_address()
    listener = Listener(current_language.get(), stranger, gzip=bool(request.accept_encodings["gzip"]))
    audiences.require_room(here.live, stranger)
    if request.method == "GET" and (hand_over := request.environ.get(HAND_OVER)):
        hand_over(partial(audiences.join, here.live, listener))
    headers = {"X-Accel-Buffering": "no", "Connection": "close", "Vary": "Accept-Encoding"}
    if listener.gzip:
        headers["Content-Encoding"] = "gzip"
    return Response(iter(()), mimetype="text/event-stream", headers=headers)
