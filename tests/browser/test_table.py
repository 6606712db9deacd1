"""The drawn table in a browser: where things stand, what moves, and what it costs."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import FOG, LONG_NAMES, NAMES, Game

pytestmark = pytest.mark.slow

FIRST_LOAD_BYTES = 60_000


@pytest.fixture
def game(server, new_phone):
    return Game(server, new_phone, NAMES[:4], logging="draws")


def side_of(phone, selector):
    """Where it is seen from the deck, on the glass."""
    box, deck = (phone.page.locator(each).bounding_box() for each in (selector, "#deck"))
    across = box["x"] + box["width"] / 2 - deck["x"] - deck["width"] / 2
    down = box["y"] + box["height"] / 2 - deck["y"] - deck["height"] / 2
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "bottom" if down > 0 else "top"


def sides_of_seats(phone):
    return [side_of(phone, f"#seat{seat}") for seat in range(4)]


def safe_draw(phone):
    return phone.page.locator("#board .primary[value*=end_turn]:visible")


def switch_on(phone, game, preference):
    phone.open(f"{game.home}/menu").page.locator(f"[data-preference={preference}]").check()
    return phone.open(game.home)


def test_seats_stand_clockwise_as_seen_from_your_chair(game):
    assert sides_of_seats(game.me) == ["bottom", "left", "top", "right"]
    assert sides_of_seats(game.neighbour) == ["right", "bottom", "left", "top"]


@pytest.mark.parametrize("height", [553, 667, 850])
def test_the_table_stands_still_when_your_turn_comes(game, height):
    game.neighbour.page.set_viewport_size({"width": 375, "height": height})
    rim = game.neighbour.page.locator("#rim")
    before = rim.bounding_box()
    game.log("end_turn 0")
    assert rim.bounding_box() == before


@pytest.mark.parametrize(("pile", "section"), [("removed", "events"), ("discards", "discard-pile")])
def test_a_pile_opens_at_its_part_of_piles(game, pile, section):
    game.me.page.set_viewport_size({"width": 375, "height": 553})
    game.me.tap(game.me.page.locator(f"#{pile}"))
    expect(game.me.page.locator(f"#{section} li").nth(1)).to_be_in_viewport(ratio=1)


def test_a_tap_beside_a_sheet_closes_it(game):
    page = game.me.tap(game.me.page.locator("#seat1")).page
    expect(page.locator(".sheet")).to_be_visible()
    game.me.settle()
    page.touchscreen.tap(9, 9)
    expect(page.locator(".sheet")).to_have_count(0)


def test_a_card_flies_to_its_seat_and_takes_no_tap_meanwhile(game):
    page = game.neighbour.page
    page.evaluate("addEventListener('animationstart', ({ target }) => target.getAnimations()[0]?.pause())")
    game.log("end_turn 0")
    page.wait_for_function("document.querySelector('#flights i')?.getAnimations()[0]?.playState === 'paused'")
    page.evaluate("document.querySelector('#flights i').getAnimations()[0].currentTime = 290")
    assert side_of(game.neighbour, "#flights i") == side_of(game.neighbour, "#seat0")
    game.neighbour.tap(safe_draw(game.neighbour)).reaches(2)


def test_a_phone_in_the_middle_turns_to_whoever_is_up_while_the_seats_stay_put(game):
    phone = switch_on(game.keeper, game, "middle")
    for facing in ("bottom", "left", "top", "right"):
        assert side_of(phone, "#outlook") == facing
        assert sides_of_seats(phone) == ["bottom", "left", "top", "right"]
        phone.tap(safe_draw(phone))
    assert [move["seat"] for move in game.table.moves] == [0, 1, 2, 3]
    switch_on(phone, game, "still").tap(safe_draw(phone)).reaches(5)
    assert side_of(phone, "#outlook") == "bottom"


def test_a_phone_in_the_middle_stands_upright_while_someone_types(game):
    phone = switch_on(game.keeper, game, "middle")
    game.log("end_turn 0", "end_turn 1", {"type": "end_turn", "seat": 2, "event": True})
    assert side_of(phone, "#outlook") == "top"
    phone.tap(phone.page.locator("#board a[href*=name-event]")).page.locator(".sheet #label").focus()
    assert side_of(phone, "#outlook") == "bottom"
    phone.page.keyboard.press("Escape")
    expect(phone.page.locator(".sheet")).to_have_count(0)
    assert side_of(phone, "#outlook") == "top"


def test_a_phone_in_the_middle_sounds_the_alarm_for_someone_else(game):
    buzzes = "window.buzzes = 0; navigator.vibrate = () => ++buzzes"
    for phone in (switch_on(game.me, game, "middle"), game.neighbour):
        phone.page.keyboard.press("a")  # Browsers signal only to someone who has used the page.
        phone.page.evaluate(f"() => {{ {buzzes} }}")
    game.log("draw 2 cthulhu")
    game.me.page.wait_for_function("() => buzzes === 1")
    assert game.neighbour.page.evaluate("buzzes") == 0


def test_the_real_pile_is_counted_while_the_others_play_on(game):
    me, page = game.me, game.me.page
    me.open(f"{game.home}/piles").tap(page.locator("#count-pile"))
    for card in ("dagon", "card-a", "other", "other"):
        page.locator(f"[data-add={card}]").tap()
    page.locator("#counted [data-remove='1']").tap()
    game.log("end_turn 0", "play 1 card-b", "end_turn 1")
    page.reload()
    me.tap(page.locator("#pile-count [name=move]"))
    expect(page.locator("#pile-age")).to_contain_text("2 turns ago")
    expect(page.locator("#in-order li")).to_contain_text(["Card B", "card", "card", "Dagon"])


def test_a_count_warns_of_logged_cards_that_it_lacks(game):
    game.log("play 0 dagon")
    page = game.me.open(f"{game.home}/piles/count").page
    expect(page.locator("#pile-count [name=move]")).to_be_disabled()
    page.locator("[data-add=card-a]").tap()
    expect(page.locator("#not-counted b")).to_have_text("Dagon")
    page.locator("[data-add=dagon]").tap()
    expect(page.locator("#not-counted")).to_be_hidden()


def test_the_table_tab_calls_you_back_from_piles(game):
    tab = game.neighbour.open(f"{game.home}/piles").page.locator("#tab-table")
    expect(tab).to_have_accessible_name("Table")
    game.log("end_turn 0")
    expect(tab).to_have_accessible_name(re.compile("Your turn"))


def test_one_tap_in_piles_gives_the_copies_of_a_card(game):
    game.log({"type": "define", "entry": FOG}, "play 0 fog")
    row = game.me.open(f"{game.home}/piles").page.locator("[data-card=fog]")
    game.me.tap(row.locator("[name=copies][value='4']"))
    expect(row.locator(".left b")).to_have_text("3")


def test_a_first_load_stays_within_60_kb(server, new_phone):
    game = Game(server, lambda: new_phone("de"), LONG_NAMES, logging="all")
    phone = new_phone("de")
    requests = []
    phone.page.on("requestfinished", lambda request: requests.append(request))
    phone.act_for(game.table).page.evaluate("document.fonts.ready")
    sizes = {
        each.url: sum(map(each.sizes().get, ("responseHeadersSize", "responseBodySize"))) for each in requests
    }
    assert any(".woff2" in url for url in sizes)
    assert sum(sizes.values()) <= FIRST_LOAD_BYTES, sizes


def test_a_safe_draw_restyles_only_a_small_part_of_the_page(browser, game):
    game.log("end_turn 0", "end_turn 1")
    page = game.neighbour.page
    game.me.page.close()
    game.keeper.page.close()
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    game.neighbour.reaches(game.table.log("end_turn 2")["version"]).settle()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [event["args"]["elementCount"] for event in events if event["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) < page.locator("#stage *:visible").count() / 2


def test_the_scene_and_the_cards_keep_their_places_when_a_discard_is_due(server, new_phone):
    game = Game(server, new_phone, NAMES[:4], logging="all")
    game.log("draw 0", "draw 0")

    def places():
        parts = [(game.me, ".scene"), (game.me, "#hand .all"), (game.neighbour, ".scene")]
        return [phone.page.locator(part).bounding_box() for phone, part in parts]

    before = places()
    game.log("end_turn 0")
    assert game.table.view["phase"] == "discard"
    assert places() == before
