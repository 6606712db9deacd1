"""How someone who knows the app tells it of one thing that happened at the real table.

A report taps its way to the last button, and gives that back untapped, so that two can be tapped at once.
Buttons are found by the move that they send and links by their address, so any language will do.
"""

import json
import re

from tests.browser.phones import REACHABLE

_BUTTONS = f"button[name=move]{REACHABLE}:visible"
_TILES = {"transfer": "transfer", "swap": "swap", "rearrange": "reorder", "pass_cards": "pass_cards"}


class Reporter:
    def __init__(self, phone, box):
        self.phone, self.page = phone, phone.page
        self._events = {card["id"] for card in box["cards"] if card["kind"] == "event"}

    def kind(self, draw):
        is_event = draw.get("event") or draw.get("card") in self._events
        return "event" if is_event else "cthulhu" if draw.get("card") else "safe"

    def button(self, move, within="#app", of_the_round=False):
        """The first that logs this move, and all that it logs."""
        buttons = self.page.locator(f"{within} {_BUTTONS}")
        for place, value in enumerate(buttons.evaluate_all("all => all.map(each => each.value)")):
            moves = value if isinstance(value := json.loads(value), list) else [value]
            meant = next((each for each in moves if each["type"] != "catch_up"), None)
            if meant and meant.get("earlier", False) == of_the_round and self._is_alike(meant, move):
                return buttons.nth(place), moves
        return None, []

    def _is_alike(self, shown, move):
        if shown["type"] != move["type"]:
            return False
        if move["type"] in ("end_turn", "draw"):
            return self.kind(shown) == self.kind(move) and shown.get("seat", move["seat"]) == move["seat"]
        return all(shown.get(name, value) == value for name, value in move.items())

    def open(self, address):
        self.phone.tap(self.page.locator(f"a[href*='{address}']{REACHABLE}:visible").first)

    @property
    def has_sheet(self):
        return self.page.locator("#dialog[open]").count() > 0

    def that_was_it(self, move):
        """The way to say that the app has this already, if only as a safe card of a round."""
        lead = self.page.locator("#dialog[open] form > .primary.big")
        in_the_round = move["type"] == "draw" and self.button(move, "#sheet .draws", of_the_round=True)[0]
        return in_the_round or (lead if lead.count() else None)

    @property
    def players_between(self):
        rows = self.page.locator("#dialog[open] .turns > div")
        return [
            int(name.removeprefix("seat-")) for name in rows.evaluate_all("all => all.map(e => e.className)")
        ]

    def say_of_turn(self, place, how):
        self.phone.tap(self.page.locator(f"#sheet [name=turn{place}][value={how}]"))

    def close(self):
        self.phone.tap(self.page.locator("#sheet header [data-close]"))

    def begin(self, move, view, real_turn):
        """The button that logs the move, or that leads to a question about it."""
        seat, kind = move.get("seat"), move["type"]
        if kind == "skip" and (shown := self.button(move)[0]):
            return shown
        if kind in ("end_turn", "draw", "skip"):
            is_own = str(seat) == self.page.locator("#draws [name=seat]").get_attribute("value")
            if kind == "end_turn" and is_own:
                return self.button(move, "#draws")[0]
            if kind == "draw" and is_own and seat not in (view["active"], view["up_next"]):
                self.phone.tap(self.button(move | {"type": "end_turn"}, "#draws")[0])
            else:
                self.open(f"do/seat?seat={seat}")
            return self.button(move, "#sheet")[0]
        if shown := self.button(move)[0]:
            return shown
        if kind in ("play", "discard"):
            every = self.page.locator(f"#thumb a[href*='as={kind}'][href*='seat={seat}']")
            if not every.count():
                self.open(f"do/seat?seat={seat}")
                every = self.page.locator("#sheet a[href*='do/cards']").nth(int(kind == "discard"))
            self.phone.tap(every.first)
            return self.button(move, "#sheet")[0]
        if kind in ("resolve", "counter", "pass", "lose", "identify"):
            return None
        self.open("do/effect")
        is_behind = view["phase"] == "event" or (view["phase"] == "turn" and view["active"] != real_turn)
        if is_behind and kind in ("next_turn", "reverse"):
            self.open(f"do/effect?turn={real_turn}")
        if not self.button(move)[0] and kind in _TILES:
            self.open("does=" + ("take_back" if move.get("from") == "discard" else _TILES[kind]))
        return self.button(move, "#sheet")[0]

    def count_the_deck(self, cards, real_turn, app_turn):
        exactly = re.compile(rf"^\s*{cards}\s*$")
        if real_turn == app_turn and (offered := self.page.locator(".hint button", has_text=exactly)).count():
            self.phone.tap(offered)
            return
        self.open("do/check")
        if real_turn != app_turn:
            self.phone.tap(self.page.locator(f"#sheet [name=active][value='{real_turn}']"))
        number = self.page.locator("#sizes button", has_text=exactly)
        if not number.count():
            self.phone.tap(self.page.locator("#sizes input"))
            self.page.locator("#sizes input").fill(str(cards))
            self.phone.taps += len(str(cards))
            number = self.page.locator("#sizes .typed")
        self.phone.tap(number)
