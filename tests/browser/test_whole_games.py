"""Whole games of the simulated table, by tapping, within the tap budget. `pytest -s` prints the figures."""

import pytest

from tests.browser.players import FOUR_PILES, Players, four_player_table
from tests.browser.setting_up import open_table
from tests.serving import ApiTable
from tests.simulated_table import NAMES

pytestmark = pytest.mark.slow
LANGUAGES = {"one phone": ["en"], "four phones": ["en", "fr", "de", "en"]}


@pytest.fixture(params=LANGUAGES)
def phones(request, new_phone):
    return [new_phone(language) for language in LANGUAGES[request.param]]


def at_a_new_table(phones, server, logging):
    """The players, and a check that the app agrees with their cards. The box is counted in four piles."""
    guests = phones if len(phones) > 1 else ()
    open_table(phones[0], NAMES[:4], guests=guests, every_card=logging == "all", box=FOUR_PILES)
    table = ApiTable(server.port, phones[0].code)

    def check(counts):
        view = table.view
        assert {name: view[name] for name in counts} == counts

    return Players(phones, logging, named={"cthulhu", "counterspell", "elder-sign"}), check


def test_just_draws_takes_two_taps_a_turn_and_no_typing(phones, server):
    players, check = at_a_new_table(phones, server, "draws")
    score = players.play(four_player_table(1), check)
    players.rematch()
    score += players.play(four_player_table(2), check)
    print(f"\nJust draws, {len(phones)} phones: {score}")
    assert score.per_turn <= 2.0
    assert score.typed == 0


def test_every_card_takes_five_taps_a_turn_at_first_and_then_three_and_a_half(phones, server):
    players, check = at_a_new_table(phones, server, "all")
    first = players.play(table := four_player_table(1), check)
    first.taps["copies"] = players.give_copies(table)
    players.rematch()
    second = players.play(four_player_table(2), check)
    print(f"\nEvery card, {len(phones)} phones, first game: {first}\nSecond game: {second}")
    assert first.taps["copies"] <= first.typed + 2
    assert first.per_turn <= 5.0
    assert second.per_turn <= 3.5
