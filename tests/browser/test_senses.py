"""Keyboard, screen readers, signals, languages, notes and the table display."""

from playwright.sync_api import expect

RECORD_SIGNALS = """
window.signals = [];
navigator.vibrate = pattern => signals.push(`buzz ${pattern.length}`);
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { signals.push(this.type); start.call(this, at); };
"""


def tab_to(phone, label):
    phone.settle()
    for _ in range(40):
        phone.page.keyboard.press("Tab")
        if phone.page.evaluate("document.activeElement.innerText").strip() == label:
            return phone.page.keyboard
    raise AssertionError(f"Tab never reaches {label}")


def test_a_turn_can_be_logged_by_keyboard_alone(seated, table):
    ada = seated(0)
    tab_to(ada, "All cards…").press("Enter")
    expect(ada.page.locator(".sheet")).to_be_focused()
    ada.page.keyboard.press("Escape")
    expect(ada.control("All cards…")).to_be_focused()
    ada.page.keyboard.press("Enter")
    expect(ada.page.locator(".sheet")).to_be_focused()
    tab_to(ada, "Elder Sign").press("Enter")
    tab_to(ada.reaches(1), "An ordinary card").press("Space")
    ada.reaches(2)
    assert [move["type"] for move in table.moves] == ["play", "end_turn"]


def test_focus_survives_live_updates(seated, table):
    ada = seated(0)
    ada.page.locator("#seat1 a").focus()
    table.log("play 1 card-a")
    expect(ada.reaches(1).page.locator("#seat1 a")).to_be_focused()
    ada.control("Dagon").focus()
    table.log("draw 2 cthulhu")
    expect(ada.reaches(2).page.locator("h1")).to_be_focused()


def test_a_screen_reader_hears_turns_and_interrupts(seated, table):
    heard = seated(1).page.locator("[aria-live]#announcer")
    table.log("end_turn 0")
    expect(heard).to_have_text("Ada drew and ended the turn. Your turn")
    table.log("draw 2 cthulhu")
    expect(heard).to_have_text("Chloé drew Cthulhu. Cthulhu wants Chloé")


def test_your_turn_and_your_cthulhu_buzz_and_sound_unless_switched_off(seated, table):
    bruno = seated(1)
    bruno.page.wait_for_function("() => audio || document.body.click()")
    bruno.page.wait_for_function("() => audio.state === 'running'")
    bruno.page.evaluate(f"() => {{{RECORD_SIGNALS}}}")
    table.log("end_turn 0")
    bruno.sees("Your turn", within="#announcer")
    table.log("end_turn 1 cthulhu")
    bruno.sees("Cthulhu wants you", within="#announcer")
    assert bruno.page.evaluate("signals.splice(0)") == ["buzz 1", *["sine"] * 2, "buzz 5", *["sawtooth"] * 3]
    table.log("counter 1")
    bruno.reaches(3).tap("Menu").tap("Sound").tap("Vibration").tap("Table")
    table.log("draw 1 cthulhu")
    bruno.sees("Bruno drew Cthulhu. Cthulhu wants you", within="#announcer")
    assert bruno.page.evaluate("signals") == []


def test_over_plain_http_a_playing_video_stands_in_for_the_wake_lock(seated):
    ada = seated(0).tap("Menu")
    assert ada.page.evaluate("'wakeLock' in navigator") is False
    expect(ada.page.locator("video")).to_have_js_property("paused", False)
    expect(ada.tap("Keep the screen awake").page.locator("video")).to_have_js_property("paused", True)


def test_reduced_motion_keeps_cthulhu_still(seated, table):
    phones = seated(0), seated(1, reduced_motion="reduce")
    table.log("end_turn 0 cthulhu")
    for phone, animation in zip(phones, ("rise", "none"), strict=True):
        expect(phone.page.locator(".beast")).to_have_css("animation-name", animation)


def test_a_phone_changes_its_language_and_live_updates_follow(seated, table):
    ada, bruno = seated(0), seated(1)
    bruno.tap("Menu").control("Deutsch").tap()
    expect(bruno.page.locator("html[lang=de] #board")).to_be_visible()
    ada.tap("An ordinary card").sees("Bruno’s turn")
    bruno.sees("Du bist dran")


def test_a_noted_cthulhu_counts_down_and_is_hidden_until_asked_for(seated, table):
    chloe = seated(2).tap("Notes").tap("Note the top cards")
    for card in ("An ordinary card", "An ordinary card", "Cthulhu"):
        chloe.tap(card, "#top-picker")
    chloe.sees("Cthulhu is card 3 from the top.")
    table.log("end_turn 0")
    chloe.sees("Cthulhu is card 2 from the top.").page.keyboard.press("Escape")
    assert "from the top" not in chloe.page.content()
    table.log("end_turn 1")
    chloe.sees("5%", within=".ring").tap("Notes").sees("Cthulhu is the next card.")


def test_the_display_needs_no_seat_shows_the_qr_code_and_follows_the_game(new_phone, table):
    television = new_phone(viewport={"width": 1280, "height": 720}, is_mobile=False)
    television.open(f"/t/{table.code}/display")
    assert television.qr_code() == f"{television.base}/t/{table.code}"
    table.log("end_turn 0", "end_turn 1 cthulhu")
    television.sees("Cthulhu wants Bruno")
    assert television.page.evaluate("document.documentElement.scrollHeight") == 720


def test_nothing_is_loaded_from_anywhere_else(new_phone, table):
    phone, addresses = new_phone(), []
    phone.page.on("request", lambda request: addresses.append(request.url))
    phone.sit_at(table, "Ada").tap("Cthulhu")
    assert any("htmx" in address for address in addresses)
    assert [address for address in addresses if not address.startswith(phone.base)] == []
