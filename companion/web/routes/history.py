"""Finished games: standings, recaps, stepping through, export and import."""

import json
from datetime import date

from flask import Blueprint, Response, render_template, request, url_for
from markupsafe import Markup

from companion.formats.json_text import parse_json
from companion.formats.record import record_to_json
from companion.tables import games, imports, standings
from companion.views.language import listed
from companion.views.piles import pile_summary
from companion.views.recap import recap_values
from companion.views.results import history_values, results_csv
from companion.views.sentences import told
from companion.web.context import shared
from companion.web.pages import as_notice, download, go_to, page, typed_number, uploaded_record
from companion.web.visitor import member_visit, visit

blueprint = Blueprint("history", __name__)


@blueprint.get("/t/<code>/games")
def history(code: str) -> Response:
    here = visit(code)
    headings = shared().tables.store.headings(here.table)
    values = history_values(here.table, headings, request.args.get("season", type=int))
    return page("history/history.html", here, fresh=standings.season_is_fresh(here.table, headings), **values)


@blueprint.post("/t/<code>/games/<int:number>/counted")
def count_game(code: str, number: int) -> Response:
    here, counted = visit(code), request.form["counted"] == "yes"
    live = shared().tables.change(
        here.code, here.phone, lambda live: standings.with_game_counted(live, number, counted=counted)
    )
    season = standings.season_of(live.table, number)
    return go_to(
        url_for("history.history", season=None if season > len(live.table.season_starts) else season)
    )


@blueprint.post("/t/<code>/seasons")
def change_season(code: str) -> Response:
    here, tables = visit(code), shared().tables
    edit = standings.with_new_season if request.form["season"] == "new" else standings.without_fresh_season
    tables.change(here.code, here.phone, lambda live: edit(live, tables.store.headings(live.table)))
    return go_to(url_for("history.history"))


@blueprint.get("/t/<code>/results.csv")
def export_results(code: str) -> Response:
    table = visit(code).table
    return download(results_csv(table, shared().tables.store.headings(table)), "results.csv", "text/csv")


@blueprint.post("/t/<code>/games")
def import_game(code: str) -> Response:
    here, form = member_visit(code), request.form
    # A question carries the record along, so that its answer needs no second choice of file.
    record = parse_json(form["asked_about"].encode()) if "asked_about" in form else uploaded_record()
    again, unseat, keep_seats = "again" in form, form.get("unseat", "").split(), "keep_seats" in form
    try:
        imports.import_game(
            shared().tables, here.code, here.phone, record, again=again, unseat=unseat, keep_seats=keep_seats
        )
    except imports.KnownGame as known:
        return _ask("known_game", record, known=known.number, can_add=not here.live.playing)
    except imports.WouldUnseat as question:
        names = listed([seat.name for seat in question.seats])
        return _ask("would_unseat", record, known=None, question=question, names=names, again=again)
    return go_to(url_for("history.history") if keep_seats else here.home)


def _ask(code: str, record: object, **values: object) -> Response:
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    return as_notice(
        Markup(render_template("history/import_question.html", record=text, **values)), 409, code
    )


@blueprint.get("/t/<code>/games/<int:number>")
def recap(code: str, number: int) -> Response:
    here = visit(code)
    stored = games.numbered_game(shared().tables, here.live, number)
    is_latest = number == here.live.require_game().heading.number
    if "follow" in request.args and here.live.playing and not is_latest:
        return go_to(here.home)
    values = recap_values(stored.game, with_odds=not here.table.counts_only)
    if is_latest:  # The page fetches this address at every change, and so is led on to the next game.
        values["url"] = url_for("history.recap", number=number, follow="yes")
    values["offers_rematch"] = is_latest and here.is_member and not here.live.playing
    day = date.fromtimestamp(stored.heading.started)
    return page("history/recap.html", here, number=number, day=day, **values)


@blueprint.get("/t/<code>/games/<int:number>/steps")
def step_through(code: str, number: int) -> Response:
    here = visit(code)
    stored = games.numbered_game(shared().tables, here.live, number)
    steps = stored.game.steps()
    step = steps[min(typed_number(request.args.get("step"), "step", default=0), len(steps) - 1)]
    values = pile_summary(step.state) | {"state": step.state, "line": step.number, "words": told(step)}
    return page("history/steps.html", here, number=number, last=len(steps) - 1, **values)


@blueprint.get("/t/<code>/games/<int:number>/record.json")
def export_game(code: str, number: int) -> Response:
    stored = games.numbered_game(shared().tables, visit(code).live, number)
    record = record_to_json(stored.game.opening, (entry.move for entry in stored.entries))
    return download(
        json.dumps(record, ensure_ascii=False).encode(), f"game-{number}.json", "application/json"
    )
