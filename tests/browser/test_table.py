"""The drawn table in a browser: where things stand, what turns, and what it costs."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.players import real_table, record_of
from tests.browser.screens import LONG_NAMES, NAMES, PRACTICE_DECK, Game, practice_table

FIRST_LOAD_BYTES = 60_000


@pytest.fixture
def game(server, new_phone):
    return Game(server, new_phone, NAMES[:4], logging="draws")


def side_of(phone, selector, middle="#deck"):
    """Where it is seen from the middle, on the glass."""
    (x, y), (middle_x, middle_y) = (phone.spot(phone.page.locator(each)) for each in (selector, middle))
    across, down = x - middle_x, y - middle_y
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "bottom" if down > 0 else "top"


def sides_of_seats(phone):
    return [side_of(phone, f"#seat{seat}") for seat in range(4)]


def test_a_first_load_stays_within_60_kb_and_comes_from_nowhere_else(server, new_phone, proxy):
    """Every byte that reaches the phone counts, with the headers and the stream's first page."""
    table = server.table({"deck": PRACTICE_DECK, "rules": {"logging": "all"}, "players": LONG_NAMES})
    phone, addresses = new_phone("de", port=proxy.port), []
    phone.page.route(re.compile(r"/(piles|referee|menu|rules)$"), lambda route: None)  # These come later.
    phone.page.on("request", lambda request: addresses.append(request.url))
    with phone.page.expect_response("**/live"):
        phone.act_for(table).page.evaluate("document.fonts.ready")
    assert any(".woff2" in address for address in addresses)
    assert all(address.startswith(phone.base) for address in addresses)
    assert 30_000 < proxy.bytes_to_phones < FIRST_LOAD_BYTES


@pytest.mark.parametrize("level", ["draws", "all"])
def test_a_board_that_followed_a_game_is_as_the_app_would_draw_it_afresh(server, new_phone, level):
    real = real_table(seed=2)
    table = server.table(record_of(real, level, knows_effects=True))
    phone = new_phone().sit_at(table, real.record()["players"][1])
    for move in real:
        phone.reaches(table.log(move)["version"])
        shown, fresh = phone.page.evaluate("""async () => {
          const stage = document.getElementById("stage");
          const reply = await fetch(stage.dataset.home, { headers: { "HX-Request": "true" } });
          const fresh = new Range().createContextualFragment(await reply.text()).firstElementChild;
          const isOurs = (name) => !/^(data-htmx|hidden|tabindex)/.test(name);
          const attributes = (each) => each.getAttributeNames().filter(isOurs).sort()
            .map((name) => `${name}=${each.getAttribute(name)}`);
          return [stage, fresh].map((root) => [root.textContent, ...[root, ...root.querySelectorAll("*")]
            .map((each) => [each.localName, ...attributes(each)].join(" "))]);
        }""")
        assert shown == fresh


@pytest.mark.exhaustive
def test_seats_stand_clockwise_from_your_chair_and_stay_put_when_your_turn_comes(game):
    assert sides_of_seats(game.me) == ["bottom", "left", "top", "right"]
    assert sides_of_seats(game.neighbour) == ["right", "bottom", "left", "top"]
    before = game.neighbour.page.locator("#rim").bounding_box()
    game.log("end_turn 0")
    assert game.neighbour.page.locator("#rim").bounding_box() == before


@pytest.mark.exhaustive
@pytest.mark.parametrize("players", [5, 6])
def test_every_part_of_every_seat_answers_a_tap(server, new_phone, players):
    phone = new_phone(viewport={"width": 390, "height": 844}).act_for(practice_table(server, players))
    dead = phone.page.evaluate("""() => [...document.querySelectorAll(".place > :is(.avatar, b)")].filter(part => {
      const { left, top, width, height } = part.getBoundingClientRect();
      return [.1, .5, .9].some(x => [.1, .5, .9].some(y =>
        document.elementFromPoint(left + x * width, top + y * height).closest("a") !== part.closest("a")));
    }).map(part => part.outerHTML)""")  # noqa: E501
    assert (phone.page.locator(".place").count(), dead) == (players, [])


@pytest.mark.exhaustive
def test_a_phone_in_the_middle_turns_with_all_its_pages_and_only_at_that_table(server, new_phone):
    table, other_table = practice_table(server, 4, logging="draws"), practice_table(server, 4)
    phone = new_phone().keep_score(table).tap("More").tap("Turn to face whoever is up").tap("Table")
    for facing in ("bottom", "left", "top", "right"):
        assert side_of(phone, "#outlook") == facing
        assert sides_of_seats(phone) == ["bottom", "left", "top", "right"]
        for page in ("#tab-piles", "#tab-menu", "a[href$='/log']", "#tab-table"):
            assert side_of(phone.tap(phone.page.locator(page)), "#tabs", "#stage") == facing
        assert side_of(phone.tap(phone.page.locator("#deck")), ".sheet", "#stage") == facing
        phone.page.touchscreen.tap(*phone.spot(phone.page.locator("#headline")))
        phone.tap(phone.safe_card)

    # Whatever the turn has brought under the finger, such as Undo, takes no second tap.
    spot = phone.spot(phone.safe_card)
    phone.tap(phone.safe_card).reaches(5).page.evaluate("addEventListener('click', () => (tapped = true))")
    phone.hurry(700).page.touchscreen.tap(*spot)
    assert not phone.page.evaluate("window.tapped")

    other_table.log("end_turn 0")
    assert side_of(phone.keep_score(other_table), "#outlook") == "bottom"


@pytest.mark.exhaustive
def test_the_table_tab_calls_you_back_from_piles_and_cthulhu_fetches_you(game):
    tab = game.neighbour.open(f"{game.home}/piles").page.locator("#tab-table")
    expect(tab).to_have_accessible_name("Table")
    game.log("end_turn 0")
    expect(tab).to_have_accessible_name(re.compile("Your turn"))
    game.log("end_turn 1 cthulhu")
    game.neighbour.sees("Cthulhu wants you")
