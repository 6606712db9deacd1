"""Whatever was forgotten or tapped by mistake, the screen offers a way on."""

from playwright.sync_api import expect

from tests.browser.screens import practice_table
from tests.engine.support import correct

SIX_CARDS_EACH = ("end_turn 0", "end_turn 1", "end_turn 2")


def button(phone, *parts, within="#app"):
    """The first one on the screen whose move holds all these bits of JSON."""
    holding = "".join(f"[value*='{part}']" for part in parts)
    return phone.page.locator(f"{within} button{holding}:not([inert] *):visible").first


def link(phone, address):
    return phone.page.locator(f"a[href*='{address}']:not([inert] *):visible").first


def tap(phone, *parts, within="#app"):
    return phone.tap(button(phone, *parts, within=within))


def follow(phone, *addresses):
    for address in addresses:
        phone.tap(link(phone, address))
    return phone


def shows(phone, **data):
    for name, value in data.items():
        expect(phone.page.locator("#stage")).to_have_attribute(f"data-{name}", str(value))
    return phone


def test_one_forgotten_turn_takes_two_taps(seated, table):
    seated(0)
    with seated(1).spending(2) as bruno:
        shows(tap(follow(bruno, "seat=me"), "catch_up"), role="mine")
    assert table.view["hands"] == [6, 5, 5]


def test_two_forgotten_turns_take_three_taps_and_one_undo(seated, table):
    seated(0)
    with seated(2).spending(3) as chloe:
        shows(tap(follow(chloe, "seat=me", "do/turn"), "catch_up"), role="mine")
    assert table.view["hands"] == [6, 6, 5]
    shows(chloe.tap("Undo"), waiting=0)
    assert table.view["hands"] == [5, 5, 5]


def test_a_turn_that_a_card_gave_adds_no_draw(seated, table):
    seated(0)
    shows(tap(follow(seated(2), "seat=me", "do/turn"), '"active":2'), role="mine")
    assert (table.view["hands"], table.view["active"]) == ([5, 5, 5], 2)


def test_a_play_from_a_forgotten_turn_is_logged_with_no_draw(seated, table):
    table.log("catch_up 2")
    deck, bruno = table.view["deck"], follow(seated(1), "do/seat?seat=1", "do/cards")
    tap(tap(bruno, "dagon", within=".sheet"), "earlier", within=".banner")
    expect(bruno.page.locator(".sheet, .banner")).to_have_count(0)
    view = table.view
    assert (view["discard"], view["hands"], view["deck"], view["active"]) == (["dagon"], [6, 5, 5], deck, 2)


def test_a_discard_that_is_not_owed_takes_one_tap_and_just_draws_one_more(seated, table):
    table.log(*SIX_CARDS_EACH, "end_turn 0")
    with shows(seated(0), phase="discard").spending(2) as ada:
        shows(tap(ada, "discard_unnamed"), waiting=1)
        tap(ada, "draws_only").reaches(6)
    table.log("end_turn 1")
    assert (table.view["logging"], table.view["phase"], table.view["active"]) == ("draws", "turn", 2)


def test_a_true_defence_that_the_counts_forbid_offers_the_repair_in_the_interrupt(seated, table):
    table.log(correct(hands=[0, 5, 5]), "end_turn 0 cthulhu")
    ada = tap(tap(seated(0), '"counter"'), '"counter"', within=".banner")
    shows(ada, phase="turn", waiting=1)
    assert table.view["discard"] == ["counterspell"]


def test_a_round_goes_on_after_a_cthulhu_and_a_safe_one_is_undone_in_one_step(new_phone, server):
    table = practice_table(server, logging="draws")
    keeper, deck = new_phone().act_for(table), table.view["deck"]
    tap(tap(keeper, '"event":true'), "finish_round")
    shows(shows(keeper, waiting=1).tap("Undo"), phase="event")
    assert (table.view["deck"], table.view["round"]) == (deck - 1, None)
    table.log({"type": "everyone", "does": "draw"})
    tap(follow(keeper.reaches(table.view["version"]), "do/seat?seat=2"), "cthulhu", within=".sheet")
    tap(tap(shows(keeper, phase="cthulhu"), '"counter"'), "finish_round")
    shows(keeper, phase="turn", waiting=1)
    assert table.view["deck"] == deck - 3


def test_a_change_lists_the_moves_that_it_would_drop_and_can_be_undone(seated, table):
    table.log("end_turn 0 cthulhu", "counter 0", "end_turn 1")
    ada = follow(seated(0), "/log", "line=1")
    ada.tap("Safe card", ".sheet")
    expect(ada.page.locator(".banner li")).to_have_count(1)
    assert table.view["discard"] == ["counterspell"]
    tap(ada, "amend", within=".banner").reaches(4)
    assert (table.view["discard"], table.view["hands"]) == ([], [6, 6, 5])
    ada.open(f"/t/{table.code}").tap("Undo").reaches(5)
    assert table.view["discard"] == ["counterspell"]


def test_the_log_rewinds_several_moves_and_puts_them_back(seated, table):
    table.log("end_turn 0", "end_turn 1", "play 2 dagon")
    ada = tap(follow(seated(0), "/log", "line=1"), "rewind").reaches(4)
    assert table.view["hands"] == [6, 5, 5]
    tap(ada.open(f"/t/{table.code}/log"), "forward").reaches(5)
    assert table.view["hands"] == [6, 6, 4]


def test_anyone_seated_answers_for_a_player_who_walked_away_or_removes_them(seated, table):
    ada, bruno = seated(0), seated(1)
    table.log("end_turn 0 cthulhu")
    ada.context.close()
    follow(bruno.reaches(1), "seat=me").tap(bruno.page.locator(".sheet [data-stand-in]"))
    shows(tap(bruno, '"counter"'), role="mine")
    table.log("draw 0 cthulhu")
    tap(follow(bruno.reaches(3), "do/seat?seat=0"), "leave").reaches(4)
    assert (table.view["out"], table.view["phase"]) == ([0], "turn")


def test_an_abandoned_game_leads_to_the_next(seated, table):
    table.log("end_turn 0 cthulhu")
    ada = shows(tap(follow(seated(0), "/log", "do/fix"), "abandon"), phase="over")
    shows(ada.open(f"/t/{table.code}").tap("Rematch").reaches(0), phase="turn")


def test_a_rematch_tapped_by_mistake_is_undone_on_every_phone(seated, table):
    ada, bruno = seated(0), seated(1)
    table.log("end_turn 0 cthulhu", "lose 0")
    ada.reaches(2).tap("Rematch")
    bruno.reaches(0).tap("Undo")
    shows(ada.reaches(2), phase="over")


def test_a_second_browser_gets_the_seat_back_with_one_tap_from_a_neighbour(seated, new_phone, table):
    first, bruno = seated(0), seated(1)
    first.open(f"/t/{table.code}/notes?ask=look").tap(first.page.locator("[name=look][value*=cthulhu]"))
    expect(first.page.locator("#noted-top button")).to_have_count(1)
    second = new_phone().open(f"/t/{table.code}")
    second.tap(second.page.locator("#seat-back")).tap("Ada")
    with bruno.spending(1):
        bruno.tap(bruno.page.locator("[name=approve]"))
    shows(second, seat=0)
    shows(first, role="watcher")
    expect(second.open(f"/t/{table.code}/notes").page.locator("#noting")).to_be_visible()
    expect(second.page.locator("#noted-top")).to_have_count(0)


def test_a_latecomer_can_sit_down_as_soon_as_the_game_ends(new_phone, table):
    late = new_phone().open(f"/t/{table.code}")
    expect(late.page.locator("#new-seat")).to_have_count(0)
    table.log("end_turn 0 cthulhu", "lose 0")
    late.fill("Your name", "Dora").tap("Sit down")
    expect(late.page.locator("#joining")).to_have_count(0)
    late.sees("Dora")


def test_a_game_can_be_logged_without_the_script(new_phone, table):
    phone = new_phone(java_script_enabled=False).act_for(table)
    link(phone, "do/cards").tap()
    button(phone, "dagon", within=".sheet").tap()
    phone.reaches(1).page.get_by_role("button", name=phone.words("Safe card")).tap()
    phone.reaches(2)
    assert table.moves == [{"type": "play", "seat": 0, "card": "dagon"}, {"type": "end_turn", "seat": 0}]
