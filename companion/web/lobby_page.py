"""The page of a table between games."""

from typing import Any

from flask import Response

from companion.engine.refusal import Refusal
from companion.engine.setup import MAX_PLAYERS, MIN_PLAYERS, deal
from companion.views.language import sentence
from companion.web.pages import page
from companion.web.qr import table_urls
from companion.web.visitor import Visit


def lobby_page(here: Visit, **values: Any) -> Response:
    table = here.table
    try:
        dealt, problem = deal(table.deck, table.rules, len(table.seats)), None
    except Refusal as refusal:
        dealt, problem = None, sentence(refusal)
    full = len(table.seats) >= MAX_PLAYERS
    values["seat_choices"] = [(seat.id, seat.name) for seat in table.seats]
    return page(
        "lobby/lobby.html",
        here,
        dealt=dealt,
        problem=problem,
        full=full,
        too_few=len(table.seats) < MIN_PLAYERS,
        address=table_urls(here.code)[0],
        **values,
    )
