"""Opening a database file safely: ours, undamaged, writable, and in this release's format."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database, Migrations

from companion.store import schema

# A full check reads the whole file. Above this size it would slow start-up, and is left to backups.
CHECKED_ON_OPENING = 8_000_000
_SETTINGS = ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "journal_size_limit = 8000000")


class DatabaseProblem(Exception):
    """One line for the host."""


class NewerDatabase(DatabaseProblem):
    pass


class DamagedDatabase(DatabaseProblem):
    def __init__(self, path: Path, detail: object) -> None:
        cause = "".join(c if c.isprintable() else " " for c in str(detail)[:100])  # It can quote the file.
        super().__init__(f"The database {path} is damaged ({cause}). It was left as it is: restore a backup.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        # The general code means that a table or a column is not as it should be.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
            raise DamagedDatabase(path, error) from error
        raise DatabaseProblem(f"Cannot read and write the database {path}: {error}.") from error
    except (sqlite3.DatabaseError, UnicodeDecodeError, KeyError) as error:
        raise DamagedDatabase(path, error) from error
    except OSError as error:
        raise DatabaseProblem(f"Cannot read and write the database {path}: {error.strerror}.") from error


def connect(path: Path) -> sqlite3.Connection:
    # Absolute, or SQLite would take ":memory:" and "file:…" for something other than files.
    return sqlite3.connect(path.absolute(), timeout=2, isolation_level=None, check_same_thread=False)


def create_file(path: Path) -> None:
    """Only its owner may read it, since it holds private notes and every table's code."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(0o600)


def open_database(path: Path, migrations: Migrations = schema.migrations) -> Database:
    with explained(path):
        create_file(path)
        db = Database(connect(path), execute_plugins=False)
        try:
            check(db, path, migrations, whole=path.stat().st_size <= CHECKED_ON_OPENING)
            if migrations.applied(db) and migrations.pending(db):
                copy(db.conn, sibling(path, "before-upgrade"))
            make_shrinkable(db)
            db.enable_wal()
            for setting in _SETTINGS:
                db.execute(f"PRAGMA {setting}")
            migrations.apply(db)
            db.table("notes").delete_where("0")  # Only a write shows that a file is read-only.
            db.execute("PRAGMA busy_timeout = 0")
        except BaseException:
            db.close()
            raise
        return db


def make_shrinkable(db: Database) -> None:
    """Format 1 could not give room back. Changing that rewrites the file, and waits if there is no room."""
    if not db.execute("PRAGMA auto_vacuum").fetchone()[0]:
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")
            db.vacuum()


def check(
    db: Database, path: Path, migrations: Migrations = schema.migrations, *, whole: bool = True
) -> None:
    ours = db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID
    if not ours and set(db.table_names()) - {migrations.migrations_table}:
        raise DatabaseProblem(f"{path} is another program's database. It was left as it is.")
    if path.stat().st_size and not db.execute("PRAGMA page_count").fetchone()[0]:
        raise DamagedDatabase(path, "file is not a database")
    if whole and (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise DamagedDatabase(path, verdict.splitlines()[-1])
    with closing(Database(memory=True, execute_plugins=False)) as blank:
        known = {migration.name for migration in migrations.pending(blank)}
    if {migration.name for migration in migrations.applied(db)} - known:
        raise NewerDatabase(f"The database {path} is from a newer release. Upgrade the app to open it.")


def sibling(path: Path, purpose: str) -> Path:
    """An unused name beside the database."""
    stem = f"{path.stem}.{purpose}-{time.strftime('%Y%m%d-%H%M%S')}"
    candidates = (path.with_name(f"{stem}{f'-{n}' if n else ''}{path.suffix}") for n in range(1000))
    return next(candidate for candidate in candidates if not candidate.exists())


def copy(source: sqlite3.Connection, target: Path) -> None:
    """A consistent copy in a single file, which appears only once it is whole."""
    partial = sibling(target, "partial")
    with explained(target):
        create_file(partial)
        try:
            with closing(connect(partial)) as destination:
                source.backup(destination)
                destination.execute("PRAGMA journal_mode = DELETE")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
