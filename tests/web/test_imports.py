"""Opening a saved game at a table that has players and games of its own."""

import json

import pytest

from tests.engine.support import as_json, record

LOSS = [as_json("end_turn 0 cthulhu"), as_json("lose 0")]
OTHERS = record() | {"players": ["East", "New", "north"]}


def answers(page):
    return [each.attrs["name"] for each in page.find("button") if "name" in each.attrs]


def answer(phone, page, name):
    return phone.press(page, page.find("button", name=name)[0].words)


def names(table):
    return [seat.name for seat in table.stored.seats]


def games(table):
    return len(table.host.tables.store.headings(table.stored))


@pytest.fixture
def table(table):
    table.creator.log("play 0 other Brume", "end_turn 0", "abandon")
    return table


def test_with_the_same_players_nothing_is_asked_and_they_keep_their_phones(table):
    game = record() | {"players": ["East", "south", "New", "North"], "moves": [as_json("draw 1")]}
    assert table.phones[0].upload("/games", "record", json.dumps(game).encode("utf-16")).status == 200
    assert [each.open().find(id="stage")[0].attrs["data-seat"] for each in table.phones] == ["3", "0", "1"]
    assert table.phones[1].tap("undo").status == 200


def test_it_asks_before_unseating_and_tells_whoever_loses_a_seat(host, table):
    before, south = host.dump(), table.stored.seats[2]
    question = table.creator.upload("/games", "record", OTHERS)
    assert (question.status, answers(question), host.dump()) == (409, ["unseat"], before)
    assert "South" in question.words
    assert answer(table.creator, question, "unseat").status == 200
    assert names(table) == ["East", "New", "North"]
    assert [(news.phone, news.happened) for news in table.stored.news] == [(south.phone, "seat_removed")]
    assert table.phones[2].tap("draw 0").status == 403


def test_it_asks_again_if_someone_has_sat_down_since(table):
    question = table.creator.upload("/games", "record", OTHERS)
    table.visitor().sit("West")
    again = answer(table.creator, question, "unseat")
    assert (again.status, "West" in again.words, games(table)) == (409, True, 1)


def test_a_finished_game_can_join_the_history_with_the_seats_kept(table):
    seats, guest = table.stored.seats, table.phones[0]
    question = guest.upload("/games", "record", OTHERS | {"moves": LOSS})
    assert answers(question) == ["keep_seats"]
    assert "New" in answer(guest, question, "keep_seats").find(id="standings")[0].words
    assert (table.stored.seats, games(table)) == (seats, 2)
    assert [phone.open().status for phone in table.phones] == [200] * 3


def test_a_guest_cannot_unseat_a_phone(table):
    for game, status in ((OTHERS, 403), (OTHERS | {"moves": LOSS}, 409)):
        assert (
            table.phones[0].upload("/games", "record", game, unseat=table.seat_id("South")).status == status
        )
    assert (names(table), games(table)) == (["North", "East", "South"], 1)


@pytest.mark.parametrize("exported_after", [1, 3])
def test_it_knows_a_game_that_it_has_even_from_an_early_export(host, table, exported_after):
    export = table.creator.open("/games/1/record.json").json
    export["moves"] = export["moves"][:exported_after]
    assert table.creator.upload("/games", "record", record() | {"moves": LOSS}).status == 200
    host.restart()
    question = table.creator.upload("/games", "record", export)
    assert question.find(id="known-game")[0].attrs["href"] == f"{table.home}/games/1"
    assert (question.status, games(table)) == (409, 2)
    assert (answer(table.creator, question, "again").status, games(table)) == (200, 3)


def test_the_same_moves_after_another_deal_are_another_game(table):
    export = table.creator.open("/games/1/record.json").json
    export["rules"]["cthulhus"] = 3
    assert (table.creator.upload("/games", "record", export).status, games(table)) == (200, 2)


@pytest.mark.parametrize(
    ("moves", "game"),
    [(["undo"], record()), ([], record() | {"moves": [as_json("skip 0")] * 2}), ([], b"name,kind")],
    ids=["a game is running", "a move is refused", "no record"],
)
def test_an_import_that_cannot_be_made_is_refused_whole(host, table, moves, game):
    table.creator.log(*moves)
    before = host.dump()
    assert (table.creator.upload("/games", "record", game).status, host.dump()) == (422, before)


def test_a_table_opened_from_a_record_has_the_cards_that_were_named_in_play(host):
    fog = {"id": "fog", "kind": "action", "name": "Fog", "copies": 2}
    table = host.table(record() | {"moves": [{"type": "define", "entry": fog}]})
    assert table.stored.deck.by_id["fog"].copies == 2
