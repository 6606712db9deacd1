"""A live update holds exactly the parts that differ."""

import pytest

from companion.formats.record import move_from_json
from companion.tables.games import log_moves
from companion.tables.imports import table_from_record
from companion.views import controls
from companion.views.board import PARTS, Board
from companion.views.language import speaking
from companion.web.board_updates import Screen
from tests.simulated_table import EVERY_RULE_OPTION, SimulatedTable

UNDO, REDO = {"type": "undo"}, {"type": "redo"}


def rendered_afresh(templates, live):
    macros, board = templates.get_template("play/parts.html").module, Board(live)
    parts = [getattr(macros, name)(board) for name in PARTS] + [macros.seat(seat) for seat in board.seats]
    buttons = templates.get_template("play/controls.html").module
    parts += [getattr(buttons, name)(controls.Controls(live)) for name in controls.PARTS]
    return [str(html).replace("\n", "") for html in parts]


@pytest.mark.parametrize("seed", range(8))
def test_an_update_is_the_difference_between_two_fresh_boards(host, seed):
    simulated = SimulatedTable(seed, 3 + seed % 4, EVERY_RULE_OPTION[seed * 7 % len(EVERY_RULE_OPTION)])
    live, templates = table_from_record(host.tables, "creator", simulated.record()), host.app.jinja_env
    screen, before = Screen(templates), []
    moves = [step for n, move in enumerate(simulated) for step in ([move] if n % 5 else [move, UNDO, REDO])]
    with host.app.test_request_context(), speaking(("en", "fr", "de")[seed % 3]):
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
