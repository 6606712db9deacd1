"""A tap that waited is already there, or it goes in, or it is named and offered."""

import json
import random
from collections import Counter

import pytest

from companion.engine.game import Game, tried
from companion.formats.record import move_from_json
from tests.engine.support import DECK_SIZE, as_json
from tests.simulated_scorekeeper import Scorekeeper
from tests.simulated_table import SimulatedTable, made_up_box

SEEDS = 40


def delivered(phone, moves, seen):
    """As the script sends the taps that have waited: one by one, each naming those before it."""
    keys = [f"{seen}-{number}" for number in range(len(moves))]
    return [phone.tap(move, seen, key=keys[n], after=keys[:n]) for n, move in enumerate(moves)]


def test_a_card_tapped_offline_goes_into_its_own_turn(table):
    north, east, _ = table.phones
    seen = north.stamp
    east.log("end_turn 0", "play 1 rare")
    assert north.tap("play 0 dagon", seen).status == 200
    assert {"discard": ["dagon", "rare"], "active": 1, "hands": [5, 4, 5]}.items() <= table.view.items()


def test_a_safe_draw_counts_once_after_a_catch_up_and_a_whole_round(table):
    north, east, _ = table.phones
    seen = north.stamp
    east.log("catch_up 1", "end_turn 1", "end_turn 2")
    assert north.tap("end_turn 0", seen).json["note"]
    assert (table.view["active"], table.view["deck"]) == (0, DECK_SIZE - 3)


def test_a_whole_turn_goes_in_after_a_short_outage(table):
    north, east, _ = table.phones
    seen = north.stamp
    east.log("draw 1")
    replies = delivered(north, ["play 0 dagon", "draw 1", "play 0 dagon", "draw 1", "end_turn 0"], seen)
    assert ["note" in reply.json for reply in replies] == [False, True, False, False, False]
    assert (table.view["hands"], table.view["active"]) == ([4, 7, 5], 1)


@pytest.mark.parametrize("logged_for_east", [[], ["end_turn 1", "end_turn 2"]], ids=str)
def test_a_player_who_was_cut_off_before_their_turn_can_still_log_it(table, logged_for_east):
    north, east, _ = table.phones
    seen = east.stamp
    north.log("end_turn 0", *logged_for_east)
    assert [reply.status for reply in delivered(east, ["play 1 dagon", "end_turn 1"], seen)] == [200, 200]
    assert (table.view["hands"][:2], table.view["discard"]) == ([6, 5], ["dagon"])


def test_a_retry_of_a_tap_that_was_already_there_still_counts_once(table):
    seen = table.creator.stamp
    table.phones[1].log("draw 1")
    assert [table.creator.tap("draw 1", seen, key="again").status for _ in range(2)] == [200, 200]
    assert len(table.moves) == 1


@pytest.mark.parametrize("theirs", ["end_turn 0", "catch_up 2"])
def test_two_accounts_of_one_draw_are_put_to_the_player(table, theirs):
    north, east, _ = table.phones
    seen = north.stamp
    east.log(theirs)
    before = table.view
    asked = north.tap({"type": "end_turn", "seat": 0, "event": True}, seen)
    assert (asked.refusal, table.view) == ("stale", before)
    assert "North drew an Event" in asked.words
    north.take(asked, "Log mine instead")
    assert (table.view["deck"], table.view["events_in_deck"]) == (before["deck"], 2)


@pytest.mark.parametrize(("label", "pile"), [("too", ["other", "dagon"]), ("instead", ["dagon"])])
def test_a_card_that_someone_may_have_logged_with_no_name_is_one_tap_either_way(table, label, pile):
    north, east, _ = table.phones
    seen = north.stamp
    east.log("play 0 other", "end_turn 0")
    asked = north.tap("play 0 dagon", seen)
    east.log("end_turn 1")
    assert north.take(asked, f"Log mine {label}").status == 200
    assert (table.view["discard"], table.view["active"]) == (pile, 2)


def test_a_round_that_someone_else_began_is_not_begun_twice(table):
    seen = table.creator.stamp
    everyone = {"type": "everyone", "does": "draw"}
    table.phones[1].log(everyone)
    table.creator.take(table.creator.tap([everyone, as_json("finish_round")], seen), "Log mine too")
    assert (table.view["deck"], table.view["round"]) == (DECK_SIZE - 3, None)


class Outage:
    """The player on turn taps their moves offline. The others log some of them too, and play on."""

    def __init__(self, table, dice):
        self.table, self.dice, self.seen = table, dice, table.creator.stamp
        self.seat, self.taps, self.logged_by_others = table.view["active"], [], Counter()
        self.is_tapping, self.turns_left = True, dice.randrange(5)

    def others_log(self, move):
        """False if the table cannot go on until the phone is back."""
        is_tapped, sent = self.is_tapping, move
        game = self.table.host.tables.get(self.table.code).require_game().game
        if is_tapped:
            self.taps.append(move)
            interrupts = move["type"] == "draw" and "card" in move
            self.is_tapping = not interrupts and move["type"] not in ("end_turn", "skip", "everyone")
            can_be_missed = self.is_tapping and move["type"] in ("play", "draw", "transfer", "shuffle")
            if can_be_missed and self.dice.random() < 0.6:
                return True
            if not self.is_tapping and self.dice.random() < 0.3:
                return False
            is_plain = move == {"type": "end_turn", "seat": self.seat} and game.state.hands[self.seat] < 6
            if is_plain and self.dice.random() < 0.3:
                sent = {"type": "catch_up", "seat": game.state.up_next}
        if not isinstance(tried(game, [move_from_json(sent)]), Game):
            return False
        self.table.phones[self.seat - 1].log(sent)
        self.logged_by_others[json.dumps(move)] += is_tapped
        self.turns_left -= move["type"] == "end_turn" and not is_tapped
        return True

    def end(self):
        phone, asked, told_there = self.table.phones[self.seat], [], Counter()
        keys = [f"{self.seen}-{number}" for number in range(len(self.taps))]
        for number, move in enumerate(self.taps):
            before = self.table.view
            reply = phone.tap(move, self.seen, key=keys[number], after=keys[:number])
            said_not_logged = reply.status != 200 or "note" in reply.json
            assert (self.table.view == before) == said_not_logged
            if reply.status != 200:
                asked.append(reply)
            elif said_not_logged:
                told_there[json.dumps(move)] += 1
        assert told_there == +self.logged_by_others, (self.taps, self.table.moves[-12:])
        for reply in asked:
            assert phone.take(reply, reply.find("button", name="move")[0].words).status == 200
        return len(self.taps), told_there.total(), len(asked)


@pytest.mark.slow
@pytest.mark.parametrize("logging", ["all", "draws"])
def test_a_table_that_plays_on_while_one_phone_holds_its_taps_ends_as_the_real_one(host, logging):
    totals = Counter()

    def reconnect(outage):
        totals.update(dict(zip(("taps", "there", "asked"), outage.end(), strict=True)))

    for seed in range(SEEDS):
        keeper = Scorekeeper(SimulatedTable(seed, 4, deck=made_up_box()), logging)
        table, dice, outage = host.table(keeper.record()), random.Random(seed), None

        for moves in keeper:
            for move in moves:
                view = table.view
                if not outage and (view["phase"], view["round"]) == ("turn", None) and dice.random() < 0.5:
                    outage = Outage(table, dice)
                went_on = outage and outage.others_log(move)
                if outage and (not went_on or (not outage.is_tapping and outage.turns_left <= 0)):
                    was_tapped = outage.taps[-1] is move
                    reconnect(outage)
                    outage, went_on = None, went_on or was_tapped
                if not went_on:
                    table.creator.log(move)
        if outage:
            reconnect(outage)
        truth, view = keeper.counts(), table.view
        assert {name: view[name] for name in truth} == truth, seed
        assert logging == "draws" or sorted(view["discard"]) == sorted(keeper.table.discard)
    assert totals["taps"] > totals["there"] + totals["asked"] and totals["there"] > 50
