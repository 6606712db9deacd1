"""Between games: seats, rules, the dealing steps and the start."""

from itertools import count

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from companion.formats.json_text import as_choice
from companion.store.model import Table
from companion.tables import seating
from companion.tables.games import start_game, take_back_start
from companion.tables.presets import rule_sheets
from companion.tables.service import LiveTable
from companion.views.language import _
from companion.web.context import shared
from companion.web.lobby_page import lobby_page
from companion.web.pages import go_to, typed_number
from companion.web.qr import qr_svg, table_urls
from companion.web.visitor import Visit, member_visit, phone_or_new, visit

blueprint = Blueprint("lobby", __name__)


def _back_to_lobby(here: Visit) -> Response:
    return go_to(f"{here.home}/lobby" if here.live.current else here.home)


@blueprint.get("/t/<code>/lobby")
def lobby(code: str) -> Response:
    here = visit(code)
    return go_to(here.home) if here.live.playing or not here.live.current else lobby_page(here)


@blueprint.get("/t/<code>/qr.svg")
def qr_code(code: str) -> Response:
    urls = table_urls(visit(code).code)
    choice = typed_number(request.args.get("address"), "address", default=0)
    return Response(qr_svg(urls[choice % len(urls)]), mimetype="image/svg+xml")


@blueprint.post("/t/<code>/sit")
def sit(code: str) -> Response:
    here, form = visit(code), request.form
    seating.sit(
        shared().tables, here.code, phone_or_new(), seat_id=form.get("seat", ""), name=form.get("name", "")
    )
    return go_to(here.home) if here.live.playing else _back_to_lobby(here)


@blueprint.post("/t/<code>/claims")
def answer_claim(code: str) -> Response:
    here, form = member_visit(code), request.form
    number = typed_number(form.get("approve") or form.get("refuse"), "claim")
    seating.answer_claim(shared().tables, here.code, number, approved="approve" in form, phone=here.phone)
    return go_to(here.home)


@blueprint.post("/t/<code>/seats")
def change_seats(code: str) -> Response:
    here, form = visit(code), request.form.to_dict()

    def edit(live: LiveTable) -> Table:
        if "up" in form:
            return seating.with_seat_moved_up(live, form["up"])
        if "drop" in form:
            return seating.without_seat(live, form["drop"])
        return seating.with_new_seat(live, form.get("name", ""))

    shared().tables.change(here.code, here.phone, edit)
    return _back_to_lobby(here)


@blueprint.post("/t/<code>/rules")
def choose_rules(code: str) -> Response:
    """Each choice is its own post, so two people who set up at once undo nothing of each other's."""
    here, form = visit(code), request.form.to_dict()

    def edit(live: LiveTable) -> Table:
        table, rules = live.table, live.table.rules
        if "first" in form:
            return replace(table, first=seating.find_seat(table, form["first"]).id if form["first"] else None)
        if "sheet" in form:
            sheet = rule_sheets()[as_choice(form["sheet"], "sheet", rule_sheets())]
            rules = replace(rules, elder_sign=sheet.elder_sign, keep_last_card=sheet.keep_last_card)
        elif "variant" in form:
            rules = replace(rules, variant=as_choice(form["variant"], "variant", ("red", "green")))
        elif "logging" in form:
            rules = replace(rules, logging=as_choice(form["logging"], "logging", ("all", "draws")))
        elif "ending" in form:
            rules = replace(
                rules, ending=as_choice(form["ending"], "ending", ("first_loser", "last_survivor"))
            )
        else:
            abort(400)
        return replace(table, rules=rules)

    shared().tables.change(here.code, here.phone, edit)
    return _back_to_lobby(here)


@blueprint.post("/t/<code>/start")
def start(code: str) -> Response:
    here = visit(code)
    if "fill" in request.form:
        names = (_("Player {number}", number=number) for number in count(1))
        shared().tables.change(here.code, here.phone, lambda live: seating.with_enough_seats(live, names))
    start_game(shared().tables, here.code, here.phone)
    return go_to(here.home)


@blueprint.post("/t/<code>/take-back-start")
def undo_start(code: str) -> Response:
    here = visit(code)
    take_back_start(shared().tables, here.code, here.phone, request.form.get("stamp", ""))
    return go_to(here.home)
