"""The menu, and this phone's preferences."""

from flask import Blueprint, Response

from companion.web.pages import page
from companion.web.visitor import visit

blueprint = Blueprint("menu", __name__)


@blueprint.get("/t/<code>/menu")
def menu(code: str) -> Response:
    return page("menu/menu.html", visit(code))
