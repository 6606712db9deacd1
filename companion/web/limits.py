"""Rate limits by address, in bounded memory."""

import time
from collections import OrderedDict
from collections.abc import Callable

REMEMBERED = 20_000
WRONG_CODES_A_MINUTE = 60


class RateLimit:
    def __init__(self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.most, self._seconds, self._clock = most, seconds, clock
        self._windows: OrderedDict[str, tuple[float, int]] = OrderedDict()

    def _window(self, address: str) -> tuple[float, int]:
        ends, count = self._windows.get(address, (0, 0))
        return (ends, count) if self._clock() < ends else (self._clock() + self._seconds, 0)

    def used(self, address: str) -> int:
        return self._window(address)[1]

    def reached(self, address: str) -> bool:
        return self.used(address) >= self.most

    def count(self, address: str, amount: int = 1) -> None:
        ends, count = self._window(address)
        self._windows[address] = (ends, count + amount)
        if len(self._windows) > REMEMBERED:
            self._windows.popitem(last=False)


class CodeGuessing:
    """After too many wrong codes an address learns nothing new, but keeps the tables that it had open."""

    def __init__(self) -> None:
        self.wrong = RateLimit(WRONG_CODES_A_MINUTE, 60)
        self._opened: OrderedDict[tuple[str, str], None] = OrderedDict()

    def blocks(self, address: str, code: str) -> bool:
        return (address, code) not in self._opened and self.wrong.reached(address)

    def note_right(self, address: str, code: str) -> None:
        self._opened[address, code] = None
        if len(self._opened) > REMEMBERED:
            self._opened.popitem(last=False)
