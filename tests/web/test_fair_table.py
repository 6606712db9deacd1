"""Honest wording of chances, and the setting that shows counts only."""

import re

import pytest

from companion.views.chances import defence_chance, percent
from tests.serving import Server
from tests.web.looking import everything, note
from tests.web.served import ServedHost

# A percentage, a defence estimate, the mark of a deduced defence, or a Cthulhu that stirs with the risk.
ODDS = re.compile(r"\d%(?![0-9A-F]{2})|in 10 to defend|can defend|holds a defence|stir-[1-9]")
MOMENTS = {
    "turn": ("transfer 1 0",),
    "cthulhu": ("transfer 1 0", "end_turn 0 cthulhu"),
    "event": ("end_turn 0 omen",),
    "discard": ("draw 0", "end_turn 0"),
    "over": ("end_turn 0", "end_turn 1 cthulhu", "lose 1"),
}


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0, "0%"), (1e-9, "<1%"), (0.005, "<1%"), (0.006, "1%"), (0.994, "99%"), (0.995, ">99%"), (1, "100%")],
)
def test_only_the_impossible_reads_0_and_only_the_certain_100(chance, shown):
    assert percent(chance) == shown


def test_a_defence_is_worded_as_an_estimate_unless_it_is_certain():
    assert [defence_chance(chance) for chance in (0, 0.01, 0.99, 1)] == [
        "no defence",
        "about 1 in 10 to defend",
        "about 9 in 10 to defend",
        "can defend",
    ]


def pages_with_odds(table, phone):
    """The API is left out: its view is a contract with programs, and no phone shows it."""
    replies = everything(table, phone, headers={}).items()
    return {
        url for url, reply in replies if not url.startswith(("/api/", "/static/")) and ODDS.search(reply.text)
    }


@pytest.mark.parametrize("phase", MOMENTS)
def test_counts_only_shows_no_odds_on_any_page_or_sheet(table, phase):
    north = table.phones[0]
    note(north, top=[None] * 3)
    north.log(*MOMENTS[phase])
    assert table.view["phase"] == phase
    assert pages_with_odds(table, north) >= {f"{table.home}/{'games/1' if phase == 'over' else 'piles'}"}
    north.press(north.open("/settings"), "Counts only")
    assert pages_with_odds(table, north) == set()
    assert not ODDS.search(table.visitor().open().text)
    assert north.open().find(id="deck")[0].words.endswith(str(table.view["deck"]))


def test_counts_only_reaches_a_stream_that_is_already_open(tmp_path):
    with Server(tmp_path / "games.sqlite3") as server:
        host = ServedHost(server)
        north, east, _south = host.table().phones
        with host.listening(east) as messages:
            north.log("end_turn 0")
            assert ODDS.search(next(messages)["html"])
            north.post("/settings", {"counts_only": "on"})
            assert "from" not in next(messages), "the phone must fetch its page again"
            for move in ("end_turn 1", "transfer 0 2", "end_turn 2 cthulhu", "pass 2 0", "counter 0"):
                north.log(move)
                assert not ODDS.search(next(messages)["html"])
