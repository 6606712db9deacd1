"""Broken connections and killed servers. Deadlines are in the page's own time, which the tests move."""

import pytest
from playwright.sync_api import expect

from tests.serving import run, wait_until

DRAW = {"type": "end_turn", "seat": 0}


def stays_unreloaded(phone):
    phone.page.evaluate("window.unreloaded = true")
    return lambda: phone.page.evaluate("window.unreloaded")


def test_a_move_whose_reply_was_lost_is_sent_again_and_counts_once(seated, proxy, table):
    ada = seated(0, port=proxy.port)
    ada.page.wait_for_function("() => live.source?.readyState === EventSource.OPEN")
    proxy.silence_streams()
    # Chromium itself tries again on each of its six open connections. The script must do the rest.
    proxy.replies_to_lose, proxy.posts = 7, 0
    ada.tap("Another card").sees("Ada played a card.")
    ada.page.wait_for_function("() => !taps.sending", timeout=30_000)
    assert proxy.posts == 8
    assert len(table.moves) == 1
    expect(ada.page.locator("#notice")).to_be_empty()


def test_a_phone_back_from_another_app_is_current_without_waiting(seated, proxy, table):
    ada = seated(0, port=proxy.port).stop_the_clock()
    proxy.silence_streams()
    ada.set_hidden(True)
    table.log("end_turn 0", "end_turn 1")
    ada.set_hidden(False)
    ada.sees("Chloé’s turn")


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
    ada.sees("Bruno’s turn")


def test_lost_wifi_is_announced_within_ten_seconds_and_a_tap_is_kept(seated, proxy, table):
    ada = seated(0, port=proxy.port).stop_the_clock()
    unreloaded = stays_unreloaded(ada)
    proxy.go_offline()
    ada.let_pass(10_000).sees("Offline", within="#status")
    ada.control("An ordinary card").tap()
    ada.let_pass(1000).sees("not saved yet", within="#status").sees("Your turn")
    assert table.moves == []
    proxy.come_back()
    ada.page.clock.resume()
    ada.sees("Bruno’s turn")
    expect(ada.page.locator("#status")).to_be_empty()
    assert table.moves == [DRAW]
    assert unreloaded()


def test_a_second_tap_is_not_sent_while_the_first_is_unsaved_and_says_so(seated, proxy, table):
    ada = seated(0, port=proxy.port).stop_the_clock()
    spots = [ada.spot(label) for label in ("An ordinary card", "Dagon")]
    proxy.go_offline()
    for spot in spots:
        ada.page.touchscreen.tap(*spot)
        ada.let_pass(1000).sees("not saved yet", within="#status")
    expect(ada.page.locator(".sent")).to_have_count(1)
    ada.sees("A further tap logged nothing", within="#status")
    proxy.come_back()
    ada.page.clock.resume()
    ada.sees("Bruno’s turn").sees("A further tap logged nothing", within="#status")
    assert table.moves == [DRAW]


def test_a_tap_that_meets_a_gateways_error_page_is_kept_until_the_server_is_back(
    seated, proxy, server, table
):
    ada = seated(0, port=proxy.port)
    server.kill()
    ada.sees("Offline", within="#status")
    with ada.page.expect_response(lambda reply: reply.request.method == "POST" and reply.status == 502):
        ada.control("An ordinary card").tap()
    ada.sees("not saved yet", within="#status")
    expect(ada.page.locator("body")).not_to_contain_text("Bad Gateway")
    server.start()
    ada.sees("Bruno’s turn")
    assert table.moves == [DRAW]


def test_phones_are_current_within_three_seconds_of_a_restart_behind_a_gateway(seated, proxy, server, table):
    phones = [seated(seat, port=proxy.port).stop_the_clock() for seat in (0, 1)]
    server.kill()
    for phone in phones:
        phone.sees("Offline", within="#status")
        for _ in range(10):  # Long enough for any backing off to show.
            failures = proxy.bad_gateways
            phone.let_pass(3000)
            wait_until(lambda failures=failures: proxy.bad_gateways > failures)
        phone.page.wait_for_function("() => !live.source && !live.fetching")
    server.start()
    table.log("end_turn 0")
    for seat, phone in enumerate(phones):
        phone.let_pass(3000).reaches(1)
        expect(phone.page.locator("#stage")).to_have_attribute("data-seat", str(seat))
        expect(phone.page.locator("body")).not_to_contain_text("Bad Gateway")
    phones[1].sees("Your turn")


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
    bruno.reaches(1).sees("Ada played Dagon.")
    table.log("play 0 card-a")  # The same version number as on Ada's screen, in another history.
    ada.control("An ordinary card").tap()
    ada.sees("nothing was logged").sees("Ada played Card A.")
    assert [move["card"] for move in table.moves] == ["dagon", "card-a"]


def test_seven_tabs_and_a_hundred_reloads_work_and_leave_no_dead_stream(seated, server, table):
    ada = seated(0)
    for _ in range(100):
        ada.page.reload()
    tabs = [ada.page, *(ada.context.new_page() for _ in range(6))]
    for tab in tabs[1:]:
        tab.goto(ada.page.url)
    for version, ada.page in enumerate(tabs, 1):
        ada.tap("Another card" if version == 1 else "Undo" if version % 2 == 0 else "Redo")
        for tab in tabs:
            expect(tab.locator("#stage")).to_have_attribute("data-stamp", ada.reaches(version).stamp)
    wait_until(lambda: server.streams == 1)
    for tab in tabs[1:]:
        tab.close()
    table.log("end_turn 0")
    expect(tabs[0].locator("h1")).to_contain_text("Bruno’s turn")
    tabs[0].close()
    wait_until(lambda: server.streams == 0)


def test_back_and_reload_give_a_whole_current_page_and_send_no_move_again(seated, table):
    ada = seated(0)
    fetched = set()
    ada.page.on("request", lambda request: request.resource_type == "fetch" and fetched.add(request.url))
    ada.tap("All cards…").tap("Dagon", "#sheet").tap("Piles").tap("Log").tap("Notes")
    table.log("end_turn 0")
    ada.page.go_back()
    ada.sees("Deck 42 ·")
    ada.page.go_back()
    ada.sees("Bruno’s turn")
    assert {address.rpartition("/")[2] for address in fetched} >= {"cards", "moves", "piles", "log", "notes"}
    for address in list(fetched):
        ada.open(address).page.reload()
        expect(ada.reaches(2).page.locator("html[lang=en] #tabs")).to_be_visible()
    assert len(table.moves) == 2
