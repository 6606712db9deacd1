"""Exporting and importing a game, and deleting a table."""

import json

import pytest

from tests.engine.support import as_json, record


def test_an_exported_game_imports_to_the_same_view_and_can_still_be_undone(host, table):
    table.creator.log("play 0 other Brume", "end_turn 0 cthulhu", "pass 0 2", "undo")
    download = table.visitor().open("/games/1/record.json")
    assert download.response.headers["Content-Disposition"].startswith("attachment")
    copy = host.table(download.json)
    assert (copy.view, copy.moves) == (table.view, table.moves)
    copy.phones[0].log("redo")
    assert copy.view["waiting_on"] == 2


def test_an_import_adds_a_game_and_players_of_the_same_name_keep_their_phones(table):
    north, east, south = table.phones
    table.creator.log("abandon")
    game = record() | {"players": ["East", "New", "North"], "moves": [as_json("draw 1")]}
    assert north.upload("/games", "record", json.dumps(game, indent=1).encode("utf-16")).status == 200
    assert [each.open().find(id="stage")[0].attrs["data-seat"] for each in table.phones] == ["2", "0", ""]
    assert (east.tap("undo").status, south.tap("redo").status) == (200, 403)
    assert east.open("/games/1/record.json").json["moves"] == [{"type": "abandon"}]


@pytest.mark.parametrize(
    ("moves", "game", "why"),
    [
        ([], record(), "A game is running"),
        (["abandon"], record() | {"players": ["A", "B", "C"]}, "lose your seat"),
        (["abandon"], record() | {"moves": [as_json("skip 0")] * 2}, "Move 2: It is East’s turn"),
        (["abandon"], b"name,kind", "not valid JSON"),
    ],
)
def test_an_import_that_would_lose_something_is_refused_whole(host, table, moves, game, why):
    table.creator.log(*moves)
    before = host.dump()
    assert why in table.phones[0].upload("/games", "record", game).words
    assert host.dump() == before


def test_deleting_a_table_needs_its_code_and_removes_all_of_it_and_nothing_else(host):
    other = host.table()
    other.creator.log("draw 0")
    before, table = host.dump(), host.table()
    table.phones[0].log("draw 0")
    table.phones[0].post("/notes", {"mark": '["dagon"]'})
    assert table.phones[0].post("/delete", {"code": other.code}).status == 422
    assert table.phones[0].post("/delete", {"code": table.code.lower()}).status == 200
    assert (table.phones[1].open().status, host.dump()) == (404, before)
