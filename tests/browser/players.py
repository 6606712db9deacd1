"""People log a simulated table's game on their phones, as carefully or as lazily as their habits say.

score = Players(api_table, {0: phone, 1: other_phone}, LAZY, seed=1).play(real_table(seed=1, players=5))
"""

import random
import time
from collections import Counter
from dataclasses import dataclass, field, fields

from tests.browser.looker import Looker
from tests.browser.reports import Reporter
from tests.simulated_table import SimulatedTable, made_up_box

ANSWERS = ("counter", "pass", "lose")
# What changes the deck or the order of turns.
JUST_DRAWS = ("end_turn", "draw", "skip", "next_turn", "reverse", "resolve", *ANSWERS)


@dataclass(frozen=True)
class Habits:
    own_draws: float = 1
    seen: float = 1
    """The chance that one player wants to log a thing that all saw, or remembers an unusual turn."""
    at_once: float = 0
    """The chance that a further player who wants to log it does so at the same moment as the first."""
    late: float = 0
    """The chance that a report comes a turn late, which is about ten seconds."""
    counts: float = 0
    """The chance that an offer to count the deck is taken."""


CAREFUL = Habits()
LAZY = Habits(own_draws=0.9, seen=0.5, at_once=0.15, late=0.15, counts=0.8)


def real_table(seed, players=4):
    return SimulatedTable(seed, players, style="careless", deck=made_up_box(), leaving=0, oddities=False)


def record_of(table, logging, knows_effects=False):
    """The box is named, as from a list or photos. Its effects and stars are for the table to say."""
    unknown = () if knows_effects else ("effect", "star")
    cards = [
        {name: value for name, value in card.items() if name not in unknown} for card in table.deck["cards"]
    ]
    return table.record() | {
        "deck": table.deck | {"cards": cards},
        "rules": table.rules | {"logging": logging},
    }


@dataclass
class Score:
    turns: int = 0
    wrong_but_exact: int = 0
    about: int = 0
    error: int = 0
    wrong_cthulhus: int = 0
    pile_cards: int = 0
    pile_taps: int = 0
    taps: Counter = field(default_factory=Counter)
    """By what was logged."""
    cases: Counter = field(default_factory=Counter)

    @property
    def per_turn(self):
        return self.taps.total() / self.turns

    def __add__(self, other):
        return Score(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    def __str__(self):
        pile = (
            f", {self.pile_taps / self.pile_cards:.2f} taps a card for {self.pile_cards} cards"
            if self.pile_cards
            else ""
        )
        return (
            f"{self.per_turn:.2f} taps a turn over {self.turns} turns, "
            f"{self.wrong_but_exact} wrong and exact, "
            f"{self.about} “about”, mean error {self.error / self.turns:.2f}, "
            f"{self.wrong_cthulhus} Cthulhus at the wrong seat{pile}"
        )


@dataclass(eq=False)
class Happening:
    move: dict
    turn_of: int
    is_known: bool = False
    """The app has it already: from another report, as a guess, or as part of a round."""


class Players:
    def __init__(self, api, loggers, habits=CAREFUL, seed=0, lookers=(), watchers=()):
        """`loggers` are the phones that log, by seat. One phone may stand at several."""
        self.api, self.habits, self.random, self.score = api, habits, random.Random(seed), Score()
        reporters = {phone: Reporter(phone, made_up_box()) for phone in loggers.values()}
        self.loggers, self.reporters = {s: reporters[p] for s, p in loggers.items()}, list(reporters.values())
        self.lookers, self.phones = [Looker(phone) for phone in lookers], [*reporters, *lookers, *watchers]
        self.unlogged_turns, self.late, self.rounds, self.logged_ahead = [], [], [], []

    def play(self, table):
        self.table, self.has_hands = table, self._view()["logging"] == "all"
        while not table.over:
            turns, active, in_round = table.turns, table.active, table.round
            overdue = self.late if table.phase == "turn" and not table.rounds else []
            move = table.next_move()
            if move["type"] == "end_turn" and overdue:
                self.late = []
            self._see(Happening(move, active), in_round)
            for reporter, happening in overdue if overdue is not self.late else ():
                self._report_late(reporter, happening)
            if table.turns > turns or table.over:
                self._end_of_turn()
        return self.score

    def _chance(self, chance):
        return self.random.random() < chance

    def _view(self):
        view = self.api.view
        for phone in self.phones:
            phone.reaches(view["version"])
        return view

    def _see(self, happening, in_round):
        move, kind = happening.move, happening.move["type"]
        if move in self.logged_ahead:  # It went in with its card.
            self.logged_ahead.remove(move)
        elif kind == "everyone" and move["does"] == "draw":
            self.rounds.append((self.table.rounds[-1], happening))
            if len(self.rounds) == 1 and (self.habits is CAREFUL or self._chance(0.5)):
                self._report_what_all_saw(happening)
                happening.turn_of = None
        elif kind == "draw" and in_round:
            happening.is_known = next(each for real, each in self.rounds if real is in_round).is_known
            if "card" in move:
                self._report_what_all_saw(happening)
            elif move["seat"] in self.loggers and self._chance(self.habits.at_once):
                self._report([self.loggers[move["seat"]]], happening)
        elif kind == "end_turn" and "card" not in move:
            self.unlogged_turns.append(happening)
            if (own := self.loggers.get(move["seat"])) and self._chance(self.habits.own_draws):
                self.late.append((own, happening)) if self._chance(self.habits.late) else self._report(
                    [own], happening
                )
        elif kind in JUST_DRAWS or self.has_hands:
            self.unlogged_turns += [happening] * (kind in ("end_turn", "skip"))
            self._report_what_all_saw(happening)
        while self.rounds and self.rounds[-1][0] not in self.table.rounds and self.table.phase != "cthulhu":
            if (finished := self.rounds.pop()[1]).turn_of is not None and not self.table.over:
                self._report_what_all_saw(finished)

    def _report_what_all_saw(self, happening):
        move, habits = happening.move, self.habits
        own = (
            self.loggers.get(move.get("seat"))
            if move["type"] in ("end_turn", "draw", "play", "discard")
            else None
        )
        willing = [
            each for each in self.reporters if self._chance(habits.own_draws if each is own else habits.seen)
        ]
        willing.sort(key=lambda each: (each is not own, self.random.random()))
        if move["type"] in ANSWERS:  # A red screen gets its answer.
            view = self._view()
            if view["phase"] != "cthulhu":
                return
            self.score.wrong_cthulhus += view["waiting_on"] != move["seat"]
            willing = willing or self.reporters[:1]
        together = willing[:1] + [each for each in willing[1:2] if self._chance(habits.at_once)]
        if move["type"] not in (*ANSWERS, "resolve"):
            self.late += [(each, happening) for each in willing[len(together) :] if self._chance(habits.late)]
        if together:
            self._report(together, happening)
        if together and move["type"] in ("counter", "pass") and self._chance(habits.counts):
            self._take_an_offer_to_count()

    def _report_late(self, reporter, happening):
        is_now_unlogged = happening in self.unlogged_turns[:-1] and self.unlogged_turns[-1].move.get("card")
        if self._view()["phase"] not in ("cthulhu", "over") and not is_now_unlogged:
            self.score.cases[
                "a second report"
                if "card" in happening.move or happening.move["type"] != "end_turn"
                else "a late safe draw"
            ] += 1
            self._report([reporter], happening)

    def _report(self, reporters, happening):
        move, view, taps = happening.move, self._view(), self._taps()
        prepared = [(each, self._prepare(each, happening, view)) for each in reporters]
        prepared = [(each, button) for each, button in prepared if button]
        if len(prepared) > 1:
            self.score.cases["two answers at once" if move["type"] in ANSWERS else "two reports at once"] += 1
            moment = 1000 * time.time() + 400
            for each, button in prepared:
                button.evaluate("(button, at) => setTimeout(() => button.click(), at - Date.now())", moment)
                each.phone.taps += 1
            time.sleep(0.5)
        for each, button in prepared:
            if len(prepared) == 1:
                self.logged_ahead = self._logged_with(each, move)
                each.phone.tap(button)
        for each, _button in sorted(prepared, key=lambda pair: pair[0].phone.settle() and pair[0].has_sheet):
            self._answer_questions(each, happening)
            happening.is_known = True
        if happening in self.unlogged_turns and happening.is_known:
            self._caught_up(self.unlogged_turns.index(happening) + 1)
        if self.has_hands:
            self._say_what_the_box_does(reporters[0], move)
        self.score.taps[move["type"]] += self._taps() - taps

    def _logged_with(self, reporter, move):
        return reporter.button(move)[1][1:] if move["type"] == "play" else []

    def _say_what_the_box_does(self, reporter, move):
        if (always := reporter.page.locator("[formaction*='deck/effect']")).count():
            reporter.phone.tap(always)

    def _taps(self):
        return sum(each.phone.taps for each in self.reporters)

    def _prepare(self, reporter, happening, view):
        move = happening.move
        button = reporter.begin(move, view, happening.turn_of)
        if not reporter.has_sheet:
            return button
        if happening.is_known and (that_was_it := reporter.that_was_it(move)):
            return that_was_it
        if button is None:
            reporter.close()
            return None
        self._say_what_came_between(reporter, happening)
        if move["type"] == "end_turn" and view["phase"] == "event":
            self.score.cases["an Event that nobody finished"] += 1
        return button

    def _say_what_came_between(self, reporter, happening):
        if happening.move["type"] not in ("end_turn", "skip", "next_turn", "reverse"):
            return
        earlier = (
            self.unlogged_turns[: self.unlogged_turns.index(happening)]
            if happening in self.unlogged_turns
            else self.unlogged_turns
        )
        between, real = reporter.players_between, {each.move["seat"]: each.move for each in earlier}
        if len(between) > 1 and happening.move.get("card") == self.table.cthulhu:
            self.score.cases["Cthulhu with the app two turns behind"] += 1
        for place, seat in enumerate(between):
            drawn = reporter.kind(real[seat]) if real.get(seat, {}).get("type") == "end_turn" else "nothing"
            if drawn != "safe" and self._chance(self.habits.seen):
                reporter.say_of_turn(place, "event" if drawn == "event" else "skipped")
                self.score.cases["an Event that was caught up"] += drawn == "event"
        if between and happening not in self.unlogged_turns:
            self._caught_up(len(self.unlogged_turns))

    def _caught_up(self, turns):
        for each in self.unlogged_turns[:turns]:
            each.is_known = True
        del self.unlogged_turns[:turns]

    def _answer_questions(self, reporter, happening):
        for _question in range(3):
            if not reporter.has_sheet:
                return
            if happening.is_known:
                that_was_it = reporter.that_was_it(happening.move)
                reporter.phone.tap(that_was_it) if that_was_it else reporter.close()
                continue
            extra_turn = reporter.page.locator("#sheet .lesser [value*='\"active\"']")
            if extra_turn.count() and self.unlogged_turns[:1] == [happening]:
                reporter.phone.tap(extra_turn)
                continue
            if self._view()["phase"] == "event" and happening.move["type"] == "end_turn":
                self.score.cases["an Event that nobody finished"] += 1
            self._say_what_came_between(reporter, happening)
            ways_on = reporter.page.locator("#sheet .group-stack button")
            out_of_turn = happening.move["type"] == "play" and happening.move["seat"] != happening.turn_of
            way_on = (
                ways_on.nth(-1 if out_of_turn else 0)
                if ways_on.count()
                else reporter.button(happening.move, "#sheet")[0]
            )
            reporter.phone.tap(way_on) if way_on else reporter.close()
        assert not reporter.has_sheet, reporter.page.locator("#sheet").inner_text()

    def _take_an_offer_to_count(self):
        view, reporter, table = self._view(), self.random.choice(self.reporters), self.table
        if reporter.page.locator(".hint a[href*='do/check']").count() and not table.rounds:
            taps, is_between_turns = self._taps(), table.phase == "turn"
            real_turn = table.active if is_between_turns else view["active"]
            self.score.cases["a count with draws unlogged"] += bool(self.unlogged_turns)
            reporter.count_the_deck(len(table.pile), real_turn, view["active"])
            assert not reporter.has_sheet, reporter.page.locator("#sheet").inner_text()
            self._caught_up(len(self.unlogged_turns) * is_between_turns)
            self.score.taps["count"] += self._taps() - taps

    def _end_of_turn(self):
        table, score = self.table, self.score
        if not table.over and self._chance(self.habits.counts):
            self._take_an_offer_to_count()
        view = self._view()
        deck = self.reporters[0].page.locator("#deck")
        is_a_guess = deck.locator("small").count() > 0
        assert table.over or (int(deck.locator("b").text_content()), is_a_guess) == (
            view["deck"],
            view["is_a_guess"],
        )
        error = 0 if table.over else abs(view["deck"] - len(table.pile))  # The last screen shows no count.
        score.turns += 1
        score.error += error
        score.about += view["is_a_guess"]
        score.wrong_but_exact += bool(error) and not view["is_a_guess"]
        score.cases["“about” because of who is up"] += view["is_a_guess"] and not view["guessed_draws"]
        if self.lookers and table.turns % len(table.hands) == 0 and not table.over:
            self._look_at_the_pile()

    def _look_at_the_pile(self):
        table, taps = self.table, sum(each.phone.taps for each in self.lookers)
        for looker in self.lookers:
            looker.look(table.discard)
            self._view()
        copies = {card["id"]: card["copies"] for card in table.deck["cards"]} | {
            table.counterspell: len(table.hands)
        }
        for phone in self.phones:
            Looker(phone).check(table.discard, copies)
        self.score.pile_taps += sum(each.phone.taps for each in self.lookers) - taps
        self.score.pile_cards = len(table.discard)
