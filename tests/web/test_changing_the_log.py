"""Any line of the log can be changed, and the later moves are kept."""

import pytest

from tests.engine.support import DECK_SIZE
from tests.web.support import HTMX


@pytest.fixture
def north(table):
    table.creator.log("play 0 other", "end_turn 0", "end_turn 1", "play 2 dagon")
    return table.phones[0]


def line(phone, number, more=""):
    return phone.open(f"/do/line?line={number}{more}", headers=HTMX)


def test_each_line_of_the_log_opens_its_sheet(table, north):
    links = [each.attrs["href"] for each in north.open("/log").find("a") if "/do/line" in each.attrs["href"]]
    assert links == [f"{table.home}/do/line?line={number}" for number in (4, 3, 2, 1)]
    assert not [each for each in table.visitor().open("/log").find("a") if "/do/" in each.attrs["href"]]


@pytest.mark.parametrize(
    ("number", "more", "label", "expected"),
    [
        (1, "", "Rare", {"discard": ["rare", "dagon"], "hands": [5, 6, 4]}),
        (1, "", "East", {"discard": ["other", "dagon"], "hands": [6, 5, 4]}),
        (1, "", "Remove it", {"discard": ["dagon"], "hands": [6, 6, 4]}),
        (3, "", "Event", {"events_in_deck": 2, "deck": DECK_SIZE - 2, "hands": [5, 5, 4]}),
        (3, "", "Counterspell", {"discard": ["other", "counterspell", "dagon"], "deck": DECK_SIZE - 1}),
        (3, "", "No draw", {"deck": DECK_SIZE - 1}),
        (3, "&add=1", "Rare", {"discard": ["other", "rare", "dagon"], "hands": [5, 5, 4]}),
    ],
)
def test_a_change_keeps_the_later_moves_survives_a_restart_and_can_be_undone(
    host, table, north, number, more, label, expected
):
    before, logged = table.view, table.moves
    assert north.take(line(north, number, more), label).status == 200
    host.restart()
    assert (expected | {"active": 2}).items() <= table.view.items()
    assert table.moves[:-1] == logged
    north.press(north.open(), "Undo")
    assert table.view == before | {"version": 6}


def test_what_would_no_longer_fit_is_shown_first(table, north):
    asked = north.take(line(north, 3), "Remove it")
    assert (asked.refusal, table.view["version"]) == ("does_not_fit", 4)
    assert [each.words for each in asked.find("li")] == ["South played Dagon."]
    north.take(asked, "Change it anyway")
    assert (table.view["active"], table.view["discard"]) == (1, ["other"])


def test_a_change_goes_in_while_the_others_play_on_but_not_once_the_lines_have_shifted(table, north):
    first, second = line(north, 1), line(north, 4)
    table.creator.log("end_turn 2")
    assert north.take(first, "Remove it").status == 200
    assert north.take(second, "Remove it").refusal == "stale"
    assert (table.view["discard"], table.view["active"]) == (["dagon"], 0)


def test_a_count_of_the_pile_lies_under_what_was_played_meanwhile(table, north):
    seen = north.stamp
    table.creator.log("play 2 rare", "end_turn 2")
    count = {"type": "count_pile", "discard": ["dagon", "dagon", "other"], "as_of": 4}
    assert north.tap(count, seen).status == 200
    assert table.view["discard"] == ["dagon", "dagon", "other", "rare"]


def test_a_changed_line_is_credited_to_whoever_changed_it(table):
    north, east, south = table.phones
    north.log("play 0 other", "end_turn 0")
    east.press(line(east, 1), "Rare")
    south.press(line(south, 1, "&add=1"), "Dagon")
    assert [each.words for each in north.open("/log").find("small")] == [
        "logged by North",
        "logged later by East",
        "logged later by South",
    ]
    north.log("undo", "undo")
    assert {each.words for each in north.open("/log").find("small")} == {"logged by North", "taken back"}
