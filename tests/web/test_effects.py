"""What a card does is offered under the thumb, for the player who played it."""

import json

import pytest

from companion.engine.cards import EFFECTS
from tests.engine.support import CARDS, DECK_SIZE, as_json, record
from tests.simulated_table import card
from tests.web.support import HTMX


@pytest.fixture
def with_effect(host):
    def make(effect, **rules):
        cards = [*CARDS[:-1], card("x", "action", 2, effect=effect), card("e", "event", 1, effect=effect)]
        return host.table(record(cards=[*cards, CARDS[-1] | {"copies": 17}], **rules))

    return make


@pytest.mark.parametrize(
    ("effect", "label", "expected"),
    [
        ("transfer", "South", {"hands": [5, 5, 4]}),
        ("swap", "East", {"hands": [5, 4, 5]}),
        ("skip", "Skip the draw", {"active": 1, "deck": DECK_SIZE}),
        ("reverse", "Reverse", {"up_next": 2}),
        ("reorder", "3", {"stacked": 3}),
        ("extra_turn", "An extra turn", {"up_next": 0}),
        ("pass_over", "East misses a turn", {"up_next": 2}),
        ("take_back", "X", {"discard": [], "hands": [5, 5, 5]}),
        ("all_draw", "Everyone drew safely", {"hands": [5, 6, 6], "round": None}),
        ("all_discard", "Everyone discarded", {"hands": [3, 4, 4], "round": None}),
    ],
)
def test_an_effect_takes_one_tap_after_its_card(with_effect, effect, label, expected):
    table = with_effect(effect)
    north = table.phones[0]
    north.log("play 0 x")
    north.press(north.open(), label)
    assert expected.items() <= table.view.items()


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("skip", {"active": 1}),
        ("reverse", {"up_next": 2}),
        ("extra_turn", {"up_next": 0}),
        ("pass_over", {"up_next": 2}),
    ],
)
def test_a_quick_card_logs_an_effect_that_leaves_no_choice_and_undoes_with_it(with_effect, effect, expected):
    table = with_effect(effect)
    north, before = table.phones[0], table.view | {"version": 0}
    north.press(north.open(), "X")
    assert (expected | {"discard": ["x"], "deck": DECK_SIZE}).items() <= table.view.items()
    north.press(north.open(), "Undo")
    assert table.view | {"version": 0} == before


def test_the_effect_of_a_card_that_someone_else_logged_without_it_still_goes_in(with_effect):
    table = with_effect("skip")
    north, east, _ = table.phones
    board = north.open()
    east.log("play 0 x")
    north.press(board, "X")
    assert (table.view["discard"], table.view["active"]) == (["x"], 1)


def test_after_one_seat_drew_cthulhu_in_an_unnamed_event_the_others_take_one_tap(table):
    north, east, _ = table.phones
    north.press(north.open(), "Event")
    east.log("draw 1 cthulhu", "counter 1")
    north.press(north.open(), "The others drew safely")
    assert {"active": 1, "hands": [6, 4, 6], "deck": DECK_SIZE - 3}.items() <= table.view.items()


def test_with_every_card_an_effect_is_asked_for_only_once_a_card_is_played(table):
    def is_asked():
        return bool(table.creator.open().find("a", href=f"{table.home}/do/effect"))

    assert not is_asked()
    table.creator.log("play 0 other", "draw 1")
    assert is_asked()


def test_the_closing_draw_comes_from_the_bottom_after_that_card(with_effect):
    table = with_effect("bottom_draw")
    table.creator.log("play 0 x")
    table.creator.press(table.creator.open(), "Safe card")
    assert table.moves[-1] == {"type": "end_turn", "seat": 0, "bottom": True}


def test_the_question_is_back_when_its_answer_is_undone(with_effect):
    table = with_effect("draw")
    north = table.phones[0]
    north.log("play 0 x", "draw 1")
    assert not north.open().find("a", href=f"{table.home}/do/draw?seat=1")
    north.log("undo")
    assert north.open().find("a", href=f"{table.home}/do/draw?seat=1")


@pytest.mark.parametrize("logging", ["all", "draws"])
def test_a_round_survives_cthulhu_and_an_event_and_undoes_as_one_step(with_effect, logging):
    table = with_effect("all_draw", logging=logging)
    north, east, _ = table.phones
    north.log("end_turn 0 e")
    drawn = table.view | {"version": 0}
    east.take(east.open("/do/seat?seat=me", headers=HTMX), "Cthulhu")
    east.log("counter 1")
    north.take(north.open("/do/seat?seat=2", headers=HTMX), "Event")
    north.press(north.open(), "The Event is done")
    assert table.view["round"]["waiting"] == [0]
    east.press(east.open(), "The others drew safely")
    finished = table.view | {"version": 0}
    assert {"phase": "turn", "active": 1, "deck": DECK_SIZE - 3, "removed": ["e"]}.items() <= finished.items()
    north.press(north.open(), "Undo")
    assert table.view | {"version": 0} == drawn
    north.press(north.open(), "Redo")
    assert table.view | {"version": 0} == finished


def test_an_event_with_no_name_takes_two_taps(host):
    table = host.table(record(logging="draws"))
    table.creator.press(table.creator.press(table.creator.open(), "Event"), "The Event is done")
    assert {"active": 1, "events_in_deck": 2, "deck": DECK_SIZE - 1}.items() <= table.view.items()


def sheets_reached(phone, first):
    seen, waiting = {}, [first]
    while waiting:
        if (address := waiting.pop()) not in seen:
            seen[address] = page = phone.request("GET", address, headers=HTMX)
            assert page.status == 200, address
            waiting += [each.attrs["href"] for each in page.find("a") if "/do/" in each.attrs["href"]]
    return seen


@pytest.mark.parametrize("logging", ["all", "draws"])
def test_every_effect_can_be_logged_from_the_sheets_without_its_card(host, logging):
    table = host.table(record(logging=logging) | {"moves": [as_json("play 0 other")]})
    pages = sheets_reached(table.phones[0], f"{table.home}/do/effect").values()
    values = [
        json.loads(button.attrs["value"]) for page in pages for button in page.find("button", name="move")
    ]
    moves = [move for value in values for move in (value if isinstance(value, list) else [value])]
    assert {move["type"] for move in moves} >= {
        *("draw", "transfer", "swap", "shuffle", "reverse", "skip", "rearrange", "next_turn"),
        *("pass_cards", "everyone", "play", "discard"),
    }
    assert any(move.get("bottom") for move in moves)
    assert any(page.find("button", name="look") for page in pages)


@pytest.mark.parametrize("effect", EFFECTS)
@pytest.mark.parametrize("moves", [["play 0 x"], ["draw 1 e"], ["play 0 x", "draw 1 cthulhu"]], ids=str)
def test_the_board_and_the_seats_open_after_any_effect(with_effect, effect, moves):
    table = with_effect(effect)
    table.creator.log(*moves)
    for path in ("", "/do/effect", "/do/effect?more=1", "/do/seat?seat=me", "/do/seat?seat=0"):
        assert table.phones[1].open(path, headers=HTMX).status == 200
