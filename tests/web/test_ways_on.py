"""From a refusal, or from any state at all, there is a way to go on."""

import json
import random
from functools import reduce

import pytest

from companion.engine.game import play
from companion.engine.recovery import COUNT_REFUSALS, options_after
from companion.engine.refusal import Refusal
from companion.formats.record import move_from_json
from tests.engine.support import DECK_SIZE, SIGN, SPELL, correct, game_after, move, record, repair
from tests.web.support import HTMX

NO_ORDINARY_CARD = correct(deck=5)
DRIFTS = {
    "empty hand": ([correct(hands=[0, 5, 5])], "play 0 dagon"),
    "last card": ([correct(hands=[1, 5, 5])], "discard 0 dagon"),
    "discard from an empty hand": ([correct(hands=[0, 5, 5])], "discard 0 dagon"),
    "theft with every card in other hands": ([correct(hands=[0, 30, 3])], "transfer 0 1"),
    "miscounted card": (["play 0 rare"], "play 0 rare"),
    "miscounted Event": (["draw 1 omen"], "draw 2 omen"),
    "third Cthulhu": (["draw 1 cthulhu", "draw 2 cthulhu"], "draw 0 cthulhu"),
    "third Cthulhu in an empty deck": (
        [correct(deck=2, removed=["stargate", "stargate", "omen"]), "draw 1 cthulhu", "draw 2 cthulhu"],
        "draw 0 cthulhu",
    ),
    "no Counterspell under Cthulhu": ([correct(discard=[SPELL] * 3), "draw 1 cthulhu"], "counter 1"),
    "no hand and no Elder Sign under Cthulhu": (
        [correct(discard=[SIGN] * 6, hands=[5, 0, 5]), "draw 1 cthulhu"],
        "pass 1",
    ),
    "no ordinary card": ([NO_ORDINARY_CARD], "end_turn 0"),
    "no ordinary card under an Event": ([NO_ORDINARY_CARD, "draw 1 stargate"], "draw 2"),
    "too few cards to catch up": ([NO_ORDINARY_CARD], "catch_up 0"),
    "not on the pile": ([], "transfer discard 1 dagon"),
    "not on the pile or in the box": ([repair(copies={"rare": 0})], "transfer discard 1 rare"),
}


@pytest.mark.parametrize(("before", "true_move"), DRIFTS.values(), ids=DRIFTS)
def test_a_move_refused_by_the_counts_is_repaired_and_logged_with_one_tap(table, before, true_move):
    phone = table.phones[1]
    phone.log(*before)
    refused = phone.tap(true_move)
    assert refused.status == 422
    assert refused.find("a", href=f"{table.home}/do/counts")
    assert phone.take(refused, "fix that and log this").status == 200
    assert move_from_json(table.moves[-1]) == move(true_move)


def any_move(dice):
    seat, other = dice.sample(range(3), 2)
    card = dice.choice(("rare", "dagon", "other", SIGN, SPELL))
    drawn = dice.choice(("", "", "", "cthulhu", "stargate", "omen"))
    return dice.choice(
        (
            *(f"{verb} {seat} {card}" for verb in ("play", "discard", "transfer discard")),
            *(f"{verb} {seat} {drawn}" for verb in ("draw", "end_turn")),
            *(f"{verb} {seat}" for verb in ("counter", "pass", "catch_up")),
            *(f"transfer {seat} {to}" for to in (other, f"{other} {card}", "deck")),
            "resolve",
            "finish_round",
            {"type": "everyone", "does": dice.choice(("draw", "discard"))},
            {"type": "draw", "seat": seat, "event": True},
            {"type": "discard_unnamed", "seat": seat},
            repair(hands=[dice.choice((0, 0, 1, 9)) for _ in range(3)]),
            repair(deck=dice.randrange(8)),
            repair(copies={card: dice.randrange(3)}),
        )
    )


def test_every_refusal_by_the_counts_offers_a_repair_that_works_in_every_phase():
    seen = set()
    for seed in range(60):
        dice, game = (
            random.Random(seed),
            game_after(keep_last_card=seed % 2 == 0, logging="all" if seed % 3 else "draws"),
        )
        for _ in range(200):
            tried = move(any_move(dice))
            try:
                game = play(game, tried)
            except Refusal as refusal:
                if refusal.code in COUNT_REFUSALS:
                    seen.add((refusal.code, game.state.phase))
                    options = options_after(game, tried, refusal.code)
                    assert options, (seed, tried, str(refusal))
                    assert reduce(play, options[0].moves, game).head.move == tried
    assert seen >= {(code, phase) for code in COUNT_REFUSALS for phase in ("turn", "cthulhu", "event")}


def test_two_forgotten_turns_are_one_tap_in_the_sheet_and_one_step_to_undo(table):
    phone = table.phones[0]
    phone.take(phone.open("/do/turn?seat=2", headers=HTMX), "adds 2 safe draws")
    assert (table.view["active"], table.view["hands"]) == (2, [6, 6, 5])
    phone.log("undo")
    assert (table.view["active"], table.view["hands"]) == (0, [5, 5, 5])


def test_a_draw_out_of_turn_offers_to_catch_up_as_one_step_to_undo(table):
    south = table.phones[2]
    south.take(south.tap("end_turn 2"), "It really is South’s turn")
    assert (table.view["active"], table.view["hands"]) == (0, [6, 6, 6])
    south.press(south.open(), "Undo")
    assert (table.view["active"], table.view["deck"]) == (0, DECK_SIZE)


@pytest.mark.parametrize(
    ("tapped", "label", "expected"),
    [
        ("end_turn 2 cthulhu", "catch up", {"active": 2, "phase": "cthulhu", "hands": [6, 6, 5]}),
        ("end_turn 2", "An effect made South draw", {"active": 0, "hands": [5, 5, 6]}),
        ("play 2 dagon", "catch up", {"active": 2, "hands": [6, 6, 4]}),
        ("end_turn 2", "An extra turn", {"active": 0, "hands": [5, 5, 6]}),
        ("play 2 dagon", "South played it earlier", {"active": 0, "discard": ["dagon"], "deck": DECK_SIZE}),
        ("play 2 dagon", "Dagon has a star", {"active": 0, "discard": ["dagon"], "deck": DECK_SIZE}),
    ],
)
def test_a_move_out_of_turn_offers_what_may_have_happened(table, tapped, label, expected):
    table.creator.take(table.creator.tap(tapped), label)
    assert expected.items() <= table.view.items()


def test_the_log_rewinds_several_moves_and_puts_them_back(table):
    phone = table.phones[0]
    phone.log("play 0 dagon")
    early = table.view
    phone.log("end_turn 0", "end_turn 1 cthulhu", "lose 1")
    late = table.view
    phone.take(phone.open("/do/line?line=1", headers=HTMX), "Undo the 3 moves after it")
    assert table.view == early | {"version": 5}
    phone.take(phone.open("/log"), "Redo to here")
    assert table.view == late | {"version": 6}


@pytest.mark.parametrize("before", [[], ["draw 1 cthulhu"], ["draw 1 stargate"]], ids=str)
def test_fix_a_count_sets_every_pile_also_in_an_interrupt(table, before):
    phone = table.phones[0]
    phone.log(*before)
    phase = table.view["phase"]
    typed = {"deck": "18", "hand:1": "3", "discard:dagon": "2", "removed:omen": "1", "copies:other": "21"}
    assert phone.press(phone.open("/do/counts"), "Save", **typed).status == 200
    counts = {"deck": 18, "hands": [5, 3, 5], "discard": ["dagon"] * 2, "removed": ["omen"], "phase": phase}
    assert counts.items() <= table.view.items()
    assert table.view["remaining"]["other"] == 21


@pytest.mark.parametrize(
    ("typed", "why"),
    [({}, "Nothing was changed"), ({"deck": "2"}, "at least 5"), ({"hand:1": "x"}, "East: type a whole")],
)
def test_an_impossible_count_says_why_and_changes_nothing(table, typed, why):
    assert why in table.creator.press(table.creator.open("/do/counts"), "Save", **typed).words
    assert table.moves == []


def test_a_muddle_of_interrupts_is_left_by_naming_whose_turn_it_is(table):
    table.creator.log("end_turn 0 stargate", "draw 1 cthulhu")
    table.creator.take(table.creator.open("/do/turn?seat=2", headers=HTMX), "All that is settled")
    assert {"phase": "turn", "active": 2, "unaccounted": 0}.items() <= table.view.items()


def test_a_game_can_be_abandoned_and_the_next_one_started(table):
    table.creator.log("end_turn 0 cthulhu")
    table.creator.take(table.creator.open("/do/fix", headers=HTMX), "Abandon")
    assert table.view["ended_by"] == "abandoned"
    table.creator.post("/start")
    assert (table.view["phase"], table.moves) == ("turn", [])


def test_a_play_from_a_forgotten_turn_is_offered_first_with_no_draw(table):
    table.creator.log("catch_up 2")
    first = table.creator.tap("play 1 dagon").find("button", name="move")[0]
    table.creator.log(json.loads(first.attrs["value"]))
    assert {"active": 2, "deck": DECK_SIZE - 2, "discard": ["dagon"]}.items() <= table.view.items()


def test_an_extra_turn_is_on_offer_before_and_after_the_closing_draw(table):
    north = table.phones[0]
    north.take(north.open("/do/turn?seat=0", headers=HTMX), "An extra turn")
    north.log("end_turn 0")
    assert (table.view["active"], table.view["deck"]) == (0, DECK_SIZE - 1)
    north.log("skip 0")
    north.take(north.open("/do/turn?seat=0", headers=HTMX), "An extra turn")
    assert (table.view["active"], table.view["deck"]) == (0, DECK_SIZE - 1)


def test_everyone_who_was_caught_up_over_the_limit_is_asked(table):
    def asked():
        links = table.creator.open().find("a")
        return [each.attrs["href"][-1] for each in links if "as=discard&seat=" in each.attrs["href"]]

    table.creator.log("draw 0", "draw 1", "catch_up 2")
    assert asked() == ["0", "1"]
    table.creator.log("discard 0 dagon")
    assert asked() == ["1"]


def test_a_player_who_owes_no_discard_goes_on_at_once_and_is_offered_just_draws(table):
    north = table.phones[0]
    north.log("draw 0", "end_turn 0")
    board = north.press(north.open(), "I don’t have 7")
    assert (table.view["phase"], table.view["active"]) == ("turn", 1)
    north.press(board, "Log just draws")
    assert table.view["logging"] == table.stored.rules.logging == "draws"


def test_just_draws_never_asks_for_a_discard_or_shows_a_hand(host):
    table = host.table(record(logging="draws"))
    for _ in range(15):
        board = table.creator.press(table.creator.open(), "Safe card")
    assert (table.view["phase"], table.view["deck"]) == ("turn", DECK_SIZE - 15)
    assert not board.find(**{"class": "hand"})
    assert not table.creator.open("/do/counts").find("input", name="hand:0")
