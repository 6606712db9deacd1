"""What cannot be undone belongs to the creator, whose role can be recovered like a seat."""

import pytest

from companion.tables.codes import hashed
from companion.tables.seating import answer_claim, asked_for
from tests.web.test_seats import ask_for, names, news_of, number_on, seat_of


@pytest.fixture
def lobby(host):
    """Bob and Cy are guests, and the creator sits as Ann."""
    table = host.lobby("Bob", "Cy")
    table.creator.sit("Ann")
    return table


def test_a_guest_can_do_nothing_that_cannot_be_undone(host, lobby):
    bob, before = lobby.phones[0], host.dump()
    posts = [("/delete", {"code": lobby.code}), ("/settings", {"new_code": "yes"})]
    for seat in map(lobby.seat_id, ("Ann", "Cy")):
        posts += [
            ("/seats", {"drop": seat}),
            ("/settings", {"remove_phone": seat}),
            ("/settings", {"shut_out": seat}),
        ]
        assert not bob.open(f"?seat={seat}").find(name="drop")
    assert {bob.post(path, form).refusal for path, form in posts} == {"forbidden"}
    assert host.dump() == before
    assert not any(bob.open("/settings").find(id=part) for part in ("phones", "deletion"))


def test_a_guest_removes_a_seat_without_a_phone_and_their_own(lobby):
    bob = lobby.phones[0]
    bob.post("/seats", {"name": "Di"})
    for name in ("Di", "Bob"):
        bob.press(bob.open(f"?seat={lobby.seat_id(name)}"), "Remove the seat")
    assert names(lobby) == ["Cy", "Ann"]


def test_the_role_goes_with_the_creators_seat_and_with_no_other(lobby):
    _, number = ask_for(lobby, "Cy")
    lobby.phones[0].post("/claims", {"approve": number})
    assert lobby.stored.creator == hashed(lobby.creator.secret)
    browser, number = ask_for(lobby, "Ann")
    assert asked_for(lobby.stored, lobby.stored.claims[0]) == "the seat of Ann and the creator's role"
    assert "delete the table" in lobby.phones[0].open().find(id="claim")[0].words
    lobby.phones[0].post("/claims", {"approve": number})
    assert news_of(lobby, lobby.creator) == ["seat_taken", "role_lost"]
    assert lobby.creator.post("/delete", {"code": lobby.code}).refusal == "forbidden"
    assert browser.post("/delete", {"code": lobby.code}).find(id="deleted")


def test_a_creator_without_a_seat_gets_the_role_back_from_a_player(table):
    browser = table.visitor()
    waiting = browser.press(browser.open("/seat"), "I opened this table")
    assert "open" not in waiting.find(id="host-command")[0].attrs
    table.phones[0].post("/claims", {"approve": number_on(waiting)})
    assert table.stored.creator == hashed(browser.secret)
    assert (news_of(table, table.creator), news_of(table, browser)) == (["role_lost"], [])


def test_a_guest_cannot_make_themselves_the_creator(lobby):
    bob = lobby.phones[0]
    number = number_on(bob.post("/request", {"creator": "yes"}))
    assert bob.post("/claims", {"approve": number}).refusal == "forbidden"
    assert lobby.stored.creator == hashed(lobby.creator.secret)


def test_a_lone_scorekeeper_who_lost_the_cookie_is_told_what_the_host_can_run(host):
    table = host.table(seated=False)
    table.creator.post("/settings", {"seats_closed": "on"})
    browser = table.visitor()
    waiting = browser.press(browser.open("/seat"), "I opened this table")
    assert "open" in waiting.find(id="host-command")[0].attrs
    *command, code, number = waiting.find("code")[0].words.split()
    assert command == ["companion", "approve"]
    answer_claim(host.tables, code, int(number), approved=True, phone=None)
    browser.log("draw 0")


def test_a_freed_seats_phone_logs_nothing_and_is_told(table):
    east = table.phones[1]
    table.creator.post("/settings", {"remove_phone": table.seat_id("East")})
    assert (east.tap("draw 1").refusal, news_of(table, east)) == ("forbidden", ["phone_removed"])


def test_one_shut_out_takes_the_seat_and_the_code_and_the_others_follow(lobby):
    bob, cy = lobby.phones
    old_code = lobby.code
    lobby.creator.press(lobby.creator.open("/settings"), "Shut out")
    for reply in (bob.open(), bob.post("/sit", {"name": "Bob"}), lobby.visitor().open()):
        assert (reply.status, "has a new code" in reply.words) == (404, True)
    assert not bob.request("GET", "/").find(id="own-tables")
    lobby.creator.home = cy.open().response.request.path
    assert lobby.code != old_code
    assert (seat_of(lobby, bob), seat_of(lobby, cy)) == (None, "Cy")


def test_everyone_is_told_that_the_table_was_deleted(host, lobby):
    assert lobby.creator.post("/delete", {"code": "no"}).refusal == "not_confirmed"
    assert lobby.creator.post("/delete", {"code": lobby.code.lower()}).find(id="deleted")
    host.restart()
    for phone in (lobby.creator, *lobby.phones, lobby.visitor()):
        assert "was deleted" in phone.open().find(id="problem")[0].words
