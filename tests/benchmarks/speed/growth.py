"""Whether a long game, or a full database, makes anything slower."""

import itertools
import statistics
from contextlib import closing

from companion.formats.record import replay
from companion.store.games import move_row
from companion.store.model import Entry
from companion.tables.codes import new_id, new_stamp
from companion.tables.games import add_game
from companion.tables.service import Tables
from tests.benchmarks.speed.games import Stretch, long_game, whole_game
from tests.benchmarks.speed.ours import Ours

AROUND = 40
DIFFERENT_GAMES = 50


async def _in_turn(places):
    """Median milliseconds at each (port, stretch): of its moves, and of taking them back again."""
    tables = [await Ours().open_table(port, stretch.record, ["en"]) for port, stretch in places]
    forwards = list(zip(*(stretch.moves for _, stretch in places), strict=True))
    medians = []
    for steps in (forwards, [[{"type": "undo"}] * len(tables)] * len(forwards)):
        times = [
            [await table.timed(move) for table, move in zip(tables, step, strict=True)] for step in steps
        ]
        medians.append([1000 * statistics.median(each) for each in zip(*times, strict=True)])
    for table in tables:
        table.close()
    return medians


async def early_and_late(server, numbers):
    """The moves around each of these move numbers, in one long game."""
    record, moves = long_game(max(numbers) + AROUND + 1)
    starts = [number - AROUND for number in numbers]
    found = [
        Stretch(record | {"moves": moves[:start]}, moves[start : start + 2 * AROUND]) for start in starts
    ]
    return await _in_turn([(server.port, stretch) for stretch in found])


async def same_game_on(servers, seed):
    games = (whole_game(f"{seed}/{number}") for number in itertools.count())
    game = next(game for game in games if len(game.moves) >= 2 * AROUND)
    return (await _in_turn([(server.port, game) for server in servers]))[0]


def store_games(database, count):
    """Finished games, each at its own table. The rules run once for each different game, to save time."""
    games = [whole_game(seed) for seed in range(min(count, DIFFERENT_GAMES))]
    with closing(Tables(database, cached_moves=1)) as tables:
        tables.store.db.conn.execute("PRAGMA synchronous = OFF")  # Only for this filling.
        for dealt, rows in itertools.islice(itertools.cycle(map(_replayed, games)), count):
            with tables.creating(new_id(), dealt.setup.deck, dealt.setup.rules) as live:
                tables.store.add_moves(add_game(tables, live, dealt), rows)


def _replayed(game):
    replayed = replay(game.record | {"moves": game.moves})
    return replayed.games[0], [
        move_row(before, Entry(move, new_id(), None, new_stamp(after.version)), after)
        for move, (before, after) in zip(replayed.moves, itertools.pairwise(replayed.games), strict=True)
    ]
