"""The piles of the running game."""

from flask import Blueprint, Response

from companion.views.piles import piles_values
from companion.web.pages import go_to, page
from companion.web.visitor import visit

blueprint = Blueprint("piles", __name__)


@blueprint.get("/t/<code>/piles")
def piles(code: str) -> Response:
    here = visit(code)
    return (
        page("piles/piles.html", here, **piles_values(here.live.current.game))
        if here.live.current
        else go_to(here.home)
    )
