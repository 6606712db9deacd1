"""Whole games of the simulated table, by tapping, within the tap budget. `pytest -s` prints the figures.

tests/benchmarks/taps.py plays more of them.
"""

import pytest

from tests.browser.players import at_a_learnt_table, at_a_new_table, four_player_table, learnt_game
from tests.serving import ApiTable

pytestmark = pytest.mark.slow
LANGUAGES = {"one phone": ["en"], "four phones": ["en", "fr", "de", "en"]}


@pytest.fixture(params=LANGUAGES)
def phones(request, new_phone):
    return [new_phone(language) for language in LANGUAGES[request.param]]


def played(players, table, server):
    """The score. All along, the app must agree with the real cards."""
    api = ApiTable(server.port, players.phones[0].code)

    def check(counts):
        view = api.view
        assert {name: view[name] for name in counts} == counts

    return players.play(table, check)


def test_just_draws_takes_two_taps_a_turn_and_no_typing(phones, server):
    players = at_a_new_table(phones, "draws")
    score = played(players, four_player_table(1), server)
    players.rematch()
    score += played(players, four_player_table(2), server)
    print(f"\n{score}")
    assert score.per_turn <= 2.0
    assert score.typed == 0


def test_every_card_takes_five_taps_a_turn_while_the_deck_is_taught(phones, server):
    players, table = at_a_new_table(phones, "all"), four_player_table(1)
    score = played(players, table, server)
    score.taps["copies"] = players.give_copies(table)
    print(f"\n{score}")
    assert score.taps["copies"] == score.typed + 2, "one for each card, and two to Piles and back"
    assert score.per_turn <= 5.0


def test_every_card_takes_three_and_a_half_taps_a_turn_on_a_deck_that_has_learnt(phones, server):
    players = at_a_learnt_table(phones, "all", server.table(learnt_game()))
    score = played(players, four_player_table(1), server)
    print(f"\n{score}")
    assert score.per_turn <= 3.5
