"""All tables share one thread. This keeps any one of them from holding it."""

import contextvars
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future

import gevent
from flask import Flask, g, request
from gevent.threadpool import ThreadPool

from companion.tables.codes import plain_code
from companion.tables.service import Tables
from companion.web.limits import RateLimit

# A move hands the interpreter to the worker at each of its system calls, and then waits this long for it.
WORKER_TURN_SECONDS = 0.0002
SLOW_SECONDS = 0.1
# Enough for the first pages after a start, which compile their templates.
SLOW_MILLISECONDS_A_MINUTE = 2000
RESTS_TIMES_AS_LONG = 4


def share_time(app: Flask, tables: Tables) -> None:
    worker, rests = ThreadPool(1), Rests()  # One worker, which bounds the memory of slow work.
    tables.store.pause = gevent.sleep
    tables.store.in_background = lambda work: _done_by(worker, work)
    sys.setswitchinterval(WORKER_TURN_SECONDS)
    app.before_request(rests.begin)
    app.teardown_request(rests.end)


def _done_by(worker: ThreadPool, work: Callable[[], object]) -> object:
    outcome, context = Future[object](), contextvars.copy_context()

    def run() -> None:
        try:
            outcome.set_result(context.run(work))
        except Exception as error:  # gevent would print it.
            outcome.set_exception(error)

    worker.apply(run)
    return outcome.result()


class Rests:
    """A table whose requests keep being slow, as in a game of thousands of moves, waits after each."""

    def __init__(self) -> None:
        self._slow = RateLimit(SLOW_MILLISECONDS_A_MINUTE, 60)
        self._resting: set[str] = set()
        self._begun = 0

    def begin(self) -> None:
        code = plain_code((request.view_args or {}).get("code", ""))
        while code in self._resting:
            gevent.sleep(0.05)
        self._begun += 1
        g.turn = code, self._begun, time.thread_time()

    def end(self, error: BaseException | None) -> None:
        code, number, started = g.pop("turn", ("", 0, 0))
        # If another request began meanwhile, this one let it, and the time is not all its own.
        if code and number == self._begun and (seconds := time.thread_time() - started) > SLOW_SECONDS:
            self._slow.count(code, round(1000 * seconds))
            if self._slow.reached(code):
                self._resting.add(code)
                gevent.spawn_later(RESTS_TIMES_AS_LONG * seconds, self._resting.discard, code)
