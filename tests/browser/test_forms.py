"""Forms on a slow connection, under hurried fingers."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from companion.store.database import open_database
from companion.store.queries import Store
from tests.browser.screens import NAMES, PRACTICE_DECK
from tests.browser.setting_up import seat

PAGES = {
    "playing": ("/", "/new", "{}", "{}/piles", "{}/notes", "{}/notes?ask=look", "{}/seat", "{}/settings"),
    "over": ("{}", "{}/lobby", "{}/deal", "{}/deck", "{}/deck/card?id=dagon", "{}/games"),
}
OPEN_UP = """() => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  const kinds = {};
  [...document.querySelectorAll("button")].forEach((button, place) => {
    if (button.type !== "submit" || button.form?.method !== "post" || button.disabled) return;
    if (!button.getClientRects().length || button.closest("[inert], [hx-boost=false]")) return;
    const action = button.getAttribute("formaction") ?? button.form.getAttribute("action");
    kinds[`${action} ${button.form.getAttribute("id")} ${button.name}`] ??= place;
  });
  return kinds;
}"""


def what_is_stored(database):
    """Without the codes, ids and stamps, which are drawn at random."""
    with closing(open_database(database)) as db:
        store = Store(db)
        tables = [
            (
                [(seat.name, bool(seat.phone)) for seat in table.seats],
                (table.deck, table.rules, table.seats_closed, table.counts_only),
                (len(table.former_codes), len(table.claims), table.uncounted_games, table.season_starts),
                (game := store.game(table)) and (game.heading.number, [line.move for line in game.entries]),
            )
            for table in store.each_table()
        ]
        return tables, db.table("notes").count, db.table("receipts").count


def fill_in(button, table, upload):
    form = button.locator("xpath=ancestor::form")
    for field in form.locator("input:visible, input[type=file]").all():
        kind, name = field.evaluate("field => [field.type, field.name]")
        if kind == "file":
            field.set_input_files(upload)
        elif kind in ("text", "number") and not field.input_value():
            field.fill(table.code if name == "code" else "9")


def press(phone, button, *, twice):
    """The page's clock stands still, so the taps are a double tap however busy this machine is."""
    button.evaluate("button => button.scrollIntoView({block: 'center'})")
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    phone.page.clock.set_fixed_time(time.time())
    with phone.page.expect_response(lambda reply: reply.request.method == "POST"):
        phone.page.touchscreen.tap(*spot)
        if twice and button.get_attribute("data-repeats") is None:
            phone.page.touchscreen.tap(*spot)
    phone.settle()
    return phone.page.locator("#notice").inner_text()


@pytest.mark.parametrize("position", PAGES)
def test_a_double_tap_on_any_form_over_a_slow_link_does_what_one_tap_does(
    new_phone, server, proxy, table, tmp_path, position
):
    table.log("play 0 dagon", *(["end_turn 0 cthulhu", "lose 0"] if position == "over" else []))
    new_phone().sit_at(table, NAMES[1]).context.close()
    calm = new_phone().act_for(table).open(f"/t/{table.code}/seat").tap(NAMES[0])
    hurried = new_phone(port=proxy.port).act_for(table)
    proxy.delay_and_double()
    upload = tmp_path / "game.json"
    upload.write_text(json.dumps({"deck": PRACTICE_DECK, "players": NAMES[:3]}), encoding="utf-8")
    tried = set()
    with closing(sqlite3.connect(":memory:")) as saved, closing(sqlite3.connect(server.database)) as stored:
        stored.backup(saved)
        for address in (page.format(f"/t/{table.code}") for page in PAGES[position]):
            for kind, place in calm.open(address).page.evaluate(OPEN_UP).items():
                if kind in tried:
                    continue
                tried.add(kind)
                results = []
                for phone in (calm, hurried):
                    phone.open(address).page.evaluate(OPEN_UP)
                    button = phone.page.locator("button").nth(place).element_handle()
                    fill_in(phone.page.locator("button").nth(place), table, upload)
                    notice = press(phone, button, twice=phone is hurried)
                    results.append((notice, what_is_stored(server.database)))
                    phone.page.goto("about:blank")
                    saved.backup(stored)
                assert results[0] == results[1], kind
    assert len(tried) >= 10


@pytest.fixture
def host(new_phone, proxy, table):
    """The creator, at the players step, behind the proxy."""
    table.log("abandon")
    return new_phone(port=proxy.port).act_for(table).open(f"/t/{table.code}/lobby")


def seat_names(server):
    return [name for name, _has_phone in what_is_stored(server.database)[0][0][0]]


def test_a_form_whose_reply_is_lost_is_asked_about_until_the_truth_is_known(host, proxy, server):
    proxy.replies_to_lose = 1000
    host.page.locator("#add-seat input[name=name]").fill("Dora")
    host.page.keyboard.press("Enter")
    host.says("unanswered")
    expect(host.page.locator("#notice")).to_be_empty()
    proxy.replies_to_lose = 0
    expect(host.page.locator("#status")).to_be_empty()
    expect(host.settle().page.locator("#notice")).to_be_empty()
    assert seat_names(server) == [*NAMES[:3], "Dora"]


def test_a_double_tap_removes_one_seat_although_the_reply_is_lost(host, proxy, server):
    remove = host.tap(seat(host, "Ada")).page.locator("button[name=drop]").element_handle()
    proxy.delay_and_double()
    proxy.replies_to_lose = 1
    assert press(host, remove, twice=True) == ""
    assert seat_names(server) == NAMES[1:3]


def test_names_typed_without_a_pause_lose_no_letter(host, proxy, server):
    proxy.delay_and_double()
    host.page.locator("#add-seat input[name=name]").focus()
    host.page.keyboard.type("Dora\nEmil\nFriederike\n", delay=40)
    expect(host.page.locator("#seating")).to_contain_text("Friederike")
    assert seat_names(server) == [*NAMES[:3], "Dora", "Emil", "Friederike"]


def test_a_refused_name_is_back_in_its_field(host):
    field = host.page.locator("#add-seat input[name=name]")
    field.fill("Ada")
    host.page.keyboard.press("Enter")
    expect(host.page.locator("#notice")).not_to_be_empty()
    expect(field).to_have_value("Ada")


def test_a_newcomer_who_double_taps_a_seats_sheet_sits_once(new_phone, proxy, table):
    newcomer = new_phone("de", port=proxy.port).open(f"/t/{table.code}")
    newcomer.tap(newcomer.page.locator("#seat1"))
    proxy.delay_and_double()
    spot = newcomer.spot("That’s me")
    for _ in range(2):
        newcomer.page.touchscreen.tap(*spot)
    expect(newcomer.page.locator("#stage")).to_have_attribute("data-seat", "1")
    expect(newcomer.settle().page.locator("#notice > *, #sheet > *")).to_have_count(0)
    assert table.moves == []
