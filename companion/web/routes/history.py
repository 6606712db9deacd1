"""Finished games: standings, recaps, stepping through, export and import."""

import json
from datetime import date

from flask import Blueprint, Response, request

from companion.formats.record import record_to_json
from companion.tables import games, imports
from companion.tables.recap import recap_of, standings
from companion.views.log import log_line
from companion.views.piles import piles_values
from companion.views.sentences import ending_in_words
from companion.web.context import shared
from companion.web.pages import download, go_to, page, typed_number, uploaded_record
from companion.web.visitor import member_visit, visit

blueprint = Blueprint("history", __name__)


@blueprint.get("/t/<code>/games")
def history(code: str) -> Response:
    here = visit(code)
    headings = shared().tables.store.headings(here.table)
    newest_first = [(heading, date.fromtimestamp(heading.started)) for heading in reversed(headings)]
    return page("history/history.html", here, games=newest_first, standings=standings(headings))


@blueprint.post("/t/<code>/games")
def import_game(code: str) -> Response:
    here = member_visit(code)
    imports.import_game(shared().tables, here.code, here.phone, uploaded_record())
    return go_to(here.home)


@blueprint.get("/t/<code>/games/<int:number>")
def recap(code: str, number: int) -> Response:
    here = visit(code)
    game = games.numbered_game(shared().tables, here.live, number).game
    ending = ending_in_words(game.state) if game.state.outcome else None
    return page(
        "history/recap.html",
        here,
        number=number,
        names=game.setup.players,
        ending=ending,
        recap=recap_of(game),
    )


@blueprint.get("/t/<code>/games/<int:number>/steps")
def step_through(code: str, number: int) -> Response:
    here = visit(code)
    stored = games.numbered_game(shared().tables, here.live, number)
    steps = stored.game.steps()
    step = steps[min(typed_number(request.args.get("step"), "step", default=0), len(steps) - 1)]
    values = piles_values(stored.game, step)
    return page(
        "history/steps.html", here, number=number, line=log_line(stored, step), last=len(steps) - 1, **values
    )


@blueprint.get("/t/<code>/games/<int:number>/record.json")
def export_game(code: str, number: int) -> Response:
    stored = games.numbered_game(shared().tables, visit(code).live, number)
    record = record_to_json(stored.game.opening, (entry.move for entry in stored.entries))
    return download(
        json.dumps(record, ensure_ascii=False).encode(), f"game-{number}.json", "application/json"
    )
