"""Our side of the speed benchmark still runs, and its checks can fail. Nothing here is judged by time."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.benchmarks.speed import growth, load
from tests.benchmarks.speed.games import stretches
from tests.benchmarks.speed.ours import Ours
from tests.benchmarks.speed.report import compared, limited
from tests.benchmarks.speed.tables import WatchedTable
from tests.benchmarks.speed.updates import update_sizes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Ours().serving(tmp_path_factory.mktemp("speed")) as server:
        yield server


def test_every_move_of_the_load_reaches_six_seated_phones(server, monkeypatch):
    monkeypatch.setattr(load, "MOST_SECONDS_BEHIND", 600)
    run = asyncio.run(load.under_load(Ours(), server, stretches(3, 8), period=0.01, warm_up=2, languages=3))
    assert (len(run.milliseconds), len(run.update_sizes)) == (3 * 6, 3 * 8)


def test_a_live_update_stays_under_2_kb_with_six_long_names_in_german(server):
    sizes = asyncio.run(update_sizes(server.port, games=2))
    assert len(sizes) > 100
    assert 500 < max(sizes) <= 2000


def test_the_filled_database_holds_finished_games(tmp_path):
    growth.store_games(tmp_path / "full.sqlite3", 3)
    with closing(sqlite3.connect(tmp_path / "full.sqlite3")) as database:
        outcomes = database.execute("SELECT json_extract(heading, '$.outcome') FROM games").fetchall()
    assert [outcome is not None for (outcome,) in outcomes] == [True] * 3


@pytest.mark.parametrize("version", [5, 7])
def test_a_repeated_or_missing_update_fails_the_run(version):
    with pytest.raises(AssertionError, match=f"got move {version} after move 5"):
        WatchedTable(version=5).note_update(0, version, size=100)


def test_a_target_is_judged_by_the_median_and_a_limit_by_the_worst_round():
    line = compared("Wait", "ms", [3, 9, 4], [8, 8, 7], most=0.5)
    assert str(line) == "| Wait | 4.00 ms (3.00–9.00) | 8.00 ms (7.00–8.00) | 0.50 | ≤ 0.5 | met |"
    assert compared("Wait", "ms", [3, 9, 5], [8, 8, 7], most=0.5).met is False
    assert limited("Size", "kB", [1, 1, 3], most=2).met is False
