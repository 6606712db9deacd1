"""Backing up and restoring, both of which work while a server is running."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from companion.engine.refusal import Refusal
from companion.store import schema
from companion.store.database import (
    DamagedDatabase,
    DatabaseProblem,
    NewerDatabase,
    check,
    connect,
    copy,
    create_file,
    explained,
    make_shrinkable,
    sibling,
)
from companion.store.queries import Store


@contextmanager
def only_server(path: Path) -> Iterator[None]:
    """Held while serving. The system releases it even after a hard kill."""
    from filelock import FileLock, Timeout  # The pocket edition lacks it, and has no server.

    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{path.resolve()}-lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise DatabaseProblem(f"Another companion is already serving {path}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _checked(path: Path) -> Iterator[Database]:
    if not path.is_file():
        raise DatabaseProblem(f"There is no database at {path}.")
    with explained(path), closing(Database(connect(path), execute_plugins=False)) as db:
        check(db, path)
        yield db


def _scratch_database() -> Database:
    """With no name, SQLite keeps it in a temporary file of its own, and only a small part in memory."""
    return Database(sqlite3.connect("", isolation_level=None), execute_plugins=False)


def back_up(path: Path, target: Path | None = None) -> Path:
    if target is None or target.is_dir():
        target = sibling((target or path.parent) / path.name, "backup")
    if target.exists():
        raise DatabaseProblem(f"{target} already exists, and was left as it is. Choose another name.")
    with _checked(path) as db:
        with _scratch_database() as staged:
            _stage(db, staged, path)  # A backup that `restore` would refuse is no backup.
        copy(db.conn, target)
    return target


def restore(path: Path, backup: Path) -> Path | None:
    """Returns where the replaced database was kept."""
    with _scratch_database() as staged:
        with _checked(backup) as source:
            _stage(source, staged, backup)
        make_shrinkable(staged)
        with explained(path):
            kept = _keep(path) if path.exists() else None
            create_file(path)
            with closing(connect(path)) as live:
                staged.conn.backup(live)
    return kept


def _stage(source: Database, staged: Database, path: Path) -> None:
    """Copies it, brings the copy to this release's format, and opens every game."""
    if not schema.migrations.applied(source):
        raise DatabaseProblem(f"{path} holds no data of this app. Nothing was changed.")
    source.conn.backup(staged.conn)
    schema.migrations.apply(staged)
    store = Store(staged)
    try:
        for table in store.each_table():
            for heading in store.headings(table):
                store.game(table, heading.number)
    except Refusal as refusal:
        raise DamagedDatabase(path, refusal.__cause__) from refusal


def _keep(path: Path) -> Path:
    kept = sibling(path, "before-restore")
    try:
        with _checked(path) as db:
            copy(db.conn, kept)
    except (DamagedDatabase, NewerDatabase):
        # A damaged or newer file is moved aside byte for byte, which a running server must not see.
        with only_server(path):
            for suffix in ("", "-wal", "-shm"):
                if (file := Path(f"{path}{suffix}")).exists():
                    file.rename(f"{kept}{suffix}")
    return kept
