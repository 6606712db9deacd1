"""Opening a table, taking a seat, and getting it back."""

import pytest

from companion.tables.codes import hashed
from tests.web.support import Phone

BOX = {"elder_signs": "8", "counterspells": "6", "events": "5", "others": "40"}


def names(table):
    return [seat.name for seat in table.stored.seats]


def seat_of(table, phone):
    seat = table.stored.seat_of(hashed(phone.secret))
    return seat and seat.name


def ask_for(table, name):
    """The player's second browser, and the number that it shows."""
    browser = table.visitor()
    page = browser.press(browser.open("/seat"), name)
    return browser, page.find("strong", **{"class": "code"})[0].words


def test_a_counted_box_is_dealt_by_the_chosen_rules_and_seating(host):
    table = host.lobby("Ann", "Bob", "Cy", "Di", **BOX)
    table.creator.post("/seats", {"up": table.seat_id("Ann")})
    table.creator.post("/seats", {"drop": table.seat_id("Di")})
    table.creator.post("/seats", {"name": "No phone"})
    first = {"first": table.seat_id("Ann")}
    for choice in ({"sheet": "de"}, {"variant": "green"}, {"ending": "last_survivor"}, first):
        table.phones[0].post("/rules", choice)
    table.phones[1].post("/start")
    game = table.creator.open("/games/1/record.json").json
    assert (game["players"], game["first"]) == (["Bob", "Cy", "Ann", "No phone"], 2)
    assert list(game["rules"].values()) == ["next", False, "green", 2, "last_survivor", "draws"]
    assert table.view["deck"] == 40 + 8 - 16 + 5 + 2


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
    assert "3 to 6 players" in table.creator.post("/start").words
    table.visitor().sit("Cy").post("/start")
    table.creator.log("shuffle")
    table.phones[0].post("/start")
    assert len(host.tables.store.headings(table.stored)) == len(table.moves) == 1


def test_a_double_tap_on_sit_down_keeps_the_seat(host):
    table = host.lobby()
    phone, twin = table.visitor(), table.visitor()
    phone.open()
    twin.client.set_cookie("phone", phone.secret or "")  # The second tap leaves before the first reply.
    phone.sit("Ann")
    twin.sit("Ann")
    assert (names(table), seat_of(table, twin)) == (["Ann"], "Ann")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        (" ann ", "already has a seat"),
        ("  ", "Type a name"),
        ("x" * 41, "limit is 40"),
        ("a\x1b[2J", "control"),
    ],
)
def test_a_name_that_is_taken_empty_too_long_or_not_text_is_refused(host, name, why):
    table = host.lobby("Ann")
    assert why in table.visitor().post("/sit", {"name": name}).words
    assert names(table) == ["Ann"]


def test_a_seventh_player_and_a_latecomer_watch(host, table):
    assert "still watch" in host.lobby(*"ABCDEF").visitor().post("/sit", {"name": "G"}).words
    assert table.visitor().post("/sit", {"name": "Late"}).status == 422
    assert table.creator.post("/seats", {"drop": table.seat_id("East")}).status == 422
    assert names(table) == ["North", "East", "South"]


def test_a_phone_keeps_its_seat_over_a_restart_and_a_rematch(host, table):
    table.creator.log("abandon")
    host.restart()
    east = table.phones[1]
    assert east.post("/start").find(id="stage")[0].attrs["data-seat"] == "1"
    assert east.request("GET", "/").find("a", href=table.home)


@pytest.mark.parametrize(("approver", "notes_follow"), [(0, True), (1, False)])
def test_any_seated_phone_gives_a_seat_back_but_only_the_old_browser_its_notes(table, approver, notes_follow):
    old, judge = table.phones[0], table.phones[approver]
    old.post("/notes", {"mark": '["rare"]'})
    browser, number = ask_for(table, "North")
    assert browser.tap("draw 0").status == 403
    assert f"A phone showing {number} asks for North’s seat" in judge.open().words
    judge.press(judge.open(), "Approve")
    browser.log("draw 1")
    assert (seat_of(table, browser), old.tap("draw 0").status) == ("North", 403)
    assert (
        any("rare" in each.attrs["value"] for each in browser.open("/notes").find(name="unmark"))
        == notes_follow
    )


def test_nobody_approves_their_own_request_and_a_refused_one_is_gone(table):
    browser, number = ask_for(table, "North")
    assert browser.post("/claims", {"approve": number}).status == 403
    table.phones[1].post("/claims", {"refuse": number})
    assert "already been answered" in table.phones[2].post("/claims", {"approve": number}).words
    assert (seat_of(table, browser), seat_of(table, table.phones[0])) == (None, "North")


def test_asking_again_keeps_the_number_and_another_phone_cannot_inherit_it(table):
    browser, number = ask_for(table, "North")
    browser.post("/sit", {"seat": table.seat_id("North")})
    assert [claim.number for claim in table.stored.claims] == [int(number)]
    other, _ = ask_for(table, "North")
    assert table.creator.post("/claims", {"approve": number}).status == 422
    assert seat_of(table, other) is None


def test_closed_seats_are_taken_only_with_approval(host):
    table = host.lobby("Ann")
    table.creator.post("/seats", {"name": "Bob"})
    table.creator.post("/settings", {"seats_closed": "on"})
    assert table.visitor().post("/sit", {"name": "Cy"}).status == 403
    bob = table.visitor().sit("Bob")
    assert seat_of(table, bob) is None
    table.creator.press(table.creator.open(), "Approve")
    assert seat_of(table, bob) == "Bob"


def test_a_removed_phone_logs_nothing_and_loses_the_table_with_its_code(table):
    north, east, _ = table.phones
    old_code = table.code
    north.post("/settings", {"remove_phone": table.seat_id("East")})
    assert east.tap("draw 1").status == 403
    home = north.post("/settings", {"new_code": "yes"}).response.request.path.removesuffix("/settings")
    assert home != table.home
    for stranger in (east, table.visitor()):
        assert stranger.open().status == stranger.request("GET", f"/api/tables/{old_code}").status == 404


def test_seated_phones_follow_a_replaced_code_from_any_address(host, table):
    south, seen = table.phones[2], table.creator.stamp
    home = table.creator.post("/settings", {"new_code": "yes"}).response.request.path.removesuffix(
        "/settings"
    )
    assert south.open("/log").response.request.path == f"{home}/log"
    assert south.tap("draw 2", seen).status == 200
    spaced = f"{table.code[:3]} {table.code[3:]}"
    assert south.request("GET", "/join", query_string={"code": spaced}).response.request.path == home
    assert south.request("POST", "/new", data={"deck_of": table.code}).status == 200


def test_a_table_is_found_by_its_code_however_it_is_typed(host, table):
    for typed in (f" {table.code.lower()} ", "-".join(table.code), f"http://x.lan{table.home}?from=chat"):
        assert Phone(host).open("/join", query_string={"code": typed}).response.request.path == table.home
