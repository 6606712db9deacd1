"""The front page: open a table, or find one."""

from flask import Blueprint, Response, request, url_for

from companion.engine.setup import Rules
from companion.languages import LANGUAGES
from companion.tables.codes import plain_code
from companion.tables.imports import table_from_record
from companion.tables.presets import is_practice, opening_rules, practice_deck
from companion.views.language import current_language
from companion.web.box_form import typed_box
from companion.web.context import shared
from companion.web.pages import go_to, page, uploaded_record
from companion.web.visitor import count_new_table, own_tables, phone_or_new, set_cookie, visit

blueprint = Blueprint("front", __name__)


@blueprint.get("/")
def front() -> Response:
    phone_or_new()  # Before the first post, or a double tap would come from two new phones.
    return page("front/front.html", own_tables=own_tables(), deleted="deleted" in request.args)


@blueprint.get("/new")
def count_the_box() -> Response:
    phone_or_new()
    latest = next((table for table in own_tables() if not is_practice(table.deck)), None)
    return page("front/count_box.html", counted_before=latest, counts={}, cthulhus=Rules().cthulhus)


@blueprint.post("/new")
def open_table() -> Response:
    if "practice" in request.form:
        deck = practice_deck()
    elif "deck_of" in request.form:
        deck = visit(plain_code(request.form["deck_of"])).table.deck
    else:
        deck = typed_box()
    count_new_table()
    rules = opening_rules(current_language.get())
    with shared().tables.creating(phone_or_new(), deck, rules) as live:
        pass
    return go_to(url_for("play.table", code=live.table.code))


@blueprint.post("/import")
def open_table_from_record() -> Response:
    count_new_table()
    live = table_from_record(shared().tables, phone_or_new(), uploaded_record())
    return go_to(url_for("play.table", code=live.table.code))


@blueprint.get("/join")
def join() -> Response:
    return go_to(visit(request.args.get("code", "")).home)


@blueprint.post("/language")
def choose_language() -> Response:
    code = plain_code(request.form.get("table", ""))[:20]
    response = go_to(url_for("play.table", code=code) if code else url_for("front.front"))
    language = request.form.get("language", "")
    return set_cookie(response, "language", language) if language in LANGUAGES else response
