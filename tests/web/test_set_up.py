"""The steps before a game: the box, the players and the deal."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.web.context import Hosting
from tests.web.support import Host
from tests.web.test_seats import names

BOX = {"elder_signs": "8", "counterspells": "6", "events": "5", "others": "40"}


def test_a_counted_box_is_dealt_by_the_chosen_rules_and_seating(host):
    table = host.lobby("Ann", "Bob", "Cy", "Di", **BOX)
    for _ in range(2):
        table.creator.post("/seats", {"seat": table.seat_id("Ann"), "place": "2"})
    table.creator.post("/seats", {"drop": table.seat_id("Di")})
    table.creator.post("/seats", {"name": "No phone"})
    first = {"first": table.seat_id("Ann")}
    for choice in (
        {"sheet": "de"},
        {"variant": "green"},
        {"ending": "last_survivor"},
        {"cthulhus": "3"},
        first,
    ):
        table.phones[0].post("/rules", choice)
    table.phones[1].press(table.phones[1].open("/deal"), "We have dealt")
    game = table.creator.open("/games/1/record.json").json
    assert (game["players"], game["first"]) == (["Cy", "Bob", "Ann", "No phone"], 2)
    assert list(game["rules"].values()) == ["next", False, "green", 3, "last_survivor", "draws"]
    assert table.view["deck"] == 40 + 8 - 16 + 5 + 3


def test_a_program_still_moves_a_seat_up_and_round_the_table(host):
    table = host.lobby(*"ABC")
    table.creator.post("/seats", {"up": table.seat_id("B")})
    assert names(table) == [*"BAC"]
    table.creator.post("/seats", {"up": table.seat_id("B")})
    assert names(table) == [*"ACB"]


def test_a_new_table_logs_just_draws_and_a_record_keeps_every_card(host, table):
    lobby = host.lobby()
    assert (lobby.stored.rules.logging, table.stored.rules.logging) == ("draws", "all")
    lobby.creator.press(lobby.creator.open("/deal"), "Every card")
    assert lobby.stored.rules.logging == "all"


def test_a_table_from_the_first_release_keeps_logging_every_card(tmp_path):
    database = shutil.copy(Path(__file__).parents[1] / "store/formats/format_1.sqlite3", tmp_path)
    with closing(Host(Path(database))) as host:
        assert {table.rules.logging for table in host.tables.store.tables()} == {"all"}


def test_a_box_is_counted_once_and_offered_for_the_next_table_but_the_practice_deck_is_not(host):
    first = host.lobby(**BOX)
    phone = first.creator
    phone.post("/rules", {"logging": "all"})
    phone.request("POST", "/new", data={"practice": "yes"})
    reply = phone.press(phone.request("GET", "/new"), "Same box")
    second = host.tables.get(reply.response.request.path).table
    assert second.code != first.code
    assert (second.deck, second.rules.logging) == (first.stored.deck, "draws")
    assert not host.lobby().creator.request("GET", "/new").find(id="same-box")


def test_going_back_to_the_box_shows_the_counts_and_changes_only_them(host):
    table = host.lobby(*"ABC", **BOX | {"others": "5", "dagons": "2"})
    table.creator.post("/rules", {"cthulhus": "3"})
    assert table.creator.open().find("a", href=f"{table.home}/box")
    page = table.creator.open("/box")
    assert page.fields(page.find(id="box")[0]) == BOX | {"others": "5", "dagons": "2", "stargates": ""}
    assert table.creator.press(page, "Next", others="1").refusal == "malformed"
    assert table.creator.press(page, "Next", others="52").find(id="seating")
    copies = {card.id: card.copies for card in table.stored.deck.cards}
    assert (copies["other"], copies["dagon"], copies["cthulhu"], names(table)) == (50, 2, 3, [*"ABC"])


def test_a_deck_with_cards_of_its_own_is_edited_and_never_recounted(host):
    table = host.lobby(**BOX)
    page = table.creator.open("/box")
    table.creator.post("/deck", {"name": "Fog", "copies": "3"})
    before = table.stored.deck
    assert table.creator.press(page, "Next").refusal == "stale"
    assert table.creator.open("/box").find(id="copies")
    assert table.stored.deck == before


def test_each_pile_to_count_says_how_to_recognise_it(host):
    page = host.phone().open("/new")
    piles = [field.attrs for field in page.find("input") if "required" in field.attrs]
    assert {pile["name"] for pile in piles} == BOX.keys()
    assert len({page.find(id=pile["aria-describedby"])[0].words for pile in piles}) == len(BOX)


@pytest.mark.parametrize("choice", [{"cthulhus": "0"}, {"cthulhus": "6"}, {"logging": "some"}, {}])
def test_a_choice_that_is_not_on_offer_changes_nothing(host, choice):
    table = host.lobby()
    before = table.stored
    assert table.creator.post("/rules", choice).refusal == "malformed"
    assert table.stored == before


@pytest.mark.parametrize(("sheet", "marked"), [("fr", False), ("de", True)])
def test_green_cthulhus_are_a_house_rule_under_the_german_sheet_only(host, sheet, marked):
    creator = host.lobby().creator
    creator.post("/rules", {"sheet": sheet})
    page = creator.post("/rules", {"variant": "green"})
    assert bool(page.find(id="house-rule-variant")) == marked
    assert ("House rule" in page.find("summary")[0].words) == marked


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"counterspells": "2"}, "need a Counterspell each"),
        ({"others": "1"}, "need 12 cards"),
        ({"events": ""}, "Events: type a number"),
        ({"dagons": "41"}, "Dagons count among"),
        ({"others": "1000"}, "0 to 999"),
    ],
)
def test_a_box_that_cannot_be_dealt_says_why(host, change, why):
    assert why in host.phone().post("/new", BOX | change).words
    assert host.tables.store.tables() == []


def test_a_game_needs_three_seats_and_two_taps_on_start_begin_one_game(host):
    table = host.lobby("Ann", "Bob")
    assert not table.creator.open("/deal").find(name="dealt")
    assert table.creator.post("/start").refusal == "malformed"
    table.visitor().sit("Cy").post("/start")
    table.creator.log("shuffle")
    table.phones[0].post("/start")
    assert len(host.tables.store.headings(table.stored)) == len(table.moves) == 1


def test_start_is_refused_with_the_new_numbers_when_a_player_sat_meanwhile(host):
    table = host.lobby(*"ABCDE", **BOX)
    screen = table.creator.open("/deal")
    table.visitor().sit("F")
    reply = table.creator.press(screen, "We have dealt")
    assert (reply.refusal, host.tables.get(table.code).current) == ("stale", None)
    assert f"6 players, with {48 - 24 + 5 + 2} in the deck" in reply.words


def test_start_goes_through_after_changes_that_leave_the_deal_alone(host):
    table = host.lobby(*"ABC", **BOX)
    screen = table.creator.open("/deal")
    table.phones[0].post("/seats", {"seat": table.seat_id("A"), "name": "Ann"})
    table.phones[0].post("/rules", {"logging": "all"})
    assert table.creator.press(screen, "We have dealt").find(id="board")


def test_a_rematch_shows_the_deal_first_only_when_it_differs(table):
    table.creator.log("abandon")
    assert table.creator.press(table.creator.open(), "Rematch").find(id="board")
    table.creator.log("abandon")
    table.visitor().sit("West")
    assert table.creator.press(table.creator.open(), "Rematch").find(id="dealing")
    assert table.view["phase"] == "over"


def test_the_deal_of_a_running_game_can_be_read_again(host):
    table = host.lobby(*"ABC", **BOX)
    before = table.creator.open("/deal")
    table.creator.press(before, "We have dealt")
    table.creator.post("/rules", {"cthulhus": "3"})
    assert table.creator.open("/do/deal").find(id="dealing")[0].words == before.find(id="dealing")[0].words


def test_only_the_latest_recap_offers_a_rematch_and_only_to_the_table(table):
    def offers(phone, number):
        return bool(phone.open(f"/games/{number}").find(name="rematch"))

    assert not offers(table.creator, 1)
    table.creator.log("abandon")
    assert not offers(table.visitor(), 1)
    assert table.creator.press(table.creator.open("/games/1"), "Rematch").find(id="board")
    assert table.creator.open("/games/1").find(id="story")
    table.creator.log("abandon")
    assert (offers(table.creator, 1), offers(table.creator, 2)) == (False, True)


def test_a_practice_game_is_two_taps_from_the_front_page(host):
    phone = host.phone()
    assert phone.press(phone.press(phone.open("/"), "Look around"), "Try it now").find(id="board")


def test_made_up_players_avoid_a_name_that_is_taken(host):
    table = host.lobby("player 1")
    table.creator.post("/start", {"fill": "yes"})
    assert names(table) == ["player 1", "Player 2", "Player 3"]


def test_a_lone_phone_is_pointed_to_the_middle_of_the_table(host):
    table = host.lobby()
    assert table.creator.open("/deal").find(id="only-phone")
    table.visitor().sit("Ann")
    assert not table.creator.open("/deal").find(id="only-phone")


def test_the_pocket_edition_offers_nothing_that_needs_another_phone(tmp_path):
    with closing(Host(tmp_path / "db", Hosting(pocket=True))) as host:
        table = host.lobby()
        table.creator.post("/seats", {"name": "Ann"})
        pages = [
            table.creator.open(path) for path in ("", f"?seat={table.seat_id('Ann')}", "/deal", "/settings")
        ]
        for page in (*pages, table.creator.request("GET", "/")):
            for absent in ("/sit", "/join", "/share", "qr.svg", "seats_closed", "new_code"):
                assert absent not in page.text
        assert table.creator.press(pages[-1], "Delete").find(id="deleted")
