"""Parts that are not rendered again must be exactly those that would have come out the same."""

import re

import pytest

from companion.formats.record import move_from_json
from companion.tables.games import log_moves, table_from_record
from companion.web.board import PARTS, Board
from companion.web.language import speaking
from companion.web.screen import Screen
from tests.simulated_table import EVERY_RULE_OPTION, SimulatedTable

UNDO, REDO = {"type": "undo"}, {"type": "redo"}


def rendered_afresh(templates, live):
    macros, board = templates.get_template("partials/board.html").module, Board(live)
    parts = [getattr(macros, name)(board) for name in PARTS] + [macros.seat(seat) for seat in board.seats]
    return [str(html).replace("\n", "") for html in parts]


@pytest.mark.parametrize("seed", range(8))
def test_an_update_is_the_difference_between_two_fresh_boards(host, seed):
    simulated = SimulatedTable(seed, 3 + seed % 4, EVERY_RULE_OPTION[seed * 7 % len(EVERY_RULE_OPTION)])
    live, templates = table_from_record(host.tables, "creator", simulated.record()), host.app.jinja_env
    screen, before = Screen(templates), []
    moves = [step for n, move in enumerate(simulated) for step in ([move] if n % 5 else [move, UNDO, REDO])]
    with speaking(("en", "fr", "de")[seed % 3]):
        for version, move in enumerate([*moves, UNDO]):
            now = rendered_afresh(templates, live)
            assert screen.catch_up(live) == "".join(html for html in now if html not in before)
            before = now
            log_moves(
                host.tables,
                live.table.code,
                "creator",
                [move_from_json(move)],
                key=str(version),
                seen=version,
            )


def test_an_ordinary_turn_renders_neither_the_buttons_nor_the_other_seats(host, table, monkeypatch):
    templates, rendered = host.app.jinja_env, []
    macros, screen = templates.get_template("partials/board.html").module, Screen(templates)
    table.phones[0].log("end_turn 0")
    screen.catch_up(host.tables.get(table.code))
    for name in (*PARTS, "seat"):
        macro = getattr(macros, name)
        monkeypatch.setattr(macros, name, lambda b, macro=macro: rendered.append(html := macro(b)) or html)
    table.phones[1].log("end_turn 1")
    screen.catch_up(host.tables.get(table.code))
    ids = {re.search(r"id=(\w+)", html)[1] for html in rendered}
    assert {"hero", "last", "seat1"} <= ids
    assert not ids & {"cards", "controls", "aside", "undo", "seat0", "seat2"}
