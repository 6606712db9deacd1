"""The table's own page, and the taps that come from it."""

from flask import Blueprint, Response, request

from companion.engine.moves import Move
from companion.engine.refusal import Refusal
from companion.tables.codes import hashed
from companion.tables.games import MAX_KEY, log_moves
from companion.views.recovery_options import recovery_options
from companion.web.context import shared
from companion.web.errors import json_reply, status_of
from companion.web.move_form import moves_from_form
from companion.web.pages import as_notice, go_to, htmx, notice_html
from companion.web.table_page import table_page
from companion.web.visitor import member_visit, phone_or_new, visit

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
    here, form = member_visit(code), request.form
    seen = form.get("stamp", "")
    # Without the script there is no key, but one screen can only lead to one move anyway.
    key = form.get("key", "")[:MAX_KEY] or hashed(repr((here.phone, list(form.items()))))
    stored = here.live.require_game()
    moves: list[Move] = []
    try:
        if key not in stored.keys:
            moves = moves_from_form(form, stored.game, here.seat_number)
            log_moves(shared().tables, here.code, here.phone, moves, key=key, seen=seen)
    except Refusal as refusal:
        stored = shared().tables.get(here.code).require_game()
        message, buttons, recount = recovery_options(stored, moves, refusal, seen)
        html = notice_html(message, buttons=buttons, recount=recount, home=here.home, stamp=stored.stamp)
        return as_notice(html, status_of(refusal), back=here.home)
    return json_reply({"stamp": here.live.stamp}) if htmx else go_to(here.home)
