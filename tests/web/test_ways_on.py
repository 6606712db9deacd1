"""From a refusal, or from any state at all, there is a way to go on."""

import json
import random

import pytest

from companion.engine.game import play
from companion.engine.refusal import Refusal
from companion.formats.record import move_from_json
from companion.store.queries import StoredGame
from companion.views.buttons import DRIFT_CODES
from companion.views.recovery_options import recovery_options
from tests.engine.support import DECK_SIZE, SIGN, SPELL, correct, game_after, move, repair, then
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
            repair(hands=[dice.choice((0, 0, 1, 9)) for _ in range(3)]),
            repair(deck=dice.randrange(8)),
            repair(copies={card: dice.randrange(3)}),
        )
    )


def test_every_refusal_by_the_counts_offers_a_repair_that_works_in_every_phase():
    seen = set()
    for seed in range(60):
        dice, game = random.Random(seed), game_after(keep_last_card=seed % 2 == 0)
        for _ in range(200):
            tried = move(any_move(dice))
            try:
                game = play(game, tried)
            except Refusal as refusal:
                if refusal.code in DRIFT_CODES:
                    seen.add((refusal.code, game.state.phase))
                    buttons = recovery_options(StoredGame(0, None, game), [tried], refusal, "").buttons
                    assert buttons, (seed, tried, str(refusal))
                    assert then(game, *json.loads(buttons[0].value)).head.move == tried
    assert seen >= {(code, phase) for code in DRIFT_CODES for phase in ("turn", "cthulhu", "event")}


def test_two_forgotten_turns_are_one_tap_in_the_sheet_and_one_step_to_undo(table):
    phone = table.phones[0]
    phone.take(phone.open("/do/fix", headers=HTMX), "South")
    assert (table.view["active"], table.view["hands"]) == (2, [6, 6, 5])
    phone.log("undo")
    assert (table.view["active"], table.view["hands"]) == (0, [5, 5, 5])


def test_a_draw_out_of_turn_offers_to_catch_up_as_one_step_to_undo(table):
    south = table.phones[2]
    south.take(south.tap("end_turn 2"), "It really is South’s turn")
    assert (table.view["active"], table.view["hands"]) == (0, [6, 6, 6])
    south.log("undo")
    assert (table.view["active"], table.view["deck"]) == (0, DECK_SIZE)


@pytest.mark.parametrize(
    ("tapped", "label", "expected"),
    [
        ("end_turn 2 cthulhu", "catch up", {"active": 2, "phase": "cthulhu", "hands": [6, 6, 5]}),
        ("end_turn 2", "An effect made South draw", {"active": 0, "hands": [5, 5, 6]}),
        ("play 2 dagon", "catch up", {"active": 2, "hands": [6, 6, 4]}),
        ("play 2 dagon", "The card allows it", {"active": 0, "discard": ["dagon"]}),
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
    late, log = table.view, phone.open("/log")
    phone.tap(json.loads(log.find("button", **{"aria-describedby": "words-1"})[0].attrs["value"]))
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
    table.creator.take(table.creator.open("/do/fix", headers=HTMX), "South")
    assert {"phase": "turn", "active": 2, "unaccounted": 0}.items() <= table.view.items()


def test_a_game_can_be_abandoned_and_the_next_one_started(table):
    table.creator.log("end_turn 0 cthulhu")
    table.creator.take(table.creator.open("/do/fix", headers=HTMX), "Abandon")
    assert table.view["ended_by"] == "abandoned"
    table.creator.post("/start")
    assert (table.view["phase"], table.moves) == ("turn", [])
