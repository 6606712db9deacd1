"""WebKit, Firefox and Chromium, over plain HTTP."""

import json
from contextlib import ExitStack, closing

import pytest

from tests.browser.engines import ChromiumPhone, firefox, lacking, require, webkit
from tests.browser.phones import move_button
from tests.browser.proxy import Proxy
from tests.browser.screens import NAMES, PRACTICE_DECK
from tests.serving import ApiTable, wait_until

ENGINES = ("WebKit", "Firefox", "Chromium")


@pytest.fixture
def phone_in(new_phone, server):
    """Each phone has a proxy of its own."""
    with ExitStack() as started:

        def make(engine):
            proxy = started.enter_context(closing(Proxy(server.port)))
            if engine == "Chromium":
                phone = ChromiumPhone(new_phone(port=proxy.port))
            else:
                phone = started.enter_context({"WebKit": webkit, "Firefox": firefox}[engine](proxy))
            phone.proxy = proxy
            return phone

        yield make


@pytest.fixture
def upload(server, tmp_path):
    """The phone opens a table from a saved game, and takes its first seat."""
    saved = tmp_path / "game.json"
    saved.write_text(json.dumps({"deck": PRACTICE_DECK, "players": NAMES[:3]}), encoding="utf-8")

    def by(phone):
        phone.open("/").tap("#saved-game summary").choose_file("[name=record]", saved)
        phone.tap("#saved-game form button").shows("#board")
        table = ApiTable(server.port, phone.data("home").rpartition("/")[2])
        phone.open(f"/t/{table.code}/seat").tap("#take-seat button").shows("#board")
        return table

    return by


def test_three_engines_play_a_whole_game_at_one_table(phone_in, upload):
    """Chromium stands in for an engine that this machine lacks. The next test names it."""
    ada, bruno, chloe = phones = [phone_in("Chromium" if lacking(each) else each) for each in ENGINES]
    table = upload(ada)
    for phone in (bruno, chloe):
        phone.open(f"/t/{table.code}").tap("#take-seat button").shows("[data-seat]:not([data-seat=''])")

    def logs(phone, button):
        version = table.view["version"]
        phone.tap(button)
        wait_until(lambda: table.view["version"] > version)
        for each in phones:
            each.shows(f"#stage[data-stamp*='/1/{table.view['version']}-']")

    for phone, name in zip(phones, ("Fog", "Mist", "Haze"), strict=True):
        assert [each.data("role") for each in phones] == [
            "mine" if each is phone else "waiting" for each in phones
        ]
        phone.tap("#hand a.all").type("#label", name)
        logs(phone, "#label + button")
        assert all(each.proxy.cut_streams() for each in phones)
        logs(phone, move_button("end_turn"))
    bruno.tap("#idle")
    logs(bruno, f"#sheet {move_button('play', 'card-a')}")
    logs(ada, """#actions [value*='"event":true']""")
    logs(ada, f"#actions {move_button('resolve')}")
    logs(bruno, move_button("end_turn", "cthulhu"))
    logs(bruno, move_button("pass") + """[value*='"to":2']""")
    logs(chloe, move_button("counter"))
    logs(chloe, move_button("end_turn", "cthulhu"))
    logs(chloe, move_button("lose"))

    assert [phone.data("phase") for phone in phones] == ["over"] * 3
    assert [(move["type"], move.get("seat")) for move in table.moves if move["type"] != "define"] == [
        *((move_type, seat) for seat in range(3) for move_type in ("play", "end_turn")),
        *(("play", 1), ("end_turn", 0), ("resolve", None), ("end_turn", 1)),
        *(("pass", 1), ("counter", 2), ("end_turn", 2), ("lose", 2)),
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_uploads_stays_awake_outlasts_an_outage_and_prints(engine, phone_in, upload, server):
    require(engine)
    phone = phone_in(engine)
    table = upload(phone)
    assert phone.run("return [isSecureContext, document.getElementById('too-old').offsetHeight]") == [
        False,
        0,
    ]

    # WebKit keeps the screen on only for a video that is ready, plays, and has sound that is not muted.
    phone.tap("#tab-menu").waits_for("return wake.readyState > 1 && !wake.paused")
    has_sound = "return !wake.muted && wake.srcObject.getAudioTracks().length > 0"
    assert phone.run(has_sound) == (engine == "WebKit")
    assert phone.run("return !document.querySelector('[data-preference=vibration]') === !navigator.vibrate")

    phone.tap("#tab-table").proxy.go_offline()
    phone.run("document.querySelector(arguments[0]).click()", move_button("end_turn"))
    phone.shows("#status:not(:empty)").leave()
    phone.proxy.come_back()
    phone.open(f"/t/{table.code}").shows("#stage[data-waiting='1']")
    assert len(table.moves) == 1

    # WebKit prints only once no request is open. Under WebDriver it shows no dialog, so the call is recorded.
    phone.open(f"/t/{table.code}/card").run("""
      const close = EventSource.prototype.close;
      window.steps = [];
      EventSource.prototype.close = function () { steps.push("stream closed"); close.call(this); };
      window.print = () => steps.push("print");
    """)
    wait_until(lambda: server.streams == 1)
    assert phone.tap("[data-print]").run("return steps")[-2:] == ["stream closed", "print"]
