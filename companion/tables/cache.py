"""Keeps what was used last, up to a number of bytes."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any


class Cache:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self.bytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        """The newest entry stays, however large it is."""
        self.drop(key)
        self._entries[key] = (value, size)
        self.bytes += size
        while self.bytes > self._most_bytes and len(self._entries) > 1:
            self.drop(next(iter(self._entries)))

    def drop(self, key: Hashable) -> None:
        self.bytes -= self._entries.pop(key, (None, 0))[1]

    def clear(self) -> None:
        self._entries.clear()
        self.bytes = 0
