"""What a phone keeps: its games, what the last restore replaced, and its cookies."""

import json
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from companion.engine.refusal import Refusal
from companion.store import backups
from companion.store.database import DatabaseProblem, NewerDatabase
from companion.tables.codes import hashed, new_secret
from companion.tables.service import Tables
from companion.web.visitor import COOKIE


def open_tables(path: Path) -> Tables:
    tables = Tables(path)
    # The worker saves this one file after each request, all or nothing, so it needs no log beside it.
    tables.store.db.conn.execute("PRAGMA journal_mode = MEMORY")
    return tables


class PhoneFiles:
    def __init__(self, folder: Path) -> None:
        self.games = folder / "games.sqlite3"
        self.replaced = folder / "replaced.sqlite3"
        self.incoming = folder / "incoming.sqlite3"
        """Takes the place of the games once the request that made it is over."""
        self.cookie_file = folder / "cookies.json"
        self.cookies: dict[str, str] = {COOKIE: new_secret()}
        if self.cookie_file.exists():
            self.cookies = json.loads(self.cookie_file.read_text())

    def write_cookies(self) -> None:
        self.cookie_file.write_text(json.dumps(self.cookies))

    def receive_backup(self, data: bytes) -> None:
        """Checks it, and gives every table in it to this phone."""
        upload = self.games.with_name("upload.sqlite3")
        upload.write_bytes(data)
        try:
            backups.restore(self.incoming, upload)
        except NewerDatabase:
            raise Refusal(
                "malformed", "That backup is from a newer release. Open the app online to update it."
            ) from None
        except DatabaseProblem:
            raise Refusal(
                "malformed", "That is not a whole backup of this app. Nothing was changed."
            ) from None
        finally:
            upload.unlink()
        phone = hashed(self.cookies[COOKIE])
        with closing(open_tables(self.incoming)) as tables, tables.store.writing():
            for table in tables.store.tables():
                seats = tuple(replace(seat, phone=None) for seat in table.seats)
                tables.store.save_table(replace(table, creator=phone, seats=seats, claims=()))

    def put_incoming_in_place(self) -> None:
        self.games.replace(self.replaced)
        self.incoming.replace(self.games)
