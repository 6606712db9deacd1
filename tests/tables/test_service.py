"""The cache of live tables never differs from the database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from companion.engine.refusal import Refusal
from companion.tables.games import log_moves
from companion.tables.imports import table_from_record
from companion.tables.service import Tables
from tests.engine.support import move, record


@pytest.fixture
def tables(tmp_path):
    with closing(Tables(tmp_path / "db", cached_moves=15)) as tables:
        yield tables


def opened(tables):
    return table_from_record(tables, "creator", record()).table.code


def log(tables, code, *moves, seen=0, key=None):
    return log_moves(tables, code, "creator", [*map(move, moves)], key=key or str(seen), seen=seen)


def test_a_table_that_fell_out_of_the_cache_is_read_again_with_its_keys(tables):
    code = opened(tables)
    first = log(tables, code, "draw 0")
    assert tables.get(code).current is first
    for _ in range(3):
        opened(tables)
    again = log(tables, code, "draw 0")
    assert again is not first
    assert again.entries == first.entries


def test_listeners_hear_once_and_only_what_another_reader_can_already_see(tables, tmp_path):
    code, heard = opened(tables), []
    with closing(Tables(tmp_path / "db")) as reader:
        tables.on_change = lambda live: heard.append(reader.get(code).current.game.version)
        log(tables, code, "draw 0", "draw 1")
        log(tables, code, "draw 0", "draw 1")
        with pytest.raises(Refusal):
            log(tables, code, "draw 0", "resolve", seen=2)
    assert heard == [2] == [tables.get(code).current.game.version]


def test_of_simultaneous_moves_from_two_connections_exactly_one_stands(tables, tmp_path):
    def stands(number):
        try:
            return bool(log((tables, other)[number % 2], code, "draw 0", key=f"key {number}"))
        except Refusal as refusal:
            assert refusal.code == "stale"
            return False

    code = opened(tables)
    with closing(Tables(tmp_path / "db")) as other, ThreadPoolExecutor(6) as threads:
        other.get(code)
        assert sum(threads.map(stands, range(6))) == 1
    assert tables.get(code).current.game.version == 1
