"""Setting up, and seats, as hurried people use them."""

import pytest
from playwright.sync_api import expect

from tests.browser import setting_up
from tests.browser.screens import NAMES
from tests.serving import ApiTable, wait_until

SMALL = {"width": 375, "height": 553}
LONG_NAMES = ("Maximiliane", "Jean-Christophe", "Marguerite", "Bartholomäus", "Wilhelmine", "Konstantinos")


def seat_names(phone):
    return phone.page.locator("#seating li b")


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(
        a[at] < b[at] + b[size] - 1 and b[at] < a[at] + a[size] - 1
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.fixture
def held_posts():
    """Keeps a phone's posts back, as a slow connection does, until the function that it returns is called."""

    def hold(phone, path):
        held = []
        phone.page.route(f"**{path}", lambda route: held.append(route))

        def release():
            wait_until(lambda: phone.page.wait_for_timeout(10) or held)
            held[0].continue_()
            phone.page.unroute(f"**{path}")

        return release

    return hold


def test_a_table_is_set_up_in_three_steps_and_seats_are_ordered_on_the_drawn_table(new_phone, server):
    host, guest = new_phone("de", viewport=SMALL), new_phone("fr")
    setting_up.sit_down(setting_up.count_the_box(host), "North")
    setting_up.add_players(host, ["South", "East"])
    setting_up.take_seat(guest.open(host.qr_code()), "East")
    host.tap(setting_up.seat(host, "East")).tap(setting_up.seat(host, "South"))
    expect(seat_names(guest)).to_have_text(["North", "East", "South"])
    setting_up.start(setting_up.go_to_deal(host, "East"))
    expect(guest.page.locator("#stage")).to_have_attribute("data-role", "mine")
    assert ApiTable(server.port, host.code).view["deck"] == 40 + 8 - 12 + 4 + 2


def test_the_helper_opens_a_table_at_which_the_host_has_a_seat(new_phone):
    host, guest = new_phone(), new_phone()
    setting_up.open_table(host, NAMES[:3], guests=[host, guest], every_card=True)
    seats = [phone.page.locator("#stage").get_attribute("data-seat") for phone in (host, guest)]
    assert seats == ["0", "1"]


def test_the_next_action_is_in_view_at_every_step_and_the_code_covers_no_seat(new_phone):
    host = new_phone("de", viewport=SMALL)
    action = host.page.locator(".pinned .big")
    host.open("/new")
    expect(action).to_be_in_viewport(ratio=1)
    setting_up.add_players(setting_up.sit_down(setting_up.count_the_box(host), LONG_NAMES[0]), LONG_NAMES[1:])
    for part in host.page.locator("#seating li :is(.avatar, b), #own-seat").all():
        assert not overlap(part, host.page.locator("#invitation img"))
        assert not overlap(part, action)
    expect(action).to_be_in_viewport(ratio=1)
    setting_up.go_to_deal(host, "Last survivor")
    expect(action).to_be_in_viewport(ratio=1)


def test_the_box_is_added_up_and_an_unusual_total_is_remarked_on_until_it_is_mended(new_phone):
    host = new_phone("de", viewport=SMALL).open("/new")
    total, remark = host.page.locator("#total"), host.page.locator("#unusual-total")
    host.fill("Counterspells", 6).fill("Elder Signs", 8).fill("Events", 7)
    expect(total).to_have_text("23")
    expect(remark).to_be_hidden()
    host.fill("All other cards", 5)
    expect(remark).to_be_in_viewport(ratio=1)
    assert not overlap(remark, host.page.locator(".pinned"))
    host.tap("Open the table").tap("Box")
    expect(total).to_have_text("28")
    host.fill("All other cards", 520)
    expect(remark).to_be_visible()
    host.fill("All other cards", 52)
    expect(remark).to_be_hidden()
    host.tap("Next: players").tap("Box")
    expect(total).to_have_text("75")


def test_one_phone_in_the_middle_is_offered_above_the_start_button(new_phone):
    host = setting_up.count_the_box(new_phone("de", viewport=SMALL))
    setting_up.go_to_deal(setting_up.add_players(host, LONG_NAMES[:3]))
    offer = host.page.locator("#only-phone input")
    expect(offer).to_be_in_viewport(ratio=1)
    assert not overlap(offer, host.page.locator("#start"))


def test_no_letter_is_lost_when_the_next_name_is_typed_before_the_reply(new_phone, held_posts):
    host = setting_up.count_the_box(new_phone())
    release = held_posts(host, "/seats")
    host.page.locator("#other-name").tap()
    host.page.keyboard.type("North\nEa")
    release()
    expect(seat_names(host)).to_have_text(["North"])
    host.page.keyboard.type("st\nSouth\nWest\n")
    expect(seat_names(host)).to_have_text(["North", "East", "South", "West"])


@pytest.mark.parametrize("field", ["#own-name", "#other-name"])
def test_a_name_that_is_half_typed_outlasts_another_players_arrival(new_phone, field):
    host = setting_up.count_the_box(new_phone())
    host.page.locator(field).tap()
    host.page.keyboard.type("No")
    setting_up.sit_down(new_phone().open(f"/t/{host.code}"), "East")
    expect(seat_names(host)).to_have_text(["East"])
    host.page.keyboard.type("rth\n")
    expect(seat_names(host)).to_have_text(["East", "North"])


def test_a_refused_name_stays_in_a_field_that_no_banner_covers(new_phone):
    host = setting_up.add_players(setting_up.count_the_box(new_phone(viewport=SMALL)), ["North"])
    host.fill("Another player’s name", "north").tap("Add")
    field, banner = host.page.locator("#other-name"), host.page.locator("#notice .banner")
    expect(banner).to_be_visible()
    expect(field).to_have_value("north")
    assert not overlap(field, banner)


def test_start_is_refused_with_the_new_numbers_when_a_sixth_player_sits_meanwhile(new_phone, held_posts):
    host = setting_up.go_to_deal(setting_up.add_players(setting_up.count_the_box(new_phone()), "ABCDE"))
    guest = new_phone().open(f"/t/{host.code}").fill("Your name", "F")
    release = held_posts(host, "/start")
    host.control("We have dealt: start").tap()
    guest.tap("Sit down")
    release()
    refusal = "Not started: the deal is now for {players} players, with {cards} in the deck."
    host.sees(refusal, players=6, cards=30, within="#notice")
    host.sees("{players} players", players=6, within="#start")
    setting_up.start(host)
    expect(guest.page.locator("#seats > li")).to_have_count(6)


def test_an_approve_button_that_appears_under_a_finger_approves_nothing(new_phone, seated, table):
    north = seated(0).stop_the_clock()
    asker = new_phone().open(f"/t/{table.code}/seat").tap(NAMES[0])
    approve = north.page.locator("[name=approve]")
    expect(approve).to_be_visible()
    north.page.touchscreen.tap(*north.spot("Approve"))
    expect(north.page.locator("#status")).not_to_be_empty()
    expect(asker.page.locator("#cancel-request")).to_be_visible()
    north.let_pass(1000).page.touchscreen.tap(*north.spot("Approve"))
    expect(asker.page.locator("#stage")).to_have_attribute("data-seat", "0")


def test_every_open_screen_is_told_that_the_table_was_deleted(new_phone, seated, table):
    creator = new_phone().act_for(table).open(f"/t/{table.code}/settings")
    others = [
        seated(0, "fr"),
        seated(1).open(f"/t/{table.code}/deck"),
        new_phone().open(f"/t/{table.code}/display"),
    ]
    creator.tap("Delete this table").page.locator("#confirmation").fill(table.code)
    expect(creator.tap("Delete").page.locator("#deleted")).to_be_visible()
    for phone in others:
        phone.sees("This table was deleted, with its games and notes.", within="#problem")


def test_a_phone_that_is_shut_out_is_told_while_the_others_follow_the_new_code(new_phone, seated, table):
    north, east = seated(0), seated(1)
    creator = new_phone().act_for(table).open(f"/t/{table.code}/settings")
    creator.tap(creator.page.locator("#phones summary").first).tap("Shut out")
    expect(north.page.locator("#problem")).to_be_visible()
    assert creator.code != table.code
    expect(east.page.locator("#stage")).to_have_attribute("data-home", f"/t/{creator.code}")
    expect(east.page.locator("#stage")).to_have_attribute("data-seat", "1")
