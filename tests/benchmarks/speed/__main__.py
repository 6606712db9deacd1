"""Measures the app beside boardgame.io, on loopback, and prints a Markdown table."""

import argparse
import os
import platform
import sys
import traceback

from companion.server.serving import allow_many_streams
from tests.benchmarks.speed import peer
from tests.benchmarks.speed.report import HEADING, Line
from tests.benchmarks.speed.rows import NEED_THE_PEER, ROWS


def _positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _lines(row, options):
    try:
        yield from ROWS[row](options)
    except (AssertionError, OSError, EOFError) as error:
        traceback.print_exc()
        yield Line(row, f"failed: {error!r:.100}", met=False)


def main(arguments=None):
    parser = argparse.ArgumentParser(
        "python -m tests.benchmarks.speed",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=ROWS,
        default=[row for row in ROWS if row != "plain"],
        help="what to measure",
    )
    for name, default, meaning in (
        ("rounds", 3, "runs of each side"),
        ("tables", 100, "tables under load; the crowd has ten times as many"),
        ("seconds", 12, "measured in a run under load, after a third as many of warm-up"),
        ("languages", 1, "languages at each table, up to 3"),
        ("taps", 25, "measured in a run"),
        ("games", 10_000, "stored games"),
    ):
        parser.add_argument(f"--{name}", type=_positive, default=default, metavar="N", help=meaning)
    parser.add_argument(
        "--folder", help="for the servers' data, if the temporary folder is not on a real disk"
    )
    options = parser.parse_args(arguments)

    allow_many_streams()
    if NEED_THE_PEER.intersection(options.rows):
        peer.install()
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}\n\n{HEADING}")
    missed = False
    for row in options.rows:
        for line in _lines(row, options):
            print(line, flush=True)
            missed |= line.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
