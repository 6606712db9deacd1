"""Taps that collide, repeat or come from an old screen."""

import pytest

from tests.engine.support import as_json, repair


def offers(reply):
    return reply.find("button", name="move")


def test_a_form_without_the_script_logs_its_move_and_the_log_says_who_did(table):
    north, east, _ = table.phones
    north.press(north.open(), "Dagon")
    assert "North played Dagon.logged by North" in east.open("/log").words


def test_two_different_moves_from_one_screen_both_stand(table):
    north, east, _ = table.phones
    seen = north.stamp
    assert [north.tap("play 0 dagon", seen).status, east.tap("play 1 other", seen).status] == [200, 200]
    assert table.moves == [as_json("play 0 dagon"), as_json("play 1 other")]


def test_a_move_that_the_other_made_illegal_is_named_and_not_logged(table):
    north, east, _ = table.phones
    north.log("draw 1 cthulhu")
    seen = north.stamp
    east.log("abandon")
    reply = north.tap("counter 1", seen)
    assert reply.refusal == "stale"
    assert "East used a Counterspell" in reply.words
    assert not offers(reply)


@pytest.mark.parametrize("draw", ["end_turn 0", "draw 1", "end_turn 0 cthulhu", "catch_up 1", "catch_up 0"])
def test_the_same_draw_from_player_and_scorekeeper_counts_once(table, draw):
    seen = table.creator.stamp
    table.phones[0].log(draw)
    reply = table.creator.tap(draw, seen)
    assert "counts once" in reply.json["note"]
    assert table.moves == [as_json(draw)]


def test_a_closing_draw_repeated_from_a_current_screen_counts_once(table):
    table.phones[0].log("end_turn 0")
    reply = table.creator.tap("end_turn 0")
    assert "already logged" in reply.words
    assert not offers(reply)
    assert table.view["hands"] == [6, 5, 5]


def test_a_catch_up_that_another_phones_draw_overtook_is_not_offered_as_a_whole_round(table):
    seen = table.creator.stamp
    table.phones[0].log("end_turn 0")
    assert table.creator.tap("catch_up 1", seen).json["note"]
    assert table.moves == [as_json("end_turn 0")]


def test_a_twin_that_was_taken_back_does_not_count_as_logged(table):
    seen = table.creator.stamp
    table.phones[0].log("draw 1", "undo")
    table.creator.take(table.creator.tap("draw 1", seen), "Log mine too")
    assert table.view["hands"] == [5, 6, 5]


def test_a_repair_worked_out_for_an_old_position_is_not_resent(table):
    north, east, _ = table.phones
    seen = north.stamp
    east.log("draw 1")
    north.take(north.tap([repair(hands=[4, 5, 5]), as_json("play 0 dagon")], seen), "Log mine too")
    assert table.view["hands"][1] == 6


def test_a_retry_after_a_lost_reply_counts_once_also_after_other_moves_and_a_restart(host, table):
    north, east, _ = table.phones
    seen = north.stamp
    north.tap("draw 0", seen, key="lost")
    east.log("draw 1")
    host.restart()
    reply = north.tap("draw 0", seen, key="lost")
    assert reply.status == 200
    assert reply.json["stamp"] == north.open().find(id="stage")[0].attrs["data-stamp"]
    assert table.view["hands"] == [6, 6, 5]


def test_the_retry_of_a_games_last_move_is_acknowledged_after_the_rematch(table):
    north, east, _ = table.phones
    seen = north.stamp
    north.tap("abandon", seen, key="lost")
    east.post("/start")
    assert north.tap("abandon", seen, key="lost").status == 200
    assert north.tap("abandon", seen, key="another").status == 409
    assert table.moves == []


def test_a_form_sent_again_without_the_script_counts_once(table):
    north = table.phones[0]
    page = north.open()
    assert [north.press(page, "Dagon").status for _ in range(2)] == [200, 200]
    assert table.view["discard"] == ["dagon"]


def test_a_recount_sent_again_is_acknowledged_though_it_would_now_change_nothing(table):
    north = table.phones[0]
    sheet = north.open("/do/counts")
    assert [north.press(sheet, "Save", deck="20").status for _ in range(2)] == [200, 200]
    assert (table.view["version"], table.view["deck"]) == (1, 20)


def test_a_form_sent_again_with_other_values_is_not_dropped_silently(table):
    north = table.phones[0]
    sheet = north.open("/do/counts")
    assert north.press(sheet, "Save", deck="20").status == 200
    assert north.press(sheet, "Save", deck="21").status == 409


@pytest.mark.parametrize("meanwhile", [["draw 1"], ["draw 1", "undo"], ["undo", "draw 2"]])
@pytest.mark.parametrize("move", ["undo", "rewind 1"])
def test_undo_from_a_screen_that_is_behind_is_refused_and_not_offered_again(table, move, meanwhile):
    north, east, _ = table.phones
    north.log("play 0 dagon")
    seen = north.stamp
    east.log(*meanwhile)
    before = table.view
    reply = north.tap(move, seen)
    assert reply.status == 409
    assert "not logged" in reply.words
    assert not offers(reply)
    assert table.view == before


def test_several_moves_in_one_tap_stand_together_or_not_at_all(host, table):
    before = host.dump()
    assert table.creator.tap([as_json("draw 1"), as_json("resolve")]).status == 422
    assert (table.view["version"], host.dump()) == (0, before)


@pytest.mark.parametrize(("answer", "out"), [("counter 0", []), ("leave 0", [0])])
def test_any_seated_phone_answers_for_or_removes_a_player_who_walked_away(table, answer, out):
    north, east, _ = table.phones
    north.log("end_turn 0 cthulhu")
    east.log(answer)
    view = table.view
    assert (view["phase"], view["active"], view["out"], view["cthulhus_in_deck"]) == ("turn", 1, out, 2)
    assert "logged by East" in north.open("/log").words


@pytest.mark.parametrize(
    "moves",
    [
        ["end_turn 0 cthulhu", "counter 0"],
        ["end_turn 0 cthulhu", "pass 0", "pass 1", "pass 2"],
        ["end_turn 0 stargate", "draw 1 cthulhu", repair(active=2)],
        ["transfer 0 deck", "transfer 1 deck dagon"],
        ["play 0 dagon", "transfer discard deck dagon", "undo", "redo"],
    ],
)
def test_the_cards_add_up_when_one_goes_back_into_the_deck(host, table, moves):
    def cards(view):
        piles = (view["discard"], view["removed"], view["interrupts"])
        return view["deck"] + sum(view["hands"]) + sum(map(len, piles))

    dealt = cards(table.view)
    for move in moves:
        table.creator.log(move)
        host.restart()
        view = table.view
        assert (cards(view), view["unaccounted"]) == (dealt, 0)
        assert min(view["deck"], *view["hands"], *view["remaining"].values()) >= 0


def test_an_empty_hand_puts_nothing_into_the_deck(table):
    table.creator.log(*["transfer 0 deck"] * 5)
    assert table.creator.tap("transfer 0 deck").status == 422
    assert table.view["hands"] == [0, 5, 5]
