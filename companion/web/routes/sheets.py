"""The sheets that slide over the table."""

from flask import Blueprint, Response, abort, request

from companion.views.sheets import SHEETS
from companion.views.sheets.counts import counts_values
from companion.views.sheets.question import Asked
from companion.web.pages import go_to, sheet_html
from companion.web.table_page import over_the_table
from companion.web.visitor import visit

blueprint = Blueprint("sheets", __name__)


@blueprint.get("/t/<code>/do/<name>")
def sheet(code: str, name: str) -> Response:
    here = visit(code)
    if name not in SHEETS and name != "counts":
        abort(404)
    if here.live.current is None:
        return go_to(here.home)
    if name != "seat":
        here.live.require_member(here.phone)
    asked, stamp = Asked(here.live, request.args, here.seat_number), here.live.current.stamp
    if name == "counts":
        html = sheet_html("sheets/counts", here, stamp=stamp, **counts_values(asked.state))
    else:
        html = sheet_html("sheets/question", here, stamp=stamp, question=SHEETS[name](asked))
    return over_the_table(here, html)
