"""Plays simulated games and compares the odds with what happened: python -m tests.benchmarks.calibration"""

import argparse
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path

from companion.engine.game import play
from companion.engine.odds.belief import belief_after
from companion.engine.odds.chances import defence_estimates, odds_of
from companion.formats.record import move_from_json, replay
from tests.benchmarks.calibration_plot import plot
from tests.simulated_scorekeeper import Scorekeeper
from tests.simulated_table import EVERY_RULE_OPTION, STYLES, SimulatedTable, made_up_box, made_up_deck

HELD_OUT = "hoarder"
# The models' constants were chosen on the other styles, with seeds below this.
FIRST_SEED = 1_000_000
PLOT = Path(__file__).parents[2] / "docs" / "calibration.svg"


@dataclass
class Bin:
    cases: int = 0
    chances: float = 0.0
    hits: int = 0
    variance: float = 0.0

    @property
    def predicted(self):
        return self.chances / self.cases

    @property
    def observed(self):
        return self.hits / self.cases

    @property
    def gap(self):
        return abs(self.predicted - self.observed)

    @property
    def can_tell(self):
        """Whether a gap of one point would be three standard errors."""
        return self.cases >= 1000 and 3 * sqrt(self.variance) / self.cases <= 0.01


@dataclass
class Forecasts:
    width: float
    bins: dict = field(default_factory=lambda: defaultdict(Bin))
    squared_error: float = 0.0

    def add(self, chance, happened):
        each = self.bins[int(chance / self.width + 1e-9)]
        each.cases += 1
        each.chances += chance
        each.hits += happened
        each.variance += chance * (1 - chance)
        self.squared_error += (chance - happened) ** 2

    @property
    def cases(self):
        return sum(each.cases for each in self.bins.values())

    @property
    def brier(self):
        return self.squared_error / self.cases

    @property
    def brier_of_a_constant(self):
        """Of the best one, chosen in hindsight."""
        rate = sum(each.hits for each in self.bins.values()) / self.cases
        return rate * (1 - rate)

    def gaps(self):
        return [each.gap for each in self.bins.values() if each.can_tell]


@dataclass
class Results:
    cthulhu: Forecasts = field(default_factory=lambda: Forecasts(0.025))
    event: Forecasts = field(default_factory=lambda: Forecasts(0.025))
    stacked: Forecasts = field(default_factory=lambda: Forecasts(0.025))
    plain: dict = field(default_factory=lambda: defaultdict(lambda: Forecasts(0.1)))
    estimate: dict = field(default_factory=lambda: defaultdict(lambda: Forecasts(0.1)))
    just_draws: dict = field(default_factory=lambda: defaultdict(lambda: Forecasts(0.1)))


def measure(seeds, styles=tuple(STYLES)):
    results = Results()
    for seed in seeds:
        for style in styles:
            rules = EVERY_RULE_OPTION[seed // 4 % len(EVERY_RULE_OPTION)]
            setup = (f"{seed} {style}", 3 + seed % 4, rules, style)
            _watch(SimulatedTable(*setup), style, results)
            _watch_just_draws(SimulatedTable(*setup, made_up_box()), results.just_draws[style])
    return results


def _watch(table, style, results):
    """Scores the deck's odds before each draw, and each seat's defence whenever Cthulhu must be answered."""
    game = replay(table.record()).games[0]
    while not table.over:
        defended = {seat: table.can_defend(seat) for seat in table.seats_in}
        move = table.next_move()
        if move["type"] in ("draw", "end_turn"):
            odds = odds_of(game.state, game.head.belief)
            kind = table.cards[move["card"]]["kind"] if "card" in move else None
            (results.cthulhu if odds.reliable else results.stacked).add(
                odds.cthulhu_within[0], kind == "cthulhu"
            )
            if odds.reliable:
                results.event.add(odds.event, kind == "event")
        elif move["type"] in ("counter", "pass", "lose"):
            odds = odds_of(game.state, game.head.belief)
            for seat, truth in defended.items():
                results.plain[style].add(odds.can_defend[seat], truth)
                results.estimate[style].add(odds.defence_estimate[seat], truth)
        game = play(game, move_from_json(move))


def _watch_just_draws(table, forecasts):
    """Nobody logs a play, a theft or a discard."""
    keeper = Scorekeeper(table, "draws")
    game = replay(keeper.record()).games[0]
    for moves in keeper:
        for move in moves:
            game = play(game, move_from_json(move))
        if table.phase == "cthulhu":
            estimates = defence_estimates(game.state, game.head.belief)
            for seat in table.seats_in:
                forecasts.add(estimates[seat], table.can_defend(seat))


def timings(players, kinds, games=100):
    """Milliseconds of processor time to update the belief and work out the odds, for each move."""
    spent = []
    for seed in range(games):
        table = SimulatedTable(seed, players, {"ending": "last_survivor"}, deck=made_up_deck(kinds))
        game = replay(table.record()).games[0]
        for move in table:
            before, game = game.head, play(game, move_from_json(move))
            start = time.thread_time()
            odds_of(game.state, belief_after(before.belief, before.state, game.state))
            spent.append((time.thread_time() - start) * 1000)
    return spent


def report(results):
    """Prints the figures, and returns whether they meet the targets."""
    met = []
    for name, forecasts in (("Cthulhu", results.cthulhu), ("Event", results.event)):
        gaps = forecasts.gaps()
        met.append(bool(gaps) and max(gaps) <= 0.01)
        print(
            f"{name}: {forecasts.cases} draws, {len(gaps)} bins large enough to tell,"
            f" largest gap {100 * max(gaps, default=float('nan')):.2f} points"
        )
    stacked_gap = 100 * max(results.stacked.gaps(), default=float("nan"))
    print(f"Cthulhu, marked unreliable: {results.stacked.cases} draws, largest gap {stacked_gap:.2f} points")
    for style, plain in results.plain.items():
        estimate = results.estimate[style]
        met.append(estimate.brier < plain.brier)
        print(
            f"Defence, {style}{' (held out)' * (style == HELD_OUT)}: {plain.cases} hands,"
            f" Brier score {plain.brier:.4f} plain, {estimate.brier:.4f} estimated"
        )
    for style, estimate in results.just_draws.items():
        met.append(estimate.brier < estimate.brier_of_a_constant)
        print(
            f"Defence in just draws, {style}{' (held out)' * (style == HELD_OUT)}: {estimate.cases} hands,"
            f" Brier score {estimate.brier_of_a_constant:.4f} constant, {estimate.brier:.4f} estimated"
        )
    for players, kinds in ((4, 10), (6, 40)):
        spent = timings(players, kinds)
        median, slow = statistics.median(spent), statistics.quantiles(spent, n=100)[98]
        met.append(slow < 1)
        print(f"One view, {players} players, {kinds} kinds: median {median:.3f} ms, p99 {slow:.3f} ms")
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000, help="games for each style of play")
    parser.add_argument("--plot", type=Path, default=PLOT, help="where to write the plot")
    arguments = parser.parse_args()
    results = measure(range(FIRST_SEED, FIRST_SEED + arguments.games))
    print(f"{arguments.games * len(STYLES)} games of simulated players at each level of logging")
    arguments.plot.write_text(plot(results, HELD_OUT), encoding="utf-8")
    return 0 if report(results) else 1


if __name__ == "__main__":
    sys.exit(main())
