"""R1 to R14 are the rule sheets' rules, and U1 to U9 our rulings: see docs/rules.md."""

import pytest

from companion.engine.view import view_of
from tests.engine.support import DECK_SIZE, SIGN, SPELL, game_after, refusal, then, view_after

AWAKE = "end_turn 0 cthulhu"


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_r1_everyone_starts_with_four_cards_and_a_counterspell(players):
    view = view_after(players=players)
    assert view.hands == (5,) * players
    assert view.odds.known == ((SPELL,),) * players
    assert view.deck == 30 - 4 * players + 3 + 2


def test_r1_spare_counterspells_and_cthulhus_stay_in_the_box():
    view = view_after()
    assert (view.remaining[SPELL], view.remaining["cthulhu"], view.odds.next[SPELL]) == (3, 2, 0)


def test_r2_a_turn_is_any_number_of_cards_and_then_one_draw():
    game = game_after("play 0 dagon", "play 0 other", "play 0 rare")
    assert view_of(game).active == 0
    view = view_of(then(game, "end_turn 0"))
    assert (view.active, view.hands, view.deck) == (1, (3, 5, 5), DECK_SIZE - 1)


@pytest.mark.parametrize(
    "before", [(), (AWAKE,), ("end_turn 0 stargate",), ("draw 0", "end_turn 0")], ids=str
)
def test_r3_anyone_may_play_a_star_card_at_any_time(before):
    game = game_after(*before)
    view = view_of(then(game, "play 2 other"))
    assert (view.phase, view.hands[2], view.discard) == (game.state.phase, 4, ["other"])
    assert refusal(game, "play 2 dagon") == "not_a_star_card"


@pytest.mark.parametrize(("draw", "seat"), [(AWAKE, 0), ("draw 0 cthulhu", 0), ("draw 2 cthulhu", 2)])
def test_r4_cthulhu_is_faced_at_once_whatever_caused_the_draw(draw, seat):
    view = view_after(draw)
    assert (view.phase, view.waiting_on, view.hands) == ("cthulhu", seat, (5, 5, 5))


def test_r4_cthulhu_is_never_discarded():
    assert refusal(game_after(AWAKE), "discard 0 cthulhu") == "wrong_kind"


def test_r5_a_counterspell_shuffles_cthulhu_back():
    view = view_after(AWAKE, "counter 0")
    assert (view.phase, view.deck, view.discard, view.cthulhus_in_deck) == ("turn", DECK_SIZE, [SPELL], 2)


def test_r6_a_french_elder_sign_passes_cthulhu_to_anyone():
    view = view_after(AWAKE, "pass 0 2")
    assert (view.waiting_on, view.discard, view.hands) == (2, [SIGN], (4, 5, 5))


def test_r6_a_german_elder_sign_passes_cthulhu_to_the_next_player():
    game = game_after(AWAKE, elder_sign="next")
    assert refusal(game, "pass 0 2") == "bad_seat"
    assert view_of(then(game, "pass 0")).waiting_on == 1
    assert view_of(then(game, "reverse", "pass 0")).waiting_on == 2


def test_r7_cthulhu_is_shuffled_back_when_everyone_has_fended_it_off():
    view = view_after(AWAKE, "pass 0", "pass 1", "pass 2")
    assert (view.phase, view.deck, view.active) == ("turn", DECK_SIZE, 1)


def test_r8_the_turn_ends_if_the_active_player_drew_cthulhu():
    assert view_after("draw 0 cthulhu", "pass 0 2", "counter 2").active == 1


def test_r8_the_turn_resumes_if_someone_else_drew_cthulhu():
    view = view_after("play 0 dagon", "draw 1 cthulhu", "pass 1 0", "counter 0")
    assert (view.phase, view.active) == ("turn", 0)


def test_r9_whoever_cannot_fend_cthulhu_off_loses():
    view = view_after(AWAKE, "pass 0 2", "lose 2")
    assert (view.phase, view.loser, view.active, view.waiting_on) == ("over", 2, None, None)


def test_r10_an_event_leaves_the_game_and_ends_the_turn():
    game = game_after("end_turn 0 stargate")
    assert (game.state.phase, game.state.remaining["stargate"]) == ("event", 1)
    view = view_of(then(game, "resolve"))
    assert (view.removed, view.discard, view.active, view.hands) == (["stargate"], [], 1, (5, 5, 5))


def test_r10_an_event_can_draw_cthulhu():
    assert view_after("end_turn 0 stargate", "draw 0 cthulhu").phase == "cthulhu"


def test_r11_a_turn_ends_with_discarding_down_to_six():
    game = game_after("draw 0", "draw 0", "end_turn 0", "discard 0 other")
    assert (game.state.phase, game.state.active) == ("discard", 0)
    view = view_of(then(game, "discard 0 other"))
    assert (view.phase, view.active, view.hands[0]) == ("turn", 1, 6)


def test_r11_the_limit_waits_for_the_end_of_your_own_turn():
    view = view_after("draw 1", "draw 1", "end_turn 0")
    assert (view.phase, view.active, view.hands[1]) == ("turn", 1, 7)


def test_r12_the_french_rules_let_you_play_your_last_card_but_not_discard_it():
    game = game_after(f"discard 0 {SPELL}", *["play 0 other"] * 3)
    assert refusal(game, "discard 0 other") == "last_card"
    assert then(game, "play 0 other").state.hands[0] == 0


def test_r12_the_german_rules_let_you_discard_your_last_card():
    assert view_after(*["play 0 other"] * 4, f"discard 0 {SPELL}", keep_last_card=False).hands[0] == 0


def test_r13_everyone_sees_the_discard_pile_and_the_removed_events_in_order():
    view = view_after(
        "play 0 rare", "play 0 dagon", "end_turn 0 omen", "resolve", "end_turn 1 stargate", "resolve"
    )
    assert (view.discard, view.removed) == (["rare", "dagon"], ["omen", "stargate"])
    assert (view.remaining["rare"], view.remaining["dagon"]) == (0, 2)


def test_r14_a_green_cthulhu_hits_the_next_player():
    assert view_after(AWAKE, variant="green").waiting_on == 1
    assert view_after("reverse", AWAKE, variant="green").waiting_on == 2


def test_u1_passing_twice_does_not_stand_in_for_another_player():
    view = view_after(AWAKE, "pass 0 1", "pass 1 0", "pass 0 2")
    assert (view.phase, view.waiting_on) == ("cthulhu", 2)


def test_u1_only_players_still_in_the_game_must_fend_cthulhu_off():
    assert view_after("leave 3", AWAKE, "pass 0", "pass 1", "pass 2", players=4).phase == "turn"
    assert view_after(AWAKE, "pass 0 1", "pass 1 0", "leave 2").phase == "turn"


def test_u1_each_cthulhu_keeps_its_own_count_of_passes():
    view = view_after(AWAKE, "pass 0", "pass 1", "draw 2 cthulhu", "pass 2")
    assert (len(view.interrupts), view.waiting_on) == (2, 0)


def test_u2_cthulhu_may_be_passed_back():
    assert view_after(AWAKE, "pass 0 1", "pass 1 0").waiting_on == 0


@pytest.mark.parametrize("moves", [("draw 0 cthulhu", "counter 0"), ("draw 0 stargate", "resolve")])
def test_u3_a_turn_that_an_interrupt_ends_has_no_further_draw(moves):
    assert refusal(game_after(*moves), "end_turn 0") == "not_your_turn"


def test_u3_the_hand_limit_still_applies_after_an_interrupt():
    view = view_after("draw 0", "draw 0", "draw 0 stargate", "resolve")
    assert (view.phase, view.active) == ("discard", 0)


def test_u4_the_turn_goes_on_after_someone_elses_event():
    game = game_after("draw 2 stargate")
    assert game.state.waiting_on == 2
    view = view_of(then(game, "resolve"))
    assert (view.phase, view.active, view.removed) == ("turn", 0, ["stargate"])


def test_u5_the_latest_interrupt_is_settled_first_and_the_turn_ends_last():
    game = game_after("end_turn 0 stargate", "draw 1 cthulhu", "draw 2 cthulhu")
    assert (refusal(game, "resolve"), refusal(game, "counter 1")) == ("wrong_phase", "not_your_turn")
    game = then(game, "counter 2", "counter 1")
    assert (game.state.phase, game.state.active) == ("event", 0)
    assert then(game, "resolve").state.active == 1


def test_u6_a_green_cthulhu_still_ends_the_drawers_turn():
    assert view_after("draw 0 cthulhu", "counter 1", variant="green").active == 1


def test_u6_the_drawer_of_a_green_cthulhu_has_not_fended_it_off():
    view = view_after(AWAKE, "pass 1", "pass 2", variant="green")
    assert (view.phase, view.waiting_on) == ("cthulhu", 0)


def test_u7_the_first_loss_ends_the_game_without_a_winner():
    view = view_after(AWAKE, "lose 0")
    assert (view.loser, view.winner, view.out, view.ended_by) == (0, None, (), "first_loser")


def test_u7_under_last_survivor_the_loser_is_out_and_the_last_one_in_wins():
    game = game_after(AWAKE, "lose 0", ending="last_survivor")
    view = view_of(game)
    assert (view.out, view.hands, view.discard, view.deck, view.active) == ((0,), (0, 5, 5), [], DECK_SIZE, 1)
    view = view_of(then(game, "end_turn 1 cthulhu", "lose 1"))
    assert (view.winner, view.loser, view.out, view.ended_by) == (2, None, (0, 1), "last_survivor")


def test_u8_a_player_who_leaves_is_out_without_losing():
    view = view_after("leave 1", "end_turn 0")
    assert (view.out, view.loser, view.active, view.hands[1]) == ((1,), None, 2, 0)


def test_u8_a_cthulhu_that_the_leaver_faces_is_shuffled_back():
    view = view_after(AWAKE, "leave 0")
    assert (view.phase, view.active, view.deck) == ("turn", 1, DECK_SIZE)


def test_u8_the_game_is_over_with_one_player_left():
    view = view_after("leave 0", "leave 2")
    assert (view.phase, view.winner, view.ended_by) == ("over", 1, "others_left")


def test_u9_a_card_can_end_the_turn_without_a_draw():
    view = view_after("play 0 other", "skip 0")
    assert (view.active, view.deck, view.hands[0]) == (1, DECK_SIZE, 4)
