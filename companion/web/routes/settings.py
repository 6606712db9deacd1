"""Sharing, and who may do what at a table."""

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from companion.engine.refusal import Refusal
from companion.store.model import Table
from companion.tables import seating
from companion.tables.codes import plain_code
from companion.tables.service import LiveTable
from companion.web.context import shared
from companion.web.pages import go_to, page, typed_number
from companion.web.qr import table_urls
from companion.web.visitor import member_visit, visit

blueprint = Blueprint("settings", __name__)


@blueprint.get("/t/<code>/seat")
def find_a_seat(code: str) -> Response:
    return page("lobby/seat.html", visit(code))


@blueprint.get("/t/<code>/share")
def share(code: str) -> Response:
    return _page_with_qr_code("settings/share.html", code)


@blueprint.get("/t/<code>/card")
def lid_card(code: str) -> Response:
    return _page_with_qr_code("settings/lid_card.html", code)


def _page_with_qr_code(template: str, code: str) -> Response:
    here = visit(code)
    urls = table_urls(here.code)
    chosen = typed_number(request.args.get("address"), "address", default=0) % len(urls)
    return page(template, here, urls=urls, chosen=chosen)


@blueprint.get("/t/<code>/settings")
def settings(code: str) -> Response:
    here = visit(code)
    return page("settings/settings.html", here) if here.is_member else go_to(here.home)


@blueprint.post("/t/<code>/settings")
def change_settings(code: str) -> Response:
    here, form = visit(code), request.form.to_dict()

    def edit(live: LiveTable) -> Table:
        for switch in ("counts_only", "seats_closed"):
            if form.get(switch) in ("on", "off"):
                return replace(live.table, **{switch: form[switch] == "on"})
        if "remove_phone" in form:
            return seating.without_phone(live.table, form["remove_phone"])
        if "new_code" in form:
            return seating.with_new_code(live.table)
        abort(400)

    return go_to(f"/t/{shared().tables.change(here.code, here.phone, edit).table.code}/settings")


@blueprint.post("/t/<code>/delete")
def delete_table(code: str) -> Response:
    here = member_visit(code)
    if plain_code(request.form.get("code", "")) != here.code:
        raise Refusal("not_confirmed", "To delete the table, type its code exactly.")
    shared().tables.delete(here.code, here.phone)
    return go_to("/")
