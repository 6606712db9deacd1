"""What all queries share: transactions, JSON columns, and refusals in place of SQLite's errors."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from sqlite_utils import Database

from companion.engine.refusal import Refusal

Stored = TypeVar("Stored")

log = logging.getLogger("companion")


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def unreadable(error: Exception) -> Refusal:
    log.error("The database cannot be read (%s). If this goes on, restore a backup.", error)
    return Refusal("storage", "The host’s database is damaged or cannot be read. Nothing was changed.")


def parsed(text: str, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise unreadable(error) from error


class Connection:
    def __init__(self, db: Database) -> None:
        self.db = db
        self._run = db.conn.execute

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

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Takes the write lock before anything is read, and is on disk when the block ends."""
        try:
            self._run("BEGIN IMMEDIATE")
            try:
                yield
                self._run("COMMIT")
            finally:
                if self.db.conn.in_transaction:
                    self._run("ROLLBACK")
        except sqlite3.Error as error:
            log.error("The database cannot be written (%s). Is the disk full?", error)
            raise Refusal("storage", "Not saved: the host’s disk is full, or cannot be written.") from error

    def outside_changes(self) -> int:
        """A number that changes whenever another process has written."""
        return int(self._rows("PRAGMA data_version")[0][0])
