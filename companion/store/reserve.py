"""Room on the disk that is kept for deleting tables, since even a deletion has to be written."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# Twice the write-ahead log, which may have to be moved into the database first.
RESERVE_BYTES = 8_000_000


def _file(database: Path) -> Path:
    return Path(f"{database}-reserve")


def keep_reserve(database: Path) -> None:
    """It takes at most a quarter of the room that there is."""
    with suppress(OSError), _file(database).open("ab") as file:
        wanted = min(RESERVE_BYTES, (shutil.disk_usage(database.parent).free + file.tell()) // 4)
        while file.tell() < wanted:
            file.write(bytes(10_000))


@contextmanager
def using_reserve(database: Path) -> Iterator[None]:
    needed = _file(database).exists() and shutil.disk_usage(database.parent).free < RESERVE_BYTES
    if needed:
        _file(database).unlink(missing_ok=True)
    try:
        yield
    finally:
        if needed:
            keep_reserve(database)
