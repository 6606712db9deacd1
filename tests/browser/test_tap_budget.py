"""What each single thing costs, on a deck that has learnt its cards. `pytest -s` prints the figures."""

import pytest
from playwright.sync_api import expect

from companion.formats.record import replay
from tests.browser.players import Entry, Players, at_a_learnt_table, learnt_game
from tests.engine.support import as_json, shown, then
from tests.simulated_table import NAMES

pytestmark = pytest.mark.slow

EVENT = {"type": "end_turn", "seat": 0, "event": True}
ALL_DRAW, ALL_DISCARD = ({"type": "everyone", "does": does} for does in ("draw", "discard"))
PASS_CARDS, FINISH = {"type": "pass_cards", "step": 1}, {"type": "finish_round"}
AWAKE = "end_turn 0 cthulhu"
ONE_CTHULHU = [ALL_DRAW, "draw 2 cthulhu", "counter 2", FINISH, "resolve"]

# The budget, the moves that came before, and the moves to log. It is seat 0's turn.
AT_BOTH_LEVELS = {
    "a safe draw": (1, [], ["end_turn 0"]),
    "Cthulhu": (1, [], [AWAKE]),
    "a Counterspell": (1, [AWAKE], ["counter 0"]),
    "an Elder Sign": (1, [AWAKE], ["pass 0 2"]),
    "no defence": (1, [AWAKE], ["lose 0"]),
    "an Event": (2, [], [EVENT, "resolve"]),
    "everyone draws safely": (1, [EVENT], [ALL_DRAW, FINISH, "resolve"]),
}
JUST_DRAWS = {
    "someone else draws": (3, [], ["draw 2"]),
    "a skip": (2, [], ["skip 0"]),
    "an extra turn": (2, [], ["next_turn 0"]),
    "everyone draws, and one counters Cthulhu": (4, [EVENT], ONE_CTHULHU),
}
EVERY_CARD = {
    "a star card out of turn": (2, [], ["play 2 jinx"]),
    "someone else draws": (3, [], ["play 0 undertow", "draw 2"]),
    "a theft": (2, [], ["play 0 pickpocket", "transfer 2 0"]),
    "a skip": (2, [], ["play 0 lull", "skip 0"]),
    "a swap": (1, ["play 0 barter"], ["swap 0 2"]),
    "a reordering": (1, ["play 0 riptide"], ["rearrange 0 3"]),
    "an extra turn": (1, ["play 0 second-wind"], ["next_turn 0"]),
    "a card back": (1, ["play 0 jinx", "play 0 salvage"], ["transfer discard 0 jinx"]),
    "a draw from the bottom": (1, ["play 0 trawl"], [{"type": "end_turn", "seat": 0, "bottom": True}]),
    "everyone passes a card": (1, ["end_turn 0 current"], [PASS_CARDS, "resolve"]),
    "everyone discards": (1, ["end_turn 0 storm"], [ALL_DISCARD, FINISH, "resolve"]),
    "everyone discards, and one is named": (
        3,
        ["end_turn 0 storm"],
        [ALL_DISCARD, "discard 2 lull", FINISH, "resolve"],
    ),
    "everyone draws, and one counters Cthulhu": (4, ["end_turn 0 flood"], ONE_CTHULHU),
}


def position(view):
    return {name: value for name, value in view.items() if name not in ("version", "odds")}


@pytest.mark.parametrize("count", [1, 4], ids=["one phone", "four phones"])
@pytest.mark.parametrize(
    ("logging", "rows"), [("draws", JUST_DRAWS), ("all", EVERY_CARD)], ids=["draws", "all"]
)
def test_each_single_thing_is_within_its_budget(new_phone, server, logging, rows, count):
    table, rows, spent = server.table(learnt_game(logging)), AT_BOTH_LEVELS | rows, {}
    dealt = replay(learnt_game(logging)).games[0]
    phones = at_a_learnt_table([new_phone() for _ in range(count)], logging, table).phones
    for name, (_, before, moves) in rows.items():
        for move in before:
            table.log(move)
        version = table.view["version"]
        players = Players([phone.reaches(version) for phone in phones], logging)
        entries, taps = [Entry(move, move.get("seat", 0)) for move in map(as_json, moves)], players.taps
        while entries:
            players.log(entries)
        spent[name] = players.taps - taps
        assert position(table.view) == position(shown(then(dealt, *before, *moves)))
        table.log(f"rewind {table.view['version'] - version + len(before)}")
    print(f"\n{logging}, {len(phones)} phones: {spent}")
    assert {name: taps for name, taps in spent.items() if taps > rows[name][0]} == {}


def test_looking_at_the_top_three_and_noting_them_takes_four_taps(new_phone, server):
    table = server.table(learnt_game())
    phone = new_phone().sit_at(table, NAMES[0])
    with phone.spending(4):
        phone.tap(phone.page.locator("#hand [value*=spyglass]"))
        phone.tap(phone.page.locator("#offer [name=look][value='']"))
        phone.tap(phone.page.locator("[name=next][value=event]"))
        phone.tap(phone.page.locator("[name=next][value*=cthulhu]"))
    expect(phone.page.locator(".sheet")).to_have_count(0)
    noted = phone.open(f"/t/{table.code}/notes").page.locator("#noted-top button")
    expect(noted).to_have_class(["card safe", "card event", "card cthulhu"])


def test_changing_a_move_made_three_moves_ago_takes_three_taps(new_phone, server):
    table = server.table(learnt_game())
    table.log("play 0 jinx", "end_turn 0", "end_turn 1")
    phone = new_phone().sit_at(table, NAMES[0])
    with phone.spending(3):
        phone.tap(phone.page.locator("#last")).tap(phone.page.locator("#line-1 a"))
        phone.tap(phone.page.locator(".sheet [value*=spyglass]")).reaches(4)
    assert (table.view["discard"], table.view["active"]) == (["spyglass"], 2)
