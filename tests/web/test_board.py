"""What the drawn table shows, and that live updates keep it as a fresh page would have it."""

import re
from contextlib import contextmanager

import pytest
from flask import g

from companion.formats.record import move_from_json
from companion.tables.games import log_moves
from companion.tables.imports import table_from_record
from companion.views.board import Board, Discards, Flights
from companion.views.initials import initials
from companion.views.language import speaking
from companion.web.board_updates import Screen
from tests.engine.support import DECK_SIZE, as_json, record, repair
from tests.simulated_scorekeeper import Scorekeeper
from tests.simulated_table import EVERY_RULE_OPTION, SimulatedTable, made_up_box

UNDO, REDO = {"type": "undo"}, {"type": "redo"}
LEVELS = ("draws", "all")


@pytest.fixture
def live_after(host):
    def live_after(*moves, **setup):
        return table_from_record(
            host.tables, "creator", record(**setup) | {"moves": list(map(as_json, moves))}
        )

    return live_after


@pytest.fixture
def board_after(live_after):
    return lambda *moves, **setup: Board(live_after(*moves, **setup))


@contextmanager
def visiting(host, live):
    with host.app.test_request_context():
        g.table_code = live.table.code
        yield


def by_id(parts):
    return {re.match(r"<\w+ id=\"?([\w-]+)", part)[1]: part for part in parts}


def log(host, live, move):
    version = live.require_game().game.version
    log_moves(host.tables, live.table.code, "creator", [move_from_json(move)], key=str(version), seen=version)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(3))
def test_updates_are_the_difference_between_two_fresh_boards(host, seed, level):
    rules = EVERY_RULE_OPTION[seed * 7 % len(EVERY_RULE_OPTION)]
    keeper = Scorekeeper(SimulatedTable(seed, 4 + seed, rules, deck=made_up_box()), level)
    live, templates = table_from_record(host.tables, "creator", keeper.record()), host.app.jinja_env
    screen, shown = Screen(templates), {}
    logged = (move for moves in keeper for move in moves)
    moves = [step for n, move in enumerate(logged) for step in ([move] if n % 5 else [move, UNDO, REDO])]
    with visiting(host, live), speaking(("en", "fr", "de")[seed]):
        for move in [*moves, UNDO]:
            shown |= by_id(screen.changed_parts(live))
            assert shown == by_id(Screen(templates).changed_parts(live))
            assert screen.changed_parts(live) == []
            log(host, live, move)


def test_a_safe_draw_sends_no_seat_and_no_pile_but_the_deck(host, live_after):
    live, screen = live_after("end_turn 0", logging="draws"), Screen(host.app.jinja_env)
    with visiting(host, live):
        screen.changed_parts(live)
        log(host, live, as_json("end_turn 1"))
        sent = by_id(screen.changed_parts(live))
    assert {"deck", "headline", "outlook", "flights"} <= sent.keys()
    assert not sent.keys() & {"rim", "seat0", "seat1", "seat2", "removed", "discards", "spotlight"}


def test_just_draws_shows_no_hand_and_no_size_of_the_discard_pile(board_after):
    board = board_after("play 0 dagon", logging="draws")
    assert ([seat.cards for seat in board.seats], board.discards) == ([None] * 3, Discards(None))
    board = board_after("play 0 dagon", logging="all")
    assert [seat.cards for seat in board.seats] == [4, 5, 5]
    assert (board.discards.cards, board.discards.top_name) == (1, "Dagon")


@pytest.mark.parametrize("level", LEVELS)
def test_an_alarm_puts_the_chance_to_defend_on_the_other_seats(board_after, level):
    spent = ("end_turn 0 cthulhu", "counter 0")
    assert [seat.defence_tenths for seat in board_after(*spent, logging=level).seats] == [None] * 3
    has_spent, facing, has_kept = board_after(*spent, "end_turn 1 cthulhu", logging=level).seats
    assert 1 <= has_spent.defence_tenths <= 8
    assert facing.defence_tenths is None
    assert (has_kept.mark, has_kept.defence_tenths) == {
        "draws": ("counterspell", 9),
        "all": ("defence", None),
    }[level]


def test_cthulhu_stirs_as_the_deck_thins(board_after):
    stirs = [board_after(repair(deck=cards), logging="draws").deck.stir for cards in (DECK_SIZE, 15, 8)]
    assert stirs == [0, 1, 2]


def test_the_risk_is_doubted_once_someone_has_arranged_the_deck(board_after):
    assert board_after().outlook.figure == f"2 in {DECK_SIZE}"
    assert board_after("rearrange 0 3").outlook.figure == f"2 in {DECK_SIZE}?"


def test_a_card_flies_to_who_drew_it_but_not_again_after_an_undo(board_after):
    assert board_after("end_turn 0", "end_turn 1").flights == Flights(2, (1,), ())
    assert board_after("play 0 dagon").flights == Flights(1, (), (0,))
    assert board_after("end_turn 0", "end_turn 1", "undo").flights == Flights(0, (), ())


def test_the_queue_follows_the_direction_and_an_extra_turn(board_after):
    assert board_after("reverse").queue.seats == (2, 1, 0)
    assert board_after("next_turn 0").queue.seats == (0, 1, 2)


def test_a_round_marks_who_is_done(board_after):
    board = board_after({"type": "everyone", "does": "draw"}, "draw 1")
    assert [seat.mark == "done" for seat in board.seats] == [False, True, False]


@pytest.mark.parametrize("answers", [("counter 0",), ("pass 0 1", "pass 1 2", "pass 2")])
def test_the_table_is_told_to_shuffle_cthulhu_back_but_only_then(board_after, answers):
    assert board_after("end_turn 0 cthulhu", *answers).outlook.tone == "urgent"
    assert board_after("end_turn 0 cthulhu", *answers, "end_turn 1", "undo").outlook.tone != "urgent"
    assert board_after("end_turn 0 cthulhu", "shuffle").outlook.tone != "urgent"


def test_an_extra_turn_has_its_own_headline(board_after):
    assert board_after("next_turn 0").headline == board_after().headline
    assert board_after("next_turn 0", "end_turn 0").headline != board_after().headline


def test_the_end_of_a_game_marks_only_the_loser(board_after):
    board = board_after(
        {"type": "everyone", "does": "draw"}, "draw 0", "draw 1 cthulhu", "pass 1 2", "lose 2"
    )
    assert [seat.mark for seat in board.seats] == ["", "", "out"]


def test_the_risk_stays_in_view_while_cthulhu_is_shuffled_back(board_after):
    assert "%" in board_after("end_turn 0 cthulhu", "counter 0").outlook.words


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("Marie", "marc", "Max", "Zoé"), ["Mi", "Mc", "Mx", "Z"]),
        (("Player 1", "Player 2"), ["P1", "P2"]),
        (("Ann", "Anna", "ßa"), ["A", "Aa", "S"]),
    ],
)
def test_players_with_the_same_first_letter_get_different_badges(names, expected):
    assert [initials(name, names) for name in names] == expected


def test_a_newcomer_can_take_a_free_seat_by_tapping_it_on_the_table(host):
    table = host.table(record(), seated=False)
    first, second = table.visitor(), table.visitor()
    first.open()
    first.press(first.open("/do/seat?seat=1"), "That’s me")
    assert first.open().find(id="stage")[0].attrs["data-seat"] == "1"
    assert "That’s me" not in second.open("/do/seat?seat=1").words


def test_a_player_who_left_is_not_marked_like_one_who_lost(board_after):
    board = board_after("leave 1", "end_turn 0 cthulhu", "lose 0", players=4, ending="last_survivor")
    assert [seat.mark for seat in board.seats[:2]] == ["out", "left"]


def test_undoing_a_round_says_that_all_of_it_went(table):
    north = table.phones[0]
    north.log({"type": "everyone", "does": "draw"}, "draw 1 cthulhu", "counter 1", {"type": "finish_round"})
    assert "whole round" in north.press(north.open(), "Undo").find(id="last")[0].words
