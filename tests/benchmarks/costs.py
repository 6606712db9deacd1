"""What odd input costs a real server, at one size and at ten times that. Linux only."""

import argparse
import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from companion.tables.imports import table_from_record
from companion.tables.service import Tables
from tests import odd_records
from tests.engine.support import record
from tests.serving import COMPANION, ENVIRONMENT, Server, call

MEMORY_CAP_MB = 600
CAPPED = ("prlimit", f"--data={MEMORY_CAP_MB * 1_000_000}", *COMPANION)
# Ten times the input may cost this many times as much, once a cost is large enough to measure.
MOST_GROWTH = 15
MEASURABLE = (0.1, 5, 0.5)
HEADING = (
    "| Input | Size | Answer | CPU, s | Memory, MB | Disk, MB | Another table waits, ms |\n"
    "|---|---|---|---|---|---|---|"
)


def _post(server, game):
    return call(server.port, "POST", "/api/tables", game, timeout=300)


def _outcome(status, reply):
    return reply["error"]["code"] if status >= 400 else str(status)


def _tally(outcomes):
    return ", ".join(f"{times} × {outcome}" for outcome, times in Counter(outcomes).items())


def _stored(database, games):
    with closing(Tables(database, cached_moves=1)) as tables:
        return [table_from_record(tables, "creator", game).table.code for game in games]


# A case prepares the database, and returns what to do to the running server.


def posting(make):
    def case(size, database):
        def act(server):
            status, reply = _post(server, make(size))
            if status == 201:
                assert call(server.port, "GET", f"/t/{reply['code']}", timeout=300)[0] == 200
            return _outcome(status, reply)

        return act

    return case


def cold_opening(size, database):
    (code,) = _stored(database, [odd_records.moves_on_a_full_pile(size)])
    return lambda server: str(call(server.port, "GET", f"/t/{code}", timeout=300)[0])


def tables_with_a_large_deck(size, database):
    game = record(cards=odd_records.wordy_box())
    return lambda server: _tally(_outcome(*_post(server, game)) for _ in range(size))


def reading_tables_with_a_large_deck(size, database):
    codes = _stored(database, [record(cards=odd_records.wordy_box())] * size)
    return lambda server: _tally(call(server.port, "GET", f"/t/{code}/situation")[0] for code in codes)


def stepping(size, database):
    def act(server):
        game = odd_records.rewinds(size // 2)
        table = server.table(game)
        table.log("abandon")
        assert table.post("/start") == 303
        path = f"/t/{table.code}/games/1/steps?step="
        return _tally(call(server.port, "GET", f"{path}{step}", timeout=300)[0] for step in range(100))

    return act


def late_taps(size, database):
    def act(server):
        table = server.table(odd_records.moves_on_a_full_pile(size))
        with closing(sqlite3.connect(database)) as stored:
            (heading,) = stored.execute("SELECT heading FROM games ORDER BY id DESC").fetchone()
        table.timeout, form = 300, {"move": '{"type":"draw","seat":1}', "stamp": json.loads(heading)["stamp"]}
        return _tally(table.post("/moves", key=key, **form) for key in range(4))

    return act


def stalled_uploads(size, database):
    head = b"POST /api/tables HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 4000000\r\n\r\n"

    def act(server):
        with ExitStack() as stack:
            for _ in range(size):
                upload = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
                with suppress(ConnectionError):
                    upload.sendall(head + bytes(3_900_000))
            time.sleep(0.5)
        return ""

    return act


CASES = {
    "Events drawn inside each other": (posting(odd_records.nested_events), 200),
    "A pile corrected to that size, and as many discards": (posting(odd_records.huge_pile), 999),
    "Moves inside 19 open Events": (posting(odd_records.moves_inside_19_events), 1000),
    "Moves on a pile of 500, with about 200 kinds of card": (posting(odd_records.moves_on_a_full_pile), 1000),
    "The same, opened after a restart": (cold_opening, 1000),
    "Moves, then as many full rewinds and forwards": (posting(odd_records.rewinds), 200),
    "Moves, with the first amended four times": (posting(odd_records.amendments), 200),
    "A card of a 300 kB deck defined again and again": (posting(odd_records.definitions), 1000),
    "Unknown JSON fields": (posting(odd_records.unknown_fields), 25_000),
    "New tables with a 300 kB deck": (tables_with_a_large_deck, 30),
    "Stored tables with that deck, each opened": (reading_tables_with_a_large_deck, 40),
    "100 steps through an earlier game of that many moves": (stepping, 900),
    "Four taps from a screen that is that many moves behind": (late_taps, 900),
    "Stalled uploads of 4 MB": (stalled_uploads, 5),
}


@contextmanager
def _another_table_plays(server):
    """Gives the seconds that each of its moves took."""
    table, waits, done = server.table(record()), [], threading.Event()
    call(server.port, "GET", f"/t/{table.code}")  # Compiles the templates.
    table.timeout = 300

    def play():
        while not done.wait(0.1):
            started = time.monotonic()
            status, _ = table.send({"type": "reverse"}, version=len(waits))
            waits.append(time.monotonic() - started if status == 200 else float("inf"))

    player = threading.Thread(target=play)
    player.start()
    try:
        yield waits
    finally:
        done.set()
        player.join()


def _peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6


def served(case, size, database):
    """The answer; the CPU seconds, memory and disk that it added; and another table's longest wait."""
    act = case(size, database)
    with Server(database, command=CAPPED) as server:
        process = psutil.Process(server.process.pid)

        def used():
            return sum(process.cpu_times()[:2]), _peak_megabytes(process), database.stat().st_size / 1e6

        with _another_table_plays(server) as waits:
            before = used()
            answer = act(server)
            after = used()
        server.stop()
    costs = after[0] - before[0], after[1] - before[1], database.stat().st_size / 1e6 - before[2]
    return answer, costs, f"{1000 * max(waits):.0f}" if waits else ""


def backed_up(size, database):
    """Its memory is that of the whole process."""
    _stored(database, [record(cards=odd_records.wordy_box())] * round(size / 0.6))
    copy, peak, before = database.with_suffix(".copy"), 0, sum(os.times()[2:4])
    command = [*CAPPED, "backup", copy, "--database", database]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(TypeError):  # It has just ended.
                peak = _peak_megabytes(process)
            time.sleep(0.01)
    assert process.returncode == 0
    return "", (sum(os.times()[2:4]) - before, peak, copy.stat().st_size / 1e6), ""


MEASUREMENTS = {name: (partial(served, case), size) for name, (case, size) in CASES.items()}
MEASUREMENTS["A backup of that many MB"] = backed_up, 15


def grows_in_line(small, large):
    return all(b <= MOST_GROWTH * max(a, least) for a, b, least in zip(small, large, MEASURABLE, strict=True))


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m tests.benchmarks.costs", description=__doc__)
    parser.add_argument("words", nargs="?", default="", help="only the inputs whose name holds these words")
    words, failed = parser.parse_args(arguments).words, False
    print(HEADING)
    for name, (measure, size) in MEASUREMENTS.items():
        if words not in name:
            continue
        runs = []
        for each in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(measure(each, Path(folder, "costs.sqlite3")))
        answers, (small, large), waits = zip(*runs, strict=True)
        costs = [
            f"{a:.{digits}f} → {b:.{digits}f}" for a, b, digits in zip(small, large, (2, 0, 1), strict=True)
        ]
        cells = name, f"{size:,} → {10 * size:,}", " → ".join(dict.fromkeys(answers)), *costs, waits[1]
        verdict = "" if grows_in_line(small, large) else " **grows faster than its input**"
        failed |= bool(verdict)
        print(f"| {' | '.join(cells)}{verdict} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
