"""A store that only ever writes to the file that the next start would open.

SQLite goes on writing to a file that was deleted, moved or replaced, and says nothing.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from companion.engine.refusal import Refusal
from companion.store.connection import log
from companion.store.database import CHECKED_ON_OPENING, DatabaseProblem, copy, open_database, sibling
from companion.store.queries import Store


class _OnDisk(NamedTuple):
    """What tells one file, and one content of it, from another. All zero if there is no file."""

    inode: int = 0
    size: int = 0
    modified: int = 0


def _on_disk(path: str) -> _OnDisk:
    try:
        found = os.stat(path)  # noqa: PTH116 (every request comes here, and a Path costs twice as much)
    except OSError:
        return _OnDisk()
    return _OnDisk(found.st_ino, found.st_size, found.st_mtime_ns)


class WatchedStore(Store):
    def __init__(self, path: Path) -> None:
        super().__init__(open_database(path))
        self.path = path.absolute()
        self._names = (str(self.path), f"{path.resolve()}-wal")
        self._times_read_anew = 0
        self._begin_watching()

    def _begin_watching(self) -> None:
        self._file, self._log_file = map(_on_disk, self._names)
        self._is_open = self._is_sound = True

    def close(self) -> None:
        if self._is_open and self._was_moved(_on_disk(self._names[0])):
            self._let_go()
        self._is_open = False
        self.db.close()

    def outside_changes(self) -> tuple[int, int]:
        """Changes whenever something else has written. Refuses while there is no file to write to."""
        if not (self._is_open and self.db.conn.in_transaction):
            self._follow_the_file()
        return self._times_read_anew, self._pragma("data_version")

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._follow_the_file()
        with super().writing():
            yield
        if self._was_moved(file := _on_disk(self._names[0])):
            raise _no_file()
        self._file = file

    def empty_log(self) -> None:
        super().empty_log()
        if not self._was_moved(file := _on_disk(self._names[0])):
            self._file = file

    def _was_moved(self, file: _OnDisk) -> bool:
        log_is_gone = _on_disk(self._names[1]).inode != self._log_file.inode
        return file.inode != self._file.inode or (log_is_gone and self.db.journal_mode == "wal")

    def _follow_the_file(self) -> None:
        file = _on_disk(self._names[0])
        if self._is_open and self._was_moved(file):
            self._let_go()
        if file != self._file:
            self._file = file
            self._times_read_anew += 1
            if self._is_open:
                self._check_again()
            elif file.size:
                self._open_again()
        if not (self._is_open and self._is_sound):
            raise _no_file()

    def _let_go(self) -> None:
        """The open file still holds every move, so it is saved first."""
        log.error("The database %s was moved, deleted or replaced. Nothing is saved without one.", self.path)
        try:
            copy(self.db.conn, kept := sibling(self.path, "rescued"))
            log.error("Its games are kept as %s. `companion restore` puts them back.", kept)
        except DatabaseProblem as problem:
            log.error("%s", problem)
        self.empty_log()  # Or SQLite would apply it to the next file of that name.
        self.db.close()
        self._is_open, self._file = False, _OnDisk()

    def _open_again(self) -> None:
        try:
            self.db = open_database(self.path)
        except DatabaseProblem as problem:
            log.error("%s", problem)
        else:
            self._begin_watching()
            log.warning("Games are saved in %s again.", self.path)

    def _check_again(self) -> None:
        """Another program has changed the file. That is harmless unless it went round SQLite."""
        self._is_sound = False
        with suppress(sqlite3.Error):
            self._run("PRAGMA shrink_memory")
            # Checking all of a large file would hold up every table.
            part = "1" if self._file.size <= CHECKED_ON_OPENING else "members"
            self._is_sound = self._run(f"PRAGMA quick_check({part})").fetchall() == [("ok",)]
        if not self._is_sound:
            log.error("The database %s was overwritten. Stop the app and restore a backup.", self.path)


def _no_file() -> Refusal:
    return Refusal("storage", "The host’s database file is gone or was overwritten. Nothing can be saved.")
