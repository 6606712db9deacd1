"""What only a browser can show of the referee, the recap and the history."""

import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.engine.support import as_json, record

MOVES = ("end_turn 0", "end_turn 1 stargate", "resolve", "end_turn 2 cthulhu", "pass 2 0", "lose 0")
GAME = record() | {"moves": [as_json(move) for move in MOVES]}


def tap(phone, *selectors):
    for selector in selectors:
        phone.tap(phone.page.locator(selector))


@pytest.fixture
def keeper(new_phone, server):
    """The creator of a table whose first game is over."""
    phone = new_phone().act_for(table := server.table(GAME))
    return phone.open(f"/t/{table.code}/games")


@pytest.mark.parametrize(
    ("answers", "rule"),
    [
        (("#topic-cthulhu", "#who-other", "#then-everyone"), "R7"),
        (("#topic-star", "#when-event", "#card-plain"), "R3"),
        (("#topic-turn", "#claim-skip"), "U9"),
    ],
)
def test_a_verdict_is_in_view_within_four_taps_of_the_front_page_and_survives_a_reload(
    new_phone, answers, rule
):
    phone = new_phone("de", viewport={"width": 375, "height": 553}).open("/")
    with phone.spending(4):
        tap(phone, "a[href='/referee']", *answers)
    expect(phone.page.locator("#verdict")).to_be_in_viewport(ratio=1)
    phone.page.reload()
    expect(phone.page.locator("#verdict")).to_have_attribute("data-rule", rule)


def test_the_saved_picture_is_the_story_as_the_page_shows_it(keeper, tmp_path):
    tap(keeper, "#game-1")
    with keeper.page.expect_download() as download:
        tap(keeper, "#save-picture")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    keeper.page.set_viewport_size({"width": 375, "height": 1500})  # So that nothing covers it.
    keeper.page.locator("#story").screenshot(path=(shown := tmp_path / "shown.png"))
    with Image.open(saved) as picture, Image.open(shown) as screen:
        assert (saved.name, picture.format, picture.width) == ("game-1.png", "PNG", 1080)
        coarse = [each.convert("L").resize((24, 36), Image.BOX).tobytes() for each in (picture, screen)]
    # Smoothing differs a little. A picture that lacked only its icons would exceed this.
    assert max(abs(ours - theirs) for ours, theirs in zip(*coarse, strict=True)) < 30


def test_a_rematch_from_the_recap_leads_the_other_readers_to_the_new_game(keeper, new_phone):
    reader = new_phone().open(f"/t/{keeper.code}/games/1")
    tap(keeper, "#game-1")
    keeper.tap("Rematch")
    for phone in (keeper, reader):
        expect(phone.page.locator("#board")).to_be_visible()
    expect(keeper.tap("How to deal").page.locator("#dealing")).to_be_in_viewport(ratio=1)


def test_stepping_keeps_its_move_over_a_reload(keeper):
    slider, words = keeper.page.locator("#step"), keeper.page.locator("#step-words")
    tap(keeper, "#game-1", "#steps", "#step-next", "#step-next")
    keeper.page.reload()
    expect(slider).to_have_value("2")
    slider.fill("5")
    expect(words).to_contain_text("Elder Sign")
    tap(keeper, "#step-previous")
    expect(slider).to_have_value("4")
    keeper.page.reload()
    expect(slider).to_have_value("4")


def test_an_import_is_answered_without_choosing_the_file_again(keeper):
    others = json.dumps(GAME | {"players": ["North", "East", 'Zoé "<b>"']}).encode()
    tap(keeper, "#importing summary")
    keeper.page.set_input_files(
        "[name=record]", {"name": "g.json", "mimeType": "text/plain", "buffer": others}
    )
    tap(keeper, "#importing button", "[name=keep_seats]")
    expect(keeper.page.locator("#standings")).to_contain_text('Zoé "<b>"')
    expect(keeper.page.locator("#import-question")).to_have_count(0)
    tap(keeper, "#count-2")
    expect(keeper.page.locator("#standings")).not_to_contain_text("Zoé")
