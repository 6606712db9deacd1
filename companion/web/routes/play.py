"""The table's own page, and the taps that come from it."""

import re
from typing import Literal

from flask import Blueprint, Response, request

from companion.tables import loggers
from companion.tables.box import name_card
from companion.tables.taps import log_taps
from companion.views.sheets.questions import question
from companion.views.sheets.sheet import Asked, Sheet
from companion.web.context import shared
from companion.web.move_form import taps_in
from companion.web.pages import go_to, htmx, sheet_html
from companion.web.table_page import over_the_table, table_page
from companion.web.visitor import Visit, member_visit, phone_or_new, visit

blueprint = Blueprint("play", __name__)


@blueprint.get("/t/<code>", strict_slashes=False)
def table(code: str) -> Response:
    here = visit(code)
    phone_or_new()  # Before the first post, or a double tap on a seat would come from two new phones.
    return table_page(here)


@blueprint.get("/t/<code>/moves")
def back_to_table(code: str) -> Response:
    return go_to(visit(code).home)


@blueprint.post("/t/<code>/moves")
def log_tap(code: str) -> Response:
    here = member_visit(code)
    taps = taps_in(request.form, here.phone, _typed_card(here))
    unlogged = log_taps(shared().tables, here.code, here.phone, taps)
    if not unlogged:
        shared().broadcaster.give_way()
    here = visit(code)
    reply = question(Asked(here.live, here.phone, {}), unlogged) if unlogged else ""
    if unlogged and isinstance(reply, Sheet):
        html = sheet_html("sheets/question", here, question=reply, is_sure=True, back=_way_back(here))
        response = over_the_table(here, html)
        response.status_code = 409 if unlogged.came_first else 422
        response.headers["X-Refusal"] = unlogged.refusal.code if unlogged.refusal else unlogged.reason
        return response
    # An Event or a Cthulhu is dealt with on the table's own page.
    is_plain_turn = not (reply or here.live.require_game().game.state.interrupts)
    if back := is_plain_turn and _way_back(here):
        return go_to(back)
    return table_page(here, said=str(reply)) if htmx or reply else go_to(here.home)


def _typed_card(here: Visit) -> str | None:
    """Naming a card changes the box, whatever becomes of the tap."""
    form, tables = request.form, shared().tables
    if not (name := " ".join(form.get("label", "").split())):
        return None
    with tables.changing(here.code) as live:
        kind: Literal["event", "action"] = "event" if form.get("kind") == "event" else "action"
        return name_card(tables, live, here.phone, name, kind, "star" in form, form.getlist("agreed")).id


@blueprint.post("/t/<code>/logger")
def set_logger(code: str) -> Response:
    here, form = member_visit(code), request.values
    change = loggers.without_logger if form.get("logs") == "no" else loggers.with_logger
    seat_ids = [seat.id for seat in here.table.seats if form.get("seat") in (seat.id, "all")]
    shared().tables.change(here.code, here.phone, lambda live: change(live.table, seat_ids, here.phone))
    return go_to(_way_back(here) or here.home)


def _way_back(here: Visit) -> str | None:
    """The page of this table that the form asks to return to."""
    back = request.form.get("back", "")
    return back if re.fullmatch(re.escape(here.home) + r"[\w/?&=-]*", back, re.ASCII) else None
