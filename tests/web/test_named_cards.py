"""A card that is named in play is a card: everywhere, at once, and in the next game."""

import json

import pytest

from tests.engine.support import CARDS, DECK_SIZE, as_json, record
from tests.web.support import HTMX

FOUR_PILES = [card for card in CARDS if card["id"] not in ("stargate", "dagon", "rare")]


@pytest.fixture
def table(host):
    return host.table(record(cards=FOUR_PILES))


def name(phone, typed, sheet="/do/cards"):
    page = phone.open(sheet, headers=HTMX)
    reply = phone.press(page, "Log it", label=typed)
    assert reply.status == 200, reply.words
    return reply


def quick_cards(phone):
    moves = [json.loads(each.attrs["value"]) for each in phone.open().find("button", name="move")]
    return [move["card"] for move in moves if isinstance(move, dict) and move["type"] == "play"]


def card(table, card_id):
    return table.stored.deck.by_id[card_id]


def test_a_named_card_is_a_button_a_row_and_a_card_of_the_deck_at_once(table):
    north, east, _ = table.phones
    name(north, "Fog")
    assert table.view["discard"] == ["fog"]
    assert "fog" in quick_cards(east)
    assert east.open("/do/counts").find("input", name="discard:fog")
    assert (card(table, "fog").copies, card(table, "fog").counted, card(table, "other").copies) == (
        1,
        False,
        19,
    )


def test_a_correction_moves_a_count_between_the_unnamed_and_a_named_card(table):
    north, east, _ = table.phones
    name(north, "Dagon")
    north.log("transfer discard 0 dagon", "play 0 other")
    name(east, "Fog")
    board = north.press(north.open("/do/counts"), "Save", **{"discard:other": "0", "discard:dagon": "1"})
    assert sorted(table.view["discard"]) == ["dagon", "fog"]
    assert "Dagon 0 → 1" in board.words


@pytest.mark.parametrize(
    ("next_move", "is_kept"), [("end_turn 0", False), ("play 0 fgo", True), ("redo", True)]
)
def test_a_name_that_was_undone_goes_with_the_next_move_unless_that_needs_it(table, next_move, is_kept):
    north, total = table.phones[0], table.stored.deck.total
    north.press(name(north, "Fgo"), "Undo")
    north.log(next_move)
    assert ("fgo" in table.stored.deck.by_id, table.stored.deck.total) == (is_kept, total)


def test_any_named_card_can_come_back_from_the_pile(table):
    north = table.phones[0]
    name(north, "Fog")
    name(north, "Mist")
    north.take(north.open("/do/effect?does=take_back", headers=HTMX), "Fog")
    assert table.view["discard"] == ["mist"]


@pytest.mark.parametrize("spelling", ["fog", " FOG ", "Fóg"])
def test_another_spelling_is_the_same_card(table, spelling):
    name(table.phones[0], "Fog")
    name(table.phones[0], spelling)
    assert table.view["discard"] == ["fog", "fog"]


def test_an_event_named_after_a_star_card_is_one_card_and_offers_its_effect(table):
    north, east, _ = table.phones
    north.press(north.open(), "Event")
    east.log("play 1 other")
    name(north, "stargate", "/do/name-event")
    assert table.view["phase"] == "event"
    north.log("draw 2")
    assert north.open().find("a", href=f"{table.home}/do/draw?seat=1")
    north.log("resolve")
    assert (table.view["removed"], table.view["unnamed_events"]) == (["stargate"], 0)
    assert [each.name for each in table.stored.deck.events].count("Stargate") == 1


def test_a_start_that_is_taken_back_does_not_count_the_last_games_plays_twice(table):
    north = table.phones[0]
    name(north, "Fog")
    north.log("abandon")
    north.post("/start")
    once = table.stored.card_plays
    assert north.post("/take-back-start", {"stamp": north.stamp}).status < 400
    north.post("/start")
    assert table.stored.card_plays == once == {"fog": 4}


def test_a_name_is_never_lost_and_the_most_played_cards_lead_the_next_game(host):
    table = host.table(record(cards=FOUR_PILES, logging="draws"))
    north = table.phones[0]
    for letter in "ABCDEFGHIJKL":
        name(north, f"Card {letter}")
    north.log("play 0 card-l", "play 0 card-l", "play 0 card-k")
    during = quick_cards(north)
    north.log("abandon")
    north.post("/rules", {"logging": "all"})
    north.post("/start")
    assert (during, quick_cards(north)[:2]) == ([], ["card-l", "card-k"])
    assert len(table.stored.deck.of_kind("action")) == 13
    assert card(table, "card-l").copies == 3
    before = quick_cards(north)
    north.log(*[f"play {table.view['active']} card-b"] * 2)
    assert quick_cards(north) == before


def test_a_card_added_in_the_editor_is_a_button_in_the_running_game(table):
    north = table.phones[0]
    north.post("/deck", {"name": "Fog", "kind": "action", "copies": "3", "from_catch_all": "on"})
    assert "fog" in quick_cards(north)
    north.log("play 0 fog")
    assert (table.view["remaining"]["fog"], table.view["deck"]) == (2, DECK_SIZE - 6)


def test_a_named_card_has_no_star_until_the_table_says_so(table):
    north, east, _ = table.phones
    name(north, "Dagon")
    refused = east.tap("play 1 dagon")
    assert refused.refusal == "not_a_star_card"
    east.take(refused, "has a star")
    assert card(table, "dagon").star
    name(east, "Ambush", "/do/cards?seat=me")
    assert card(table, "ambush").star


def test_a_name_that_is_typed_while_another_phone_logs_is_saved(table):
    north, east, _ = table.phones
    north.press(north.open(), "Event")
    sheet = north.open("/do/name-event", headers=HTMX)
    east.log("draw 1")
    assert north.press(sheet, "Log it", label="Tide").status == 200
    north.log("resolve")
    assert table.view["removed"] == ["tide"]


@pytest.mark.parametrize(
    ("typed", "code"), [("", "malformed"), ("x" * 81, "malformed"), ("Stargate", "wrong_kind")]
)
def test_a_name_that_cannot_be_a_hand_card_changes_nothing(table, host, typed, code):
    north, before = table.phones[0], host.dump()
    assert north.press(north.open("/do/cards", headers=HTMX), "Log it", label=typed).refusal == code
    assert host.dump() == before


def test_one_tap_gives_the_copies_and_the_total_stays(table):
    north, total = table.phones[0], table.stored.deck.total
    name(north, "Fog")
    north.post("/copies", {"card": "fog", "copies": "4"})
    assert (card(table, "fog").copies, card(table, "fog").counted, table.stored.deck.total) == (
        4,
        True,
        total,
    )
    north.log("play 0 fog")
    assert table.view["remaining"]["fog"] == 2
    assert north.post("/copies", {"card": "fog", "copies": "99"}).refusal == "bad_count"


def test_an_effect_is_offered_once_it_has_followed_a_card_twice(table):
    north = table.phones[0]
    name(north, "Thief")
    north.log("transfer 1 0", "undo", "transfer 2 0")
    assert card(table, "thief").effect is None
    north.log("play 0 thief", "transfer 1 0", "play 0 thief")
    north.press(north.open(), "South")
    assert table.moves[-1] == as_json("transfer 2 0")


def test_the_labels_of_a_record_become_cards_with_the_next_tap(host):
    table = host.table(record(cards=FOUR_PILES) | {"moves": [as_json("play 0 other Fog")] * 2})
    assert "fog" in quick_cards(table.phones[0])
    table.phones[0].log("play 0 fog")
    assert table.view["discard"] == ["fog"] * 3


def test_copies_can_be_given_once_the_game_is_over(table):
    north = table.phones[0]
    name(north, "Fog")
    north.log("abandon")
    assert north.open("/piles").find("button", name="copies")
    assert not north.post("/copies", {"card": "fog", "copies": "4", "back": "piles"}).find(
        "button", name="copies"
    )


def test_the_labels_of_a_finished_record_are_cards_in_the_next_game(host):
    table = host.table(record() | {"moves": list(map(as_json, ["play 0 other Fog", "abandon"]))})
    table.creator.post("/start")
    assert "fog" in table.view["remaining"]
