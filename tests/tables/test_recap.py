from contextlib import closing

import pytest

from companion.engine.cards import Card
from companion.engine.odds.chances import odds_of
from companion.tables.deck_edits import with_learned_cards, without_card
from companion.tables.learning import cards_to_learn
from companion.tables.recap import recap_of, standings
from tests.engine.support import DECK_SIZE, dealt, game_after, record, then, varied_table
from tests.web.support import Host

LOSS = ("end_turn 0 cthulhu", "lose 0")


def recap_after(*moves, **setup):
    return recap_of(game_after(*moves, **setup))


def test_the_chart_has_the_risk_before_each_draw_and_marks_the_awakenings():
    recap = recap_after("end_turn 0", "end_turn 1 cthulhu", "draw 2 stargate", "resolve", "counter 1")
    assert [(draw.seat, draw.risk, draw.woke_cthulhu) for draw in recap.draws] == [
        (0, 2 / DECK_SIZE, False),
        (1, 2 / (DECK_SIZE - 1), True),
        (2, 1 / (DECK_SIZE - 2), False),
    ]


def test_catching_up_counts_each_draw_and_an_undone_draw_is_left_out():
    recap = recap_after("end_turn 0 cthulhu", "undo", "catch_up 2")
    assert [(draw.seat, draw.risk) for draw in recap.draws] == [(0, 2 / DECK_SIZE), (1, 2 / (DECK_SIZE - 1))]


@pytest.mark.parametrize("seed", range(12))
def test_the_chart_shows_the_odds_that_the_table_saw(seed):
    table = varied_table(seed)
    game, shown = dealt(table), []
    for move in table:
        if move["type"] in ("draw", "end_turn"):
            risk = odds_of(game.state, game.head.belief).cthulhu_within[0]
            shown.append((move["seat"], pytest.approx(risk), move.get("card") == "cthulhu"))
        game = then(game, move)
    assert [(draw.seat, draw.risk, draw.woke_cthulhu) for draw in recap_of(game).draws] == shown


def test_the_luckiest_draw_escaped_the_greatest_risk():
    luckiest = recap_after("end_turn 0", "end_turn 1", "end_turn 2 cthulhu").luckiest
    assert (luckiest.seat, luckiest.risk) == (1, 2 / (DECK_SIZE - 1))


def test_a_draw_without_risk_or_from_arranged_cards_is_no_luck():
    assert recap_after("end_turn 0 cthulhu", "draw 1", cthulhus=1).luckiest is None
    assert recap_after("end_turn 0", "rearrange 1 1", "end_turn 1").luckiest.seat == 0
    assert recap_after("rearrange 0 1", "catch_up 2").luckiest.seat == 1


def test_passes_are_counted_by_pair_and_the_last_elder_sign_passes_to_nobody():
    recap = recap_after("end_turn 0 cthulhu", "pass 0 1", "pass 1 0", "pass 0 1", "pass 1 2", "pass 2")
    assert recap.passes == {(0, 1): 2, (1, 0): 1, (1, 2): 1}


@pytest.fixture
def host(tmp_path):
    with closing(Host(tmp_path / "games.sqlite3")) as host:
        yield host


def test_standings_add_up_the_finished_games_by_name(host):
    table = host.table(record(ending="last_survivor"), seated=False)
    keeper = table.creator
    keeper.log(*LOSS, "leave 1")
    for players, moves in (
        (["east", "North", "West"], LOSS),
        (["North", "East", "South"], (*LOSS, "undo", "abandon")),
        (["North", "East", "South"], ("end_turn 0",)),
    ):
        assert keeper.upload("/games", "record", record() | {"players": players}).status == 200
        keeper.log(*moves)
    found = standings(host.tables.store.headings(table.stored))
    assert [(each.name, each.played, each.lost, each.won) for each in found] == [
        ("South", 1, 0, 1),
        ("West", 1, 0, 0),
        ("North", 2, 1, 0),
        ("East", 2, 1, 0),
    ]


def test_named_cards_are_offered_with_the_copies_seen_and_a_star_if_played_out_of_turn():
    game = game_after(
        *("play 0 other Fog", "play 0 other Fog", "play 1 other Ambush", "play 0 other Slip", "undo"),
        *("end_turn 0 omen", "resolve Tide"),
    )
    assert cards_to_learn(game, game.setup.deck) == [
        Card("", "action", "Fog", 2),
        Card("", "action", "Ambush", 1, star=True),
        Card("", "event", "Tide", 1),
    ]


def test_a_card_is_not_offered_once_the_deck_has_it_or_has_nothing_to_take_it_from():
    game = game_after("play 0 other Fog")
    deck = game.setup.deck
    assert cards_to_learn(game, with_learned_cards(deck, cards_to_learn(game, deck))) == []
    assert cards_to_learn(game, without_card(deck, "other")) == []
