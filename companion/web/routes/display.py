"""The table on a television."""

from flask import Blueprint, Response

from companion.views.board import Board
from companion.views.piles import pile_rows
from companion.web.pages import page
from companion.web.qr import table_urls
from companion.web.visitor import visit

blueprint = Blueprint("display", __name__)


@blueprint.get("/t/<code>/display")
def display(code: str) -> Response:
    here = visit(code)
    values = {}
    if here.live.current:
        board, game = Board(here.live), here.live.current.game
        values = {"board": board, "rows": pile_rows(game, board.view, game.head)}
    return page("display/display.html", here, address=table_urls(here.code)[0], **values)
