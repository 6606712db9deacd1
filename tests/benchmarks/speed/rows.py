"""Each measurement, from its options to its lines of the report. Sides take turns within each round."""

import asyncio
import shutil
import statistics
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.speed import browser, growth
from tests.benchmarks.speed.games import stretches
from tests.benchmarks.speed.load import under_load
from tests.benchmarks.speed.ours import Ours
from tests.benchmarks.speed.peer import Peer
from tests.benchmarks.speed.report import Line, compared, limited, p95, spread
from tests.benchmarks.speed.updates import update_sizes

OURS, EVERY_CARD, FILE_PEER, MEMORY_PEER = Ours("draws"), Ours("all"), Peer("file"), Peer("memory")
PLAIN_STREAMS = Ours("draws", (sys.executable, "-m", "tests.benchmarks.speed.plain_streams"))
UNDER_LOAD = (
    ("move to last phone, p95", "ms", lambda run: p95(run.milliseconds), 1.5),
    ("move to last phone, median", "ms", lambda run: statistics.median(run.milliseconds), None),
    ("server CPU per move", "ms", lambda run: run.cpu_milliseconds, None),
    ("server memory", "MB", lambda run: run.megabytes, 0.6),
)


@contextmanager
def _fresh_server(side, options):
    with tempfile.TemporaryDirectory(dir=options.folder) as folder, side.serving(Path(folder)) as server:
        yield server


def _in_turn(sides, rounds, options, measure):
    """For each side, what `measure` gave in each round. Every round starts with another side."""
    results = {side: [] for side in sides}
    for number in range(rounds):
        first = number % len(sides)
        for side in sides[first:] + sides[:first]:
            with _fresh_server(side, options) as server:
                results[side].append(asyncio.run(measure(side, server, number)))
    return results.values()


def _loaded(sides, rounds, options):
    warm_up = options.seconds // 3

    def measure(side, server, number):
        games = stretches(options.tables, warm_up + options.seconds, seed=number, level=side.level)
        return under_load(side, server, games, period=1, warm_up=warm_up, languages=options.languages)

    return _in_turn(sides, rounds, options, measure)


def load(options):
    ours, every_card, peer = _loaded((OURS, EVERY_CARD, FILE_PEER), options.rounds, options)
    (in_memory,) = _loaded((MEMORY_PEER,), 1, options)
    for name, unit, figure, most in UNDER_LOAD:
        draws, others = [*map(figure, ours)], [*map(figure, peer)]
        yield compared(f"{options.tables} tables: {name}", unit, draws, others, most)
        yield compared("… logging every card", unit, [*map(figure, every_card)], others)
        yield compared("… against the peer's memory store", unit, draws, [*map(figure, in_memory)])
    sizes = ([statistics.median(run.update_sizes) / 1000 for run in runs] for runs in (ours, peer))
    yield compared("A live update, median", "kB", *sizes)


def plain(options):
    """What the app's own handling of connections saves."""
    plainly, ours, peer = _loaded((PLAIN_STREAMS, OURS, FILE_PEER), options.rounds, options)
    for name, unit, figure, _ in UNDER_LOAD:
        yield compared(
            f"Plain streams against ours: {name}", unit, [*map(figure, plainly)], [*map(figure, ours)]
        )
    memory = ([run.megabytes for run in runs] for runs in (plainly, peer))
    yield compared("Plain streams against the peer: server memory", "MB", *memory, 0.75)
    yield from crowd(options, PLAIN_STREAMS)


def scan(options):
    # The peer at its best. Beside slowed browsers its file store can stall, through no fault of its own.
    ours, peer = _in_turn(
        (OURS, MEMORY_PEER), options.rounds, options, lambda side, server, _: browser.scan(side, server)
    )
    yield compared("Scan to usable screen", "ms", [run[0] for run in ours], [run[0] for run in peer], 0.7)
    yield limited("First load", "kB", [run[1] / 1000 for run in ours], 60, [run[1] / 1000 for run in peer])


def tap(options):
    sides = _in_turn(
        (OURS, EVERY_CARD, MEMORY_PEER),
        options.rounds,
        options,
        lambda side, server, _: browser.taps(side, server, options.taps),
    )
    for phone, name in enumerate(("Own tap to paint", "Tap to paint on another phone")):
        for word, figure, most in (("p95", p95, 1.3), ("median", statistics.median, None)):
            ours, every_card, peer = ([figure([tap[phone] for tap in run]) for run in runs] for runs in sides)
            yield compared(f"{name}, {word}", "ms", ours, peer, most)
            yield compared("… logging every card", "ms", every_card, peer)


def update(options):
    with _fresh_server(OURS, options) as server:
        sizes = asyncio.run(update_sizes(server.port, games=2 * options.rounds))
    yield limited(f"The largest of {len(sizes):,} live updates, in German", "kB", [max(sizes) / 1000], 2)


def long(options):
    (runs,) = _in_turn(
        (OURS,),
        options.rounds,
        options,
        lambda _, server, __: growth.early_and_late(server, (1000, 100)),
    )
    for name, rounds in zip(
        ("Move 1,000 against move 100", "Undo likewise"), zip(*runs, strict=True), strict=True
    ):
        yield compared(name, "ms", *zip(*rounds, strict=True), 1.5)


def stored(options):
    moves = []
    with tempfile.TemporaryDirectory(dir=options.folder) as parent:
        full, small = Path(parent, "full"), Path(parent, "small")
        growth.store_games(full / "speed.sqlite3", options.games)
        growth.store_games(small / "speed.sqlite3", 10)
        start_ups = {full: [], small: []}
        for folder in (full, small, small, full) * 2 * options.rounds:
            with OURS.serving(folder) as server:
                start_ups[folder].append(1000 * server.start_up_seconds)
        for number in range(options.rounds):
            with OURS.serving(full) as first, OURS.serving(small) as second:
                moves.append(asyncio.run(growth.same_game_on((first, second), seed=number)))
            shutil.rmtree(small)
            growth.store_games(small / "speed.sqlite3", 10)
    against = f"{options.games:,} stored games against 10"
    yield compared(f"A move, {against}", "ms", *zip(*moves, strict=True), 1.2)
    yield compared(f"Start-up, {against}", "ms", *start_ups.values(), 1.2)


def crowd(options, side=OURS):
    """An error or a lost update fails the row, with its cause."""
    games = stretches(10 * options.tables, max(1, options.seconds // 2))
    with _fresh_server(side, options) as server:
        run = asyncio.run(under_load(side, server, games, period=5, languages=options.languages))
    name = f"{len(games):,} tables"
    yield limited(
        f"{name}: memory, with no error and no lost update in {len(run.milliseconds):,} moves",
        "MB",
        [run.megabytes],
        400,
    )
    yield Line(f"{name}: move to last phone, p95", spread([p95(run.milliseconds)], "ms"))


ROWS = {row.__name__: row for row in (load, scan, tap, update, long, stored, crowd, plain)}
NEED_THE_PEER = {"load", "scan", "tap", "plain"}
