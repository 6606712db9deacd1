"""What one table or one address can take of the time, the memory and the disk."""

import gc
import io
import itertools
import json
import shutil
import sqlite3
import tracemalloc
from contextlib import closing

import gevent
import gevent.event
import pytest

from companion.engine import referee
from companion.formats.record import replay
from companion.server import sharing
from companion.store import games
from companion.store.sizes import MOVE_BYTES
from companion.tables.imports import table_from_record
from companion.tables.service import Tables
from companion.web import costs
from tests import odd_records
from tests.benchmarks import costs as benchmark
from tests.engine.support import record, varied_table
from tests.web.support import Host

INSIDE_THE_LIMITS = (
    odd_records.moves_inside_19_events,
    odd_records.moves_on_a_full_pile,
    odd_records.rewinds,
    odd_records.amendments,
    odd_records.definitions,
)


def real_game(size):
    table = varied_table(size)
    list(table)
    return table.record()


def post(phone, game):
    reply = phone.post("/api/tables", json=game)
    return reply.json["error"]["code"] if reply.status >= 400 else reply.status


@pytest.mark.parametrize("game", [odd_records.nested_events(2000), odd_records.huge_pile(9990)])
def test_a_record_that_no_table_could_make_is_refused_in_its_first_moves(host, game):
    assert post(host.phone(), game) == "beyond_limit"
    assert len(replay(game).moves) <= referee.MAX_OPEN


def test_a_stored_game_beyond_the_limits_still_opens_and_goes_on(host, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(referee, "MAX_OPEN", 1000)
        table = host.table(odd_records.nested_events(50), seated=False)
    host.restart()
    assert table.creator.open().status == 200
    table.creator.log("resolve")


@pytest.mark.parametrize("make", [real_game, *INSIDE_THE_LIMITS])
def test_the_cache_charges_a_game_at_least_the_memory_that_it_takes(tmp_path, make):
    with closing(Tables(tmp_path / "db")) as tables:
        code = table_from_record(tables, "creator", make(100)).table.code
        charged = tables.cache.bytes
        tables.cache.clear()
        gc.collect()
        tracemalloc.start()
        try:
            tables.get(code)
            gc.collect()
            taken = tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()
        assert taken <= min(tables.cache.bytes, charged) <= 8 * taken


def test_tables_with_a_large_deck_leave_the_cache_although_they_have_no_moves(tmp_path):
    with closing(Tables(tmp_path / "db", cached_moves=2000)) as tables:
        first, *_ = [table_from_record(tables, "me", record(cards=odd_records.wordy_box())) for _ in range(3)]
        assert tables.cache.bytes <= 2000 * MOVE_BYTES
        assert tables.get(first.table.code) is not first


def test_stepping_through_an_earlier_game_opens_it_once(host, table, monkeypatch):
    table.creator.log("draw 0", "draw 1", "abandon")
    table.creator.post("/start")
    opened, assemble = [], games._assembled
    monkeypatch.setattr(games, "_assembled", lambda *rows: opened.append(1) or assemble(*rows))
    assert {table.creator.open(f"/games/1/steps?step={step}").status for step in range(4)} == {200}
    assert len(opened) == 1


def test_an_earlier_game_that_goes_on_after_all_is_not_served_from_the_cache(host, table):
    table.creator.log("abandon")
    table.creator.post("/start")
    assert len(table.creator.open("/games/1/record.json").json["moves"]) == 1
    table.creator.post("/take-back-start", {"stamp": table.creator.stamp})
    table.creator.log("undo", "abandon")
    table.creator.post("/start")
    assert len(table.creator.open("/games/1/record.json").json["moves"]) == 3


@pytest.fixture
def host(tmp_path, monkeypatch):
    """It shares its time as a server does."""
    monkeypatch.setattr(sharing.sys, "setswitchinterval", lambda seconds: None)
    with closing(Host(tmp_path / "games.sqlite3")) as host:
        sharing.share_time(host.app, host.tables)
        yield host


def test_a_table_whose_requests_keep_being_slow_waits_while_the_others_go_on(host, table, monkeypatch):
    other, clock, rests = host.table(), itertools.count(step=0.7), []
    monkeypatch.setattr(sharing.gevent, "spawn_later", lambda *rest: rests.append(rest))
    with monkeypatch.context() as slowly:
        slowly.setattr(sharing.time, "thread_time", clock.__next__)
        for _ in range(3):
            table.creator.log("reverse")
            if rests:  # Setting it up may have been slow too.
                break
    waiting = gevent.spawn(table.creator.tap, "reverse")
    gevent.sleep(0.1)
    other.creator.log("draw 0")
    assert not waiting.ready()
    ((seconds, end_rest, code),) = rests
    end_rest(code)
    assert (waiting.get().status, seconds) == (200, pytest.approx(2.8))


def test_other_tables_are_served_while_a_tap_waits_for_the_write_lock(host, table):
    other, seen = host.table(), table.creator.stamp
    with closing(sqlite3.connect(host.database, isolation_level=None)) as program:
        program.execute("BEGIN IMMEDIATE")
        waiting = gevent.spawn(table.creator.tap, "draw 0", seen)
        gevent.sleep(0)
        assert (other.view["version"], waiting.ready()) == (0, False)
    assert (waiting.get().status, table.view["version"]) == (200, 1)


def test_other_tables_play_while_a_long_record_is_read_and_while_it_is_opened(host, table):
    importing = gevent.spawn(host.phone().post, "/api/tables", json=odd_records.rewinds(400))
    gevent.sleep(0)
    table.creator.log("draw 0")
    assert not importing.ready()
    code = importing.get().json["code"]
    host.tables.cache.clear()
    opening = [gevent.spawn(host.tables.get, code) for _ in range(3)]
    gevent.sleep(0)
    table.creator.log("draw 1")
    assert not any(each.ready() for each in opening)
    assert len({id(each.get()) for each in opening}) == 1


def test_a_refusal_from_slow_work_reaches_its_sender_and_not_the_terminal(host, capfd):
    assert post(host.phone(), odd_records.nested_events(30)) == "beyond_limit"
    assert capfd.readouterr().err == ""


def test_an_address_stores_only_so_much_and_its_files_cannot_stop_its_games(tmp_path, monkeypatch):
    monkeypatch.setattr(costs, "STORED_BYTES_AN_HOUR", 800_000)
    with closing(Host(tmp_path / "db")) as host:
        table, large = host.table(), odd_records.moves_inside_19_events(100)
        assert [post(host.phone(), large) for _ in range(2)] == [201, "rate_limited"]
        assert len(host.tables.store.tables()) == 2
        table.creator.log(*["reverse"] * 50)
        assert post(host.phone(address="192.0.2.99"), large) == 201
        assert "rate_limited" in (post(host.phone(), record()) for _ in range(400))
        table.creator.post("/delete", {"code": table.code})
        assert table.creator.open().status == 404


class StalledBody(io.BytesIO):
    def __init__(self, go_on):
        super().__init__(json.dumps(record()).ljust(costs.LARGE_BYTES + 1).encode())
        self._go_on = go_on

    def readinto(self, buffer):
        self._go_on.wait()
        return super().readinto(buffer)


def test_only_a_few_uploads_are_held_at_once_and_moves_go_on(host, table):
    go_on = gevent.event.Event()

    def upload(address):
        phone = host.phone(address=f"192.0.2.{address}")
        sending = gevent.spawn(phone.post, "/api/tables", input_stream=StalledBody(go_on))
        gevent.sleep(0)
        return sending

    stalled = [upload(1) for _ in range(costs.UPLOADS_AT_ONCE_FROM_AN_ADDRESS)]
    assert upload(1).get(timeout=5).status == 429
    stalled += [upload(2 + n) for n in range(costs.UPLOADS_AT_ONCE - len(stalled))]
    assert upload(100).get(timeout=5).status == 429
    table.creator.log("draw 0")
    go_on.set()
    assert {each.get().status for each in stalled} == {201}
    assert upload(1).get().status == 201


def test_the_benchmark_tells_linear_growth_from_quadratic():
    assert benchmark.grows_in_line((0.2, 14, 1), (1.8, 134, 10))
    assert not benchmark.grows_in_line((0.2, 14, 1), (1.8, 134, 100))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("prlimit"), reason="The benchmark needs Linux")
def test_fifty_stalled_uploads_and_a_backup_take_little_memory(tmp_path):
    assert benchmark.served(benchmark.stalled_uploads, 50, tmp_path / "served")[1][1] < 40
    _, (_, memory, disk), _ = benchmark.backed_up(40, tmp_path / "large")
    _, (_, least, _), _ = benchmark.backed_up(1, tmp_path / "small")
    assert memory - least < disk / 2
