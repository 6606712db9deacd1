"""People who know the app log a simulated table's game on their phones, and their taps are counted.

players = at_a_new_table([phone], "draws")  # or one phone for each of the four seats
score = players.play(four_player_table(seed=1))

They find a button by the move that it sends and a link by its address, so any language will do.
"""

import json
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.browser.setting_up import open_table
from tests.simulated_scorekeeper import HURRIED, Scorekeeper
from tests.simulated_table import NAMES, SimulatedTable, made_up_box

FOUR_PILES = {"Events": 7, "Counterspells": 6, "Elder Signs": 8, "All other cards": 50}
_SHOWN = """root => [...root.querySelectorAll("button[name=move], a[href*='/do/']")]
  .filter(control => control.checkVisibility())
  .map(control => [control.value, control.getAttribute("href"), control.form?.elements.seat?.value])"""


def four_player_table(seed, style="careless"):
    """Its box is the one that `FOUR_PILES` counts."""
    return SimulatedTable(seed, 4, style=style, deck=made_up_box(), leaving=0, oddities=False)


@dataclass
class Score:
    turns: int = 0
    typed: int = 0
    taps: Counter = field(default_factory=Counter)
    """By what was logged."""

    @property
    def per_turn(self):
        return self.taps.total() / self.turns

    def __add__(self, other):
        return Score(self.turns + other.turns, self.typed + other.typed, self.taps + other.taps)

    def __str__(self):
        parts = ", ".join(f"{kind} {taps}" for kind, taps in self.taps.most_common())
        return f"{self.per_turn:.2f} taps a turn over {self.turns} turns, {self.typed} names typed ({parts})"


@dataclass(eq=False)
class Entry:
    """A move that is still to be logged."""

    move: dict
    actor: int | None = None
    effect: str | None = None
    counts: dict | None = None
    """What the app must say afterwards. None in the middle of something."""


def entries_of(table, logging):
    """Plays the game with the real cards."""
    keeper, entries = Scorekeeper(table, logging, HURRIED), []
    for moves in keeper:
        for move in moves:
            card, actor = table.cause or (None, move.get("seat"))
            entries.append(Entry(move, actor, card and table.cards[card]["effect"]))
            if logging == "draws":
                move.pop("bottom", None)
            if table.cards.get(move.get("card"), {}).get("kind") == "event":
                naming = Entry({"type": "identify", "card": move.pop("card")}, move["seat"])
                move["event"] = True
                entries += [naming] * (logging == "all")
        if not keeper.lags:
            entries[-1].counts = keeper.counts()
    return entries


class Players:
    """With `named`, the app knows only those cards at first, and they type each other name once."""

    def __init__(self, phones, logging, named=None):
        self.phones, self.logging, self.named = phones, logging, named
        self._latest = phones[0]

    def play(self, table, check=None):
        """To the end of the game. `check` gets the true counts whenever the app must show them."""
        table.first = table.active = self._awaited()
        entries, score = entries_of(table, self.logging), Score()
        while entries:
            before, move = self.taps, entries[0].move
            is_new = self.named is not None and move.get("card", "cthulhu") not in self.named
            if is_new and move["type"] == "transfer":  # It was discarded without a name.
                move["card"], is_new = "other", False
            logged = self.log(entries, table.cards[move["card"]]["name"] if is_new else None)
            score.taps[logged[0].effect or logged[0].move["type"]] += self.taps - before
            if is_new:
                self.named.add(move["card"])
                score.typed += 1
            if check and logged[-1].counts:
                check(logged[-1].counts)
        score.turns = table.turns + 1
        for phone in self.phones:
            expect(phone.page.locator("#stage")).to_have_attribute("data-phase", "over")
        return score

    def log(self, entries, new_name=None):
        """Logs the first of the entries, with any that the same button holds. Removes and returns those."""
        entry = entries[0]
        seat = self._awaited() if entry.actor is None else entry.actor
        phone, stamp = self.phones[seat % len(self.phones)], self._latest.stamp
        expect(phone.page.locator("#stage")).to_have_attribute("data-stamp", stamp)
        if _has_an_exception(entries) and not phone.page.locator("#offer .eyebrow").count():
            del entries[0]  # The app does not know this Event, so they just log what that seat drew.
            return self.log(entries)
        for _ in range(6):
            screen = Screen(phone.settle())
            if new_name and screen.root.locator("#label").count():
                screen.type_in(new_name)
                logged = [entry]
                break
            if logged := screen.tap_button_for(entries):
                break
            screen.follow(self._ways(entries, seat, screen, new_name), entry)
        else:
            raise AssertionError(f"No way to log {entry.move}")
        self._await_the_answer(phone, stamp, entry.move)
        self._latest = phone
        if logged != entries[: len(logged)]:
            for overtaken in entries[: entries.index(logged[-1]) + 1]:
                overtaken.counts = None
        entries[:] = [each for each in entries if each not in logged]
        return logged

    def give_copies(self, table):
        """Answers every "How many in the box?" on Piles. Returns the taps, with those there and back."""
        phone, before = self.phones[0], self.taps
        questions = phone.tap(phone.page.locator("#tab-piles")).page.locator(".copies-question")
        expect(phone.page.locator("#tab-piles")).to_have_attribute("aria-current", "page")
        while left := questions.count():
            copies = table.cards[questions.first.locator("[name=card]").input_value()]["copies"]
            phone.tap(questions.first.locator(f"button[value='{copies}']"))
            expect(questions).to_have_count(left - 1)
        phone.tap(phone.page.locator("#tab-table"))
        return self.taps - before

    def rematch(self):
        self._latest = self.phones[0].tap("Rematch").reaches(0)

    @property
    def taps(self):
        return sum(phone.taps for phone in self.phones)

    def _awaited(self):
        return int(self._latest.page.locator("#stage").get_attribute("data-waiting"))

    def _ways(self, entries, actor, screen, new_name):
        """The links that lead nearer to the move, best first: a sheet's name, and its address's query."""
        move, effect = entries[0].move, entries[0].effect
        if move["type"] == "everyone" and screen.root.locator("#offer .eyebrow").count():
            move = entries[1].move  # The offer says to tap the seat that was an exception.
        seat = move.get("seat", actor)
        to_the_seat = [("seat", {"seat": seat})]
        if len(self.phones) > 1 and seat == actor:
            to_the_seat.insert(0, ("seat", {"seat": "me"}))
        if move["type"] in ("play", "discard"):
            on_the_board = [("cards", {"as": move["type"], "seat": None})] * (seat == self._awaited())
            to_type = [(name, query | {"#": "label"}) for name, query in on_the_board if new_name]
            return [*to_type, *on_the_board, ("cards", {"seat": seat}), *to_the_seat]
        if move["type"] == "draw":
            return [("draw", {"seat": seat}), *to_the_seat]
        if move["type"] == "identify":
            return [("name-event", {})]
        any_effect = ("effect", {"does": None, "more": None})
        return [("effect", {"does": effect or ""}), ("effect", {"more": 1}), any_effect, *to_the_seat]

    def _await_the_answer(self, phone, stamp, move):
        """The only refusal that a true move may meet: the app has yet to be told that the card has a star."""
        notice = phone.page.locator(".banner")
        expect(phone.page.locator(f"#stage:not([data-stamp='{stamp}'])").or_(notice).first).to_be_visible()
        if notice.count():
            star = notice.locator("button[value*='\"star\":true']")
            assert move["type"] == "play" and star.count(), f"{move}: {notice.inner_text()}"
            phone.tap(star)
        expect(phone.page.locator("#stage")).not_to_have_attribute("data-stamp", stamp)
        expect(phone.page.locator(".sheet")).to_have_count(0)


def at_a_new_table(phones, logging):
    """From the front page. The app knows no card's name but the defences'."""
    guests = phones if len(phones) > 1 else ()
    open_table(phones[0], NAMES[:4], guests=guests, every_card=logging == "all", box=FOUR_PILES)
    return Players(phones, logging, named={"cthulhu", "counterspell", "elder-sign"})


def at_a_learnt_table(phones, logging, table):
    """`table` was made through the API from `learnt_game`."""
    if len(phones) == 1:
        return Players([phones[0].act_for(table)], logging)
    return Players([phone.sit_at(table, name) for phone, name in zip(phones, NAMES, strict=False)], logging)


def learnt_game(logging="all"):
    """A record whose deck knows every card of the box, with its effect."""
    return {"deck": made_up_box(), "rules": {"logging": logging}, "players": list(NAMES[:4])}


class Screen:
    """What a phone offers right now: its open sheet, or else the board."""

    def __init__(self, phone):
        sheet = phone.page.locator(".sheet")
        self.phone, self.root = phone, sheet if sheet.count() else phone.page.locator("#board")
        self._controls = self.root.evaluate(_SHOWN)

    def tap_button_for(self, entries):
        """The one that logs the most of them. Returns those entries."""
        found = [(_held_by(value, seat, entries), value) for value, _, seat in self._controls if value]
        logged, value = max(found, key=lambda each: len(each[0]), default=([], None))
        if logged:
            self._tap("value", value)
        return logged

    def follow(self, ways, entry):
        links = [href for _, href, _ in self._controls if href]
        href = next((href for way in ways for href in links if _leads_to(href, *way)), None)
        assert href, f"No way to log {entry.move} among {self._controls}"
        self._tap("href", href)
        expect(self.phone.page.locator(".sheet")).to_be_visible()

    def type_in(self, name):
        field = self.root.locator("#label")
        if not field.evaluate("field => field === document.activeElement"):
            self.phone.tap(field)
        field.fill(name)
        self.phone.tap(self.root.locator(".field-row button"))

    def _tap(self, attribute, value):
        self.phone.tap(
            self.root.locator(f"[{attribute}={json.dumps(value, ensure_ascii=False)}]:visible").first
        )


def _has_an_exception(entries):
    return [entry.move["type"] for entry in entries[:2]] == ["everyone", "draw"]


def _held_by(value, forms_seat, entries):
    """The entries that this button logs, or none if it would log anything else."""
    moves, held, waiting = json.loads(value), [], iter(entries)
    moves = moves if isinstance(moves, list) else [moves]
    if moves[-1]["type"] == "resolve" and {move["type"] for move in moves[:-1]} == {"draw"}:
        moves = [{"type": "finish_round"}, moves[-1]]  # "The others drew safely", where no round was opened.
    for move in moves:
        entry = next(waiting, None)
        # A star card that was played just before an Event ended can be logged just after.
        while entry and held and move["type"] == "resolve" and entry.move["type"] in ("play", "shuffle"):
            entry = next(waiting, None)
        if entry and forms_seat and "seat" in entry.move:
            move = {"seat": int(forms_seat)} | move
        if entry and move["type"] == "pass":  # The last Elder Sign of a round goes to nobody.
            move = {"to": entry.move.get("to")} | move
        if entry is None or move != entry.move:
            return []
        held.append(entry)
    return held


def _leads_to(href, sheet, query):
    address = urlsplit(href)
    given = dict(parse_qsl(address.query)) | {"#": address.fragment}
    wanted = {name: None if value is None else str(value) for name, value in query.items()}
    return address.path.endswith(f"/do/{sheet}") and all(given.get(name) == wanted[name] for name in wanted)
