"""What a page asks for while its live stream brings nothing."""

from flask import Blueprint, Response

from companion.views.situation import situation
from companion.web.errors import json_reply
from companion.web.visitor import visit

blueprint = Blueprint("situation", __name__)


@blueprint.get("/t/<code>/situation")
def poll(code: str) -> Response:
    return json_reply(situation(visit(code).live))
