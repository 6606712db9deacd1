import pytest
from msgspec.structs import replace

from companion.engine.game import MAX_MOVES
from companion.engine.refusal import Refusal
from tests.engine.support import CARDS, SPELL, correct, game_after, refusal, repair

AWAKE = "end_turn 0 cthulhu"
EMPTY_HAND = ["play 0 other"] * 4 + [f"play 0 {SPELL}"]

REFUSED = {
    "game_over": [[AWAKE, "lose 0", "shuffle"], ["abandon", "end_turn 0"]],
    "wrong_phase": [
        ["counter 0"],
        ["resolve"],
        [AWAKE, "end_turn 0"],
        ["end_turn 0 stargate", "skip 0"],
        ["draw 0", "end_turn 0", "end_turn 0"],
        [AWAKE, correct(active=1)],
        [AWAKE, "catch_up 1"],
    ],
    "not_your_turn": [["end_turn 1"], ["skip 2"], [AWAKE, "counter 1"], [AWAKE, "lose 2"]],
    "not_a_star_card": [["play 1 dagon"], [AWAKE, "play 0 dagon"]],
    "empty_hand": [
        [*EMPTY_HAND, "play 0 other"],
        [*EMPTY_HAND, "transfer 0 1"],
        [*EMPTY_HAND, AWAKE, "pass 0"],
    ],
    "last_card": [[*EMPTY_HAND[:4], f"discard 0 {SPELL}"]],
    "none_left": [
        ["play 0 rare", "play 0 rare"],
        ["transfer discard 0 dagon"],
        ["draw 1 omen", "draw 1 omen"],
        [AWAKE, "draw 1 cthulhu", "draw 2 cthulhu"],
        ["draw 1"] * 19,
        [f"discard {seat} {SPELL}" for seat in range(3)] + [AWAKE, "counter 0"],
    ],
    "wrong_kind": [
        ["play 0 stargate"],
        ["end_turn 0 dagon"],
        ["transfer 0 1 cthulhu"],
        ["play 0 dagon Fog"],
        [correct(discard=["stargate"])],
        [correct(removed=["dagon"])],
    ],
    "unknown_card": [["play 0 joker"], ["end_turn 0 joker"], [repair(copies={"joker": 1})]],
    "bad_seat": [
        ["draw 3"],
        [{"type": "draw", "seat": -1}],
        ["leave 1", "draw 1"],
        ["swap 1 1"],
        ["transfer 1 1"],
        [AWAKE, "pass 0 0"],
        ["leave 1", correct(active=1)],
    ],
    "bad_count": [
        [correct(deck=4)],
        [correct(deck=99)],
        [correct(hands=[5, -1, 5])],
        [correct(hands=[5, 99, 5])],
        [correct(discard=["rare", "rare"])],
        ["leave 1", correct(hands=[5, 1, 5])],
        [repair(copies={"cthulhu": 0})],
        [AWAKE, "draw 1 cthulhu", repair(copies={"cthulhu": 1})],
    ],
    "nothing_to_undo": [["undo"], ["shuffle", "rewind 2"]],
    "nothing_to_redo": [["redo"], ["shuffle", "undo", "reverse", "redo"], ["shuffle", "undo", "forward 2"]],
    "malformed": [["dance"], ["play 0"], ["transfer discard 0"], ["rewind 0"], [correct(hands=[5, 5])]],
}


@pytest.mark.parametrize(
    ("code", "moves"), [(code, moves) for code, cases in REFUSED.items() for moves in cases]
)
def test_an_impossible_move_is_refused_with_its_code(code, moves):
    assert refusal(game_after(*moves[:-1]), moves[-1]) == code


def test_a_game_holds_a_limited_number_of_moves():
    assert refusal(replace(game_after(), version=MAX_MOVES), "shuffle") == "too_many_moves"


def test_a_counterspell_is_accepted_while_a_copy_remains_anywhere():
    game = game_after(f"discard 0 {SPELL}", AWAKE, "counter 0")
    assert game.state.remaining[SPELL] == 1


def _with_copies(card_id, copies):
    return [entry | {"copies": copies} if entry["id"] == card_id else entry for entry in CARDS]


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"players": 2}, "3 to 6 players"),
        ({"cthulhus": 0}, "at least one Cthulhu"),
        ({"cthulhus": 5}, "the box holds 4"),
        ({"cards": _with_copies(SPELL, 2)}, "a Counterspell each"),
        ({"cards": _with_copies("other", 1)}, "need 12 cards"),
        ({"cards": CARDS[1:]}, "exactly one entry"),
    ],
)
def test_a_box_that_cannot_be_dealt_says_why(setup, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        game_after(**setup)
    assert caught.value.code == "malformed"
