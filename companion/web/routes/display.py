"""The table on a television."""

from flask import Blueprint, Response

from companion.views.board import Board
from companion.views.display import display_values
from companion.web.pages import page
from companion.web.qr import table_urls
from companion.web.visitor import visit

blueprint = Blueprint("display", __name__)


@blueprint.get("/t/<code>/display")
def display(code: str) -> Response:
    here = visit(code)
    address = table_urls(here.code)[0]
    if not here.live.current:
        return page("display/waiting.html", here, address=address)
    return page(
        "display/game.html", here, address=address, board=Board(here.live), **display_values(here.live)
    )
