"""Effects, corrections, history and labels."""

import pytest

from companion.engine.cards import Face
from companion.engine.view import view_of
from tests.engine.support import DECK_SIZE, correct, game_after, refusal, repair, shown, then, view_after

AWAKE = "end_turn 0 cthulhu"


def test_a_swap_exchanges_two_hands():
    assert view_after("draw 0", "swap 0 2").hands == (5, 5, 6)


def test_reverse_changes_who_is_next():
    assert view_after("reverse", "end_turn 0").active == 2


def test_a_transfer_from_the_pile_takes_the_topmost_copy():
    view = view_after("play 0 dagon", "play 0 other", "play 0 dagon", "transfer discard 1 dagon")
    assert (view.discard, view.hands, view.remaining["dagon"]) == (["dagon", "other"], (2, 6, 5), 2)


@pytest.mark.parametrize(
    "moves",
    [
        [AWAKE, "counter 0"],
        [AWAKE, "leave 0"],
        [AWAKE, "draw 1 stargate", "transfer 2 deck"],
        ["transfer 0 deck counterspell", "draw 1"],
        ["play 0 rare", "transfer discard deck rare"],
        [*["draw 1"] * 18, "transfer 1 deck", "draw 2"],
    ],
)
def test_the_cards_add_up_when_one_goes_back_into_the_deck(moves):
    state = game_after(*moves).state
    piles = len(state.discard) + len(state.removed) + len(state.interrupts) + state.set_aside
    assert state.deck + sum(state.hands) + piles == DECK_SIZE + 15
    assert min(state.hand_cards_in_deck, *state.hands, *state.remaining.values()) >= 0


def test_catch_up_logs_the_ordinary_draws_in_between_as_one_step():
    game = game_after("catch_up 2")
    assert (game.state.active, game.state.hands, game.state.deck) == (2, (6, 6, 5), DECK_SIZE - 2)
    assert shown(then(game, "undo"), "version") == shown(game_after(), "version")


def test_catching_up_to_the_active_seat_is_a_whole_round():
    assert view_after("catch_up 0").hands == (6, 6, 6)


def test_catch_up_follows_the_direction_and_skips_seats_that_are_out():
    assert view_after("reverse", "leave 3", "catch_up 1", players=4).hands == (6, 5, 6, 0)


def test_catch_up_gives_no_second_draw_to_a_turn_that_only_owes_discards():
    view = view_after("draw 0", "end_turn 0", "catch_up 2")
    assert (view.phase, view.hands) == ("turn", (7, 6, 5))


def test_correct_sets_only_the_fields_that_it_names():
    view = view_after("play 0 dagon", correct(hands=[3, 5, 5], discard=["dagon", "rare"]))
    assert (view.hands, view.deck, view.remaining["rare"], view.unaccounted) == ((3, 5, 5), DECK_SIZE, 0, 0)


def test_counts_can_be_fixed_one_at_a_time_and_show_what_does_not_add_up():
    game = game_after(correct(deck=DECK_SIZE - 1))
    assert game.state.unaccounted == 1
    assert then(game, correct(hands=[5, 6, 5])).state.unaccounted == 0


def test_correcting_the_active_seat_starts_a_fresh_turn():
    view = view_after("draw 0", "end_turn 0", correct(active=0))
    assert (view.phase, view.active) == ("turn", 0)


def test_repair_fixes_a_miscounted_box_in_the_middle_of_an_interrupt():
    game = game_after(repair(copies={"elder-sign": 0, "other": 26}), AWAKE)
    assert refusal(game, "pass 0") == "none_left"
    view = view_of(then(game, repair(copies={"elder-sign": 1, "other": 25}), "pass 0"))
    assert (view.phase, view.waiting_on, view.unaccounted) == ("cthulhu", 1, 0)


def test_a_repair_that_starts_a_turn_closes_every_interrupt():
    view = view_after("end_turn 0 stargate", "draw 1 cthulhu", repair(active=2))
    assert (view.phase, view.active, view.removed, view.deck) == ("turn", 2, ["stargate"], DECK_SIZE - 1)


def test_the_odds_are_unreliable_until_rearranged_cards_are_drawn():
    game = game_after("rearrange 0 2", "draw 1")
    assert not view_of(game).odds.reliable
    assert view_of(then(game, "draw 2 stargate")).odds.reliable


@pytest.mark.parametrize("stacking", ["rearrange 0", "rearrange 0 99", "transfer 0 deck"])
@pytest.mark.parametrize("shuffling", [["shuffle"], [AWAKE, "counter 0"]])
def test_a_shuffle_makes_the_odds_reliable_again(stacking, shuffling):
    game = game_after(stacking, "draw 1")
    assert game.state.stacked == game.state.deck
    assert not view_of(game).odds.reliable
    assert view_of(then(game, *shuffling)).odds.reliable


def test_an_abandoned_game_has_no_loser_and_can_be_picked_up_again():
    game = game_after(AWAKE, "abandon")
    view = view_of(game)
    assert (view.phase, view.loser, view.winner, view.ended_by) == ("over", None, None, "abandoned")
    assert then(game, "undo").state.phase == "cthulhu"


def test_undo_and_redo_count_towards_the_version():
    view = view_after("end_turn 0", "undo", "redo")
    assert (view.version, view.active) == (3, 1)


def test_rewind_and_forward_travel_several_moves_as_one():
    game = game_after("end_turn 0", "end_turn 1", "end_turn 2", "rewind 3")
    assert (game.version, game.state.hands, len(list(game.redoable()))) == (4, (5, 5, 5), 3)
    assert then(game, "forward 2").state.hands == (6, 6, 5)


def test_a_label_names_a_catch_all_card_for_the_rest_of_the_game():
    game = game_after("play 0 other Fog", "play 0 other Fog", "end_turn 0 omen", "resolve Storm")
    assert game.state.removed == (Face("omen", "Storm"),)
    assert view_of(game).discard == ["other", "other"]
    assert then(game, "rewind 4").named == (Face("other", "Fog"), Face("omen", "Storm"))


def test_a_label_picks_the_card_that_is_taken_from_the_pile():
    game = game_after("play 0 other Fog", "play 0 other Tide")
    assert then(game, "transfer discard 1 other Fog").state.discard == (Face("other", "Tide"),)
    assert refusal(game, "transfer discard 1 other Mist") == "none_left"


def test_correcting_the_pile_keeps_its_labels():
    game = game_after("play 0 other Fog", correct(discard=["dagon", "other", "other"]))
    assert game.state.discard == (Face("dagon"), Face("other", "Fog"), Face("other"))
