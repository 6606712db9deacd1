"""What all queries share: transactions, JSON columns, and refusals in place of SQLite's errors."""

import logging
import math
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import msgspec
from sqlite_utils import Database

from companion.engine.refusal import Refusal

LOCK_SECONDS = 2

Stored = TypeVar("Stored")
Result = TypeVar("Result")

log = logging.getLogger("companion")


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def unreadable(error: Exception) -> Refusal:
    log.error("The database cannot be read (%s). If this goes on, restore a backup.", error)
    return Refusal("storage", "The host’s database is damaged or cannot be read. Nothing was changed.")


def _no_room() -> Refusal:
    return Refusal("storage", "Not saved: the host’s disk is full, or cannot be written.")


def parsed(text: str, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise unreadable(error) from error


class Connection:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.pause: Callable[[float], object] = time.sleep
        """How to wait. A server hands in a way that lets other requests run."""
        self.in_background: Callable[[Callable[[], Any]], Any] = lambda work: work()
        """How to do slow work. Likewise."""
        self.on_growth: Callable[[int], None] = lambda added_bytes: None
        """Called before a commit that takes more room. It may refuse."""
        self.most_bytes = math.inf
        self._is_making_room = False

    def aside(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Runs slow work that changes nothing. Other requests may run meanwhile, except in a transaction."""
        if self.db.conn.in_transaction:
            return work(*arguments)
        return cast(Result, self.in_background(lambda: work(*arguments)))

    def _run(self, query: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        """For what every move does. sqlite-utils would first look the table up, at several times the cost."""
        return self.db.conn.execute(query, values)

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._run(query, values).fetchall()
        except sqlite3.Error as error:
            raise unreadable(error) from error

    def _select(self, table: str, where: str | None = None, *values: object, **options: Any) -> list[Any]:
        try:
            return list(self.db.table(table).rows_where(where, values, **options))
        except sqlite3.Error as error:
            raise unreadable(error) from error

    def _pragma(self, name: str) -> int:
        return int(self._rows(f"PRAGMA {name}")[0][0])

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Takes the write lock before anything is read, and is on disk when the block ends."""
        try:
            self._take_write_lock()
            try:
                before, self._is_making_room = self._pragma("page_count"), False
                yield
                if (after := self._pragma("page_count")) > before and not self._is_making_room:
                    self._allow_growth(before, after)
                self.db.conn.commit()
            finally:
                self.db.rollback()
        except sqlite3.Error as error:
            log.error("The database cannot be written (%s). Is the disk full?", error)
            raise _no_room() from error

    def _allow_growth(self, pages_before: int, pages: int) -> None:
        page_bytes = self._pragma("page_size")
        if pages * page_bytes > self.most_bytes:
            log.error("The database has reached --disk-limit. Raise that, or delete tables.")
            raise _no_room()
        self.on_growth((pages - pages_before) * page_bytes)

    def _take_write_lock(self) -> None:
        """SQLite's own way of waiting would stop every table."""
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                self._run("BEGIN IMMEDIATE")  # sqlite-utils' `atomic` would take it only at the first write.
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
            if time.monotonic() >= deadline:
                log.error("Another program has locked the database. Nothing can be saved until it lets go.")
                raise Refusal("storage", "Not saved: another program on the host has locked the database.")
            self.pause(0.02)
