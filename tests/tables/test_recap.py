"""The story of a game says what its log says, at both logging levels."""

import pytest

from companion.engine.odds.chances import cthulhu_risk
from companion.formats.record import replay
from companion.tables.recap import MOST_AWARDS, awards, recap_of
from tests.engine.support import DECK_SIZE, game_after, then, varied_table
from tests.simulated_scorekeeper import Scorekeeper

CTHULHU = "end_turn 0 cthulhu"
SAFE_ROUND = ("end_turn 0", "end_turn 1", "end_turn 2")


def recap_after(*moves, **setup):
    return recap_of(game_after(*moves, **setup))


def awards_after(*moves, with_odds=True, **setup):
    recap = recap_after(*moves, logging="draws", **setup)
    return {award.kind: award for award in awards(recap, with_odds=with_odds)}


def test_each_draw_has_its_kind_and_the_risk_before_it():
    recap = recap_after("end_turn 0", "end_turn 1 cthulhu", "draw 2 stargate", "resolve", "counter 1")
    assert [(draw.seat, draw.kind, draw.risk) for draw in recap.draws] == [
        (0, "safe", 2 / DECK_SIZE),
        (1, "cthulhu", 2 / (DECK_SIZE - 1)),
        (2, "event", 1 / (DECK_SIZE - 2)),
    ]


def test_catching_up_counts_each_draw_and_an_undone_draw_is_left_out():
    recap = recap_after(CTHULHU, "undo", "catch_up 2")
    assert [(draw.seat, draw.risk) for draw in recap.draws] == [(0, 2 / DECK_SIZE), (1, 2 / (DECK_SIZE - 1))]
    assert recap.wakings == []


def test_a_changed_line_changes_the_story():
    amend = {"type": "amend", "line": 1, "moves": [{"type": "draw", "seat": 2}]}
    assert [draw.seat for draw in recap_after("draw 1", "end_turn 0", amend).draws] == [2, 0]


@pytest.mark.parametrize(
    ("moves", "rules", "wakings"),
    [
        ([CTHULHU, "pass 0 2", "counter 2"], {}, [([0, 2], "countered")]),
        ([CTHULHU, "pass 0 1", "pass 1 0", "pass 0 2", "pass 2"], {}, [([0, 1, 0, 2], "fended_off")]),
        ([CTHULHU, "lose 1"], {"variant": "green"}, [([1], "lost")]),
        ([CTHULHU, "leave 0"], {}, [([0], "dropped")]),
        ([CTHULHU, "leave 1", "counter 0"], {}, [([0], "countered")]),
        ([CTHULHU, "abandon"], {}, [([0], "open")]),
        ([CTHULHU, "draw 1 cthulhu", "counter 1", "lose 0"], {}, [([0], "lost"), ([1], "countered")]),
        (
            [CTHULHU, "draw 1 cthulhu", "pass 1 0", "lose 0"],
            {"ending": "last_survivor"},
            [([0], "dropped"), ([1, 0], "lost")],
        ),
    ],
)
def test_an_awakening_is_followed_to_its_end(moves, rules, wakings):
    assert [(each.faced, each.end) for each in recap_after(*moves, **rules).wakings] == wakings


@pytest.mark.parametrize("logging", ["all", "draws"])
@pytest.mark.parametrize("seed", range(12))
def test_the_story_of_a_whole_game_is_what_happened(seed, logging):
    keeper = Scorekeeper(table := varied_table(seed), logging)
    game, risks = replay(keeper.record() | {"moves": []}).games[0], []
    for move in (move for moves in keeper for move in moves):
        if move.get("card") == "cthulhu":
            risks.append(pytest.approx(cthulhu_risk(game.state)))
        game = then(game, move)
    recap = recap_of(game)
    woke = [move["seat"] for move in table.moves if move.get("card") == "cthulhu"]
    lost = [move["seat"] for move in table.moves if move["type"] == "lose"]
    assert [each.drawer for each in recap.wakings] == woke
    assert [recap.draws[each.draw].risk for each in recap.wakings] == risks
    assert sorted(each.faced[-1] for each in recap.wakings if each.end == "lost") == sorted(lost)
    assert 0 < len(awards(recap, with_odds=True)) <= MOST_AWARDS


def test_the_luckiest_draw_escaped_the_greatest_risk():
    lucky = awards_after(*SAFE_ROUND, "end_turn 0", "end_turn 1", "end_turn 2 cthulhu")["lucky"]
    assert (lucky.seats, lucky.risk) == ((1,), 2 / (DECK_SIZE - 4))


def test_a_draw_at_little_risk_or_from_arranged_cards_is_no_luck():
    assert "lucky" not in awards_after(*SAFE_ROUND)
    assert awards_after(*SAFE_ROUND, "end_turn 0", "rearrange 1 1", "end_turn 1")["lucky"].seats == (0,)
    assert awards_after(*SAFE_ROUND, "rearrange 0 1", "catch_up 2")["lucky"].seats == (1,)


def test_whoever_lost_was_not_lucky_and_whoever_faced_cthulhu_was_not_on_tiptoe():
    found = awards_after(*SAFE_ROUND * 3, CTHULHU, "pass 0 2", "lose 2")
    assert (found["lucky"].seats, found["tiptoe"].seats) == ((1,), (1,))


def test_passes_are_counted_and_the_last_elder_sign_passes_to_nobody():
    found = awards_after(CTHULHU, "pass 0 1", "pass 1 0", "pass 0 1", "pass 1 2", "pass 2")
    assert (found["passer"][1:3], found["target"][1:3]) == (((0, 1), 2), ((1,), 2))


def test_worst_luck_goes_to_nobody_if_two_risks_read_the_same():
    twice = (CTHULHU, "counter 0", "end_turn 1 cthulhu", "counter 1")
    assert "unlucky" in awards_after(*twice[:2])
    assert "unlucky" not in awards_after(*twice)


def test_nobody_gets_an_award_that_everyone_shares_and_a_table_without_odds_sees_none():
    moves = (*SAFE_ROUND, CTHULHU, "pass 0 1", "pass 1 2", "pass 2", "end_turn 1")
    assert set(awards_after(*moves)) == {"lucky", "unlucky"}
    assert awards_after(*moves, with_odds=False) == {}
