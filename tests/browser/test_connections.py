"""Broken connections and killed servers. Deadlines are in the page's own time, which the tests move."""

import pytest
from playwright.sync_api import expect

from tests.serving import run, wait_until

DRAW = {"type": "end_turn", "seat": 0}


def stays_unreloaded(phone):
    phone.page.evaluate("window.unreloaded = true")
    return lambda: phone.page.evaluate("window.unreloaded")


def tap_unanswered(phone, control):
    expect(phone.page.locator("[data-unsteady]")).to_have_count(0)
    control.tap()
    return phone


def cut_off(phone, proxy, *copies):
    """Once the phone has copies of these addresses, the Wi-Fi goes, and the page notices."""
    fetched = []
    phone.page.on("requestfinished", lambda request: fetched.append(request.url))
    phone.stop_the_clock()
    wait_until(lambda: phone.let_pass(100) and all(any(copy in url for url in fetched) for copy in copies))
    proxy.go_offline()
    phone.let_pass(10_000).says("offline").page.clock.resume()
    return phone


def test_a_move_whose_reply_was_lost_is_sent_again_and_counts_once(seated, proxy, table):
    ada = seated(0, port=proxy.port)
    proxy.block_streams()
    # Chromium itself tries again on each of its six open connections. The script must do the rest.
    proxy.replies_to_lose, proxy.posts = 7, 0
    ada.move("play", "card-a").tap()
    wait_until(lambda: proxy.posts == 8, 40)
    expect(ada.reaches(1).settle().page.locator("#notice")).to_be_empty()
    assert len(table.moves) == 1


def test_a_phone_back_from_another_app_is_current_without_waiting(seated, proxy, table):
    ada = seated(0, port=proxy.port).stop_the_clock()
    proxy.silence_streams()
    ada.set_hidden(True)
    table.log("end_turn 0", "end_turn 1")
    ada.set_hidden(False)
    ada.reaches(2)


@pytest.mark.parametrize(
    "waking",
    [
        "document.dispatchEvent(new Event('resume'))",
        "dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))",
        "dispatchEvent(new Event('online'))",
    ],
    ids=["thawed", "restored", "online"],
)
def test_every_other_sign_of_waking_replaces_a_dead_stream(seated, proxy, table, waking):
    ada = seated(0, port=proxy.port).stop_the_clock()
    proxy.silence_streams()
    table.log("end_turn 0")
    ada.page.evaluate(waking)
    ada.reaches(1)


def test_lost_wifi_is_announced_within_ten_seconds_and_a_whole_turn_is_kept(seated, proxy, table):
    ada = cut_off(seated(0, port=proxy.port), proxy, "/do/cards")
    unreloaded = stays_unreloaded(ada)
    tap_unanswered(ada, ada.move("play", "card-a"))
    tap_unanswered(ada, ada.page.locator("#hand a.all"))
    tap_unanswered(ada, ada.move("play", "dagon", "#sheet"))
    tap_unanswered(ada, ada.move("end_turn")).says("unsent", "Card A, Dagon")
    assert table.moves == []
    proxy.come_back()
    expect(ada.reaches(3).page.locator("#status")).to_be_empty()
    assert [move.get("card") for move in table.moves] == ["card-a", "dagon", None]
    assert unreloaded()


def test_a_turn_that_comes_during_the_outage_can_be_logged(seated, proxy, table):
    seated(0)
    bruno = cut_off(seated(1, port=proxy.port), proxy)
    table.log("end_turn 0")
    tap_unanswered(bruno, bruno.page.locator("#my-turn"))
    tap_unanswered(bruno, bruno.move("end_turn"))
    proxy.come_back()
    expect(bruno.reaches(2).page.locator("#my-turn")).to_be_hidden()
    assert table.moves == [DRAW, {"type": "end_turn", "seat": 1}]


def test_tapping_the_draw_again_because_nothing_moved_ends_one_turn(new_phone, proxy, table):
    keeper = cut_off(new_phone(port=proxy.port).act_for(table), proxy)
    label = keeper.move("end_turn").locator("span").inner_text()
    for _ in range(2):
        tap_unanswered(keeper, keeper.move("end_turn"))
    keeper.says("repeated", label)
    tap_unanswered(keeper, keeper.move("end_turn", "cthulhu"))
    keeper.says("second-draw", "Cthulhu")
    proxy.come_back()
    keeper.reaches(1).settle()
    assert table.moves == [DRAW]


def test_a_tap_that_waits_survives_a_reload_and_is_sent_once(seated, proxy, table):
    ada = cut_off(seated(0, port=proxy.port), proxy)
    tap_unanswered(ada, ada.move("play", "dagon")).says("unsent", "Dagon")
    ada.page.goto("about:blank")
    proxy.come_back()
    assert table.moves == []
    ada.open(f"/t/{table.code}").reaches(1).page.reload()
    expect(ada.settle().page.locator("#status")).to_be_empty()
    assert len(table.moves) == 1


def test_piles_and_rules_open_offline_as_last_known_and_catch_up_afterwards(seated, proxy, table):
    ada = cut_off(seated(0, port=proxy.port), proxy, "/piles", "/menu", "/rules")
    table.log("play 0 dagon")
    as_of = ada.page.locator("#status").get_attribute("data-last-known").partition("#")[0]
    for link, address in (("#tab-menu", "menu"), ("a[href$='/rules']", "rules"), ("#tab-piles", "piles")):
        ada.tap(ada.page.locator(link))
        expect(ada.page.locator("#stage")).to_have_attribute("data-url", f"/t/{table.code}/{address}")
        expect(ada.page.locator("#status")).to_contain_text(as_of)
    expect(ada.tap("Table").move("end_turn")).to_be_visible()
    ada.tap(ada.page.locator(".latest a:visible")).says("unopened").tap("Piles").reaches(0)
    proxy.come_back()
    expect(ada.reaches(1).page.locator("#status")).to_be_empty()


def test_a_page_whose_stream_is_blocked_stays_current_and_does_not_say_offline(seated, proxy, table):
    proxy.block_streams()
    ada = seated(0, port=proxy.port)
    for seat in (0, 1):
        table.log(f"end_turn {seat}")
        expect(ada.reaches(seat + 1).page.locator("#status")).to_be_empty()


def test_a_tap_that_meets_a_gateways_error_page_is_kept_until_the_server_is_back(
    seated, proxy, server, table
):
    ada = seated(0, port=proxy.port)
    server.kill()
    ada.says("offline")
    with ada.page.expect_response(lambda reply: reply.request.method == "POST" and reply.status == 502):
        ada.move("end_turn").tap()
    ada.says("unsent")
    expect(ada.page.locator("body")).not_to_contain_text("Bad Gateway")
    server.start()
    ada.reaches(1)
    assert table.moves == [DRAW]


def test_phones_are_current_within_three_seconds_of_a_restart_behind_a_gateway(seated, proxy, server, table):
    phones = [seated(seat, port=proxy.port).stop_the_clock() for seat in (0, 1)]
    server.kill()
    for phone in phones:
        phone.says("offline")
        for _ in range(10):  # Long enough for any backing off to show.
            failures = proxy.bad_gateways
            phone.let_pass(3000)
            wait_until(lambda failures=failures: proxy.bad_gateways > failures)
    server.start()
    table.log("end_turn 0")
    for seat, phone in enumerate(phones):
        for _ in range(6):
            phone.let_pass(500).page.wait_for_timeout(200)
        phone.reaches(1)
        expect(phone.page.locator("#stage")).to_have_attribute("data-seat", str(seat))
        expect(phone.page.locator("body")).not_to_contain_text("Bad Gateway")
    expect(phones[1].page.locator("#stage")).to_have_attribute("data-role", "mine")


def test_phones_follow_a_restored_backup_and_a_tap_from_the_newer_game_is_refused(
    seated, proxy, server, table, tmp_path
):
    ada, bruno = seated(0, port=proxy.port), seated(1)
    table.log("play 0 dagon")
    assert run("backup", tmp_path / "older.sqlite3", "--database", server.database).returncode == 0
    table.log("play 0 card-b")
    ada.reaches(2).stop_the_clock()
    proxy.silence_streams()
    assert run("restore", tmp_path / "older.sqlite3", "--database", server.database).returncode == 0
    bruno.reaches(1).sees("Dagon", within="#last")
    table.log("play 0 card-a")  # The same version number as on Ada's screen, in another history.
    ada.move("end_turn").tap()
    expect(ada.page.locator("#notice")).not_to_be_empty()
    ada.sees("Card A", within="#last")
    assert [move["card"] for move in table.moves] == ["dagon", "card-a"]


def test_seven_tabs_and_thirty_reloads_work_and_leave_no_dead_stream(seated, server, table):
    ada = seated(0)
    for _ in range(30):
        ada.page.reload()
    tabs = [ada.page, *(ada.context.new_page() for _ in range(6))]
    for tab in tabs[1:]:
        tab.goto(ada.page.url)
    for version, ada.page in enumerate(tabs, 1):
        ada.tap(ada.move("play", "card-a") if version == 1 else ada.move("redo" if version % 2 else "undo"))
        for tab in tabs:
            expect(tab.locator("#stage")).to_have_attribute("data-stamp", ada.reaches(version).stamp)
    wait_until(lambda: server.streams == 1)
    for tab in tabs[1:]:
        tab.close()
    table.log("end_turn 0")
    expect(tabs[0].locator("#stage")).to_have_attribute("data-waiting", "1")
    tabs[0].close()
    wait_until(lambda: server.streams == 0)


def test_back_and_reload_give_a_whole_current_page_and_send_no_move_again(seated, table):
    ada = seated(0)
    fetched = set()
    ada.page.on("request", lambda request: request.resource_type == "fetch" and fetched.add(request.url))
    ada.tap(ada.page.locator("#hand a.all")).tap(ada.move("play", "dagon", "#sheet"))
    ada.tap("Piles").tap("More").tap("Log")
    table.log("end_turn 0")
    ada.page.go_back()
    expect(ada.reaches(2).page.locator("#tab-menu")).to_have_attribute("aria-current", "page")
    ada.page.go_back()
    expect(ada.reaches(2).page.locator("#tab-piles")).to_have_attribute("aria-current", "page")
    assert {address.rpartition("/")[2] for address in fetched} >= {"moves", "piles", "log"}
    for address in [each for each in fetched if not each.endswith("/situation")]:
        ada.open(address).page.reload()
        expect(ada.reaches(2).page.locator("html[lang=en] #tabs")).to_be_visible()
    assert len(table.moves) == 2
