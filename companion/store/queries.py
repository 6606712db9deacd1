"""Reading and writing tables, and what is remembered about them."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from companion.store.connection import as_json, parsed
from companion.store.games import GameQueries
from companion.store.games import StoredGame as StoredGame
from companion.store.model import Table

RETIRED_CODES_KEPT = 10_000
RECEIPTS_KEPT = 100_000
# A deleted table has such a code, which nobody can type, until its rows are cleared away.
_DELETED = "code GLOB '-*'"
_ROWS_AT_ONCE = (
    ("moves", "game_id, version", 200, "game_id IN (SELECT id FROM games WHERE table_id = ?)"),
    ("games", "id", 1, "table_id = ?"),
    ("tables", "id", 1, "id = ?"),
)
_PAGES_AT_ONCE = 50


class Store(GameQueries):
    def table(self, code: str) -> Table | None:
        rows = self._select("tables", "code = ?", code)
        return parsed(rows[0]["details"], Table) if rows else None

    def each_table(self) -> Iterator[Table]:
        """Oldest first, and only one in memory at a time."""
        rows = self._select("tables", f"NOT {_DELETED}", select="code", order_by="rowid")
        return filter(None, (self.table(row["code"]) for row in rows))

    def tables(self) -> list[Table]:
        return list(self.each_table())

    def tables_of(self, phone: str, most: int) -> list[Table]:
        is_member = "id IN (SELECT table_id FROM members WHERE phone = ?)"
        rows = self._select("tables", is_member, phone, order_by="rowid DESC", limit=most)
        return [parsed(row["details"], Table) for row in rows]

    def save_table(self, table: Table) -> None:
        row = {"id": table.id, "code": table.code, "details": as_json(table)}
        self.db.table("tables").upsert(row, pk="id")
        members = self.db.table("members").delete_where("table_id = ?", [table.id])
        members.insert_all({"table_id": table.id, "phone": phone} for phone in table.members)

    def delete_table(self, table: Table) -> None:
        """A small write, which fits a nearly full disk. `clear_away` does the rest."""
        self._is_making_room = True
        self.db.table("tables").update(table.id, {"code": f"-{table.id}", "details": ""})
        self.db.table("members").delete_where("table_id = ?", [table.id])
        for code in (*table.former_codes, table.code):
            self.retire_code(code, deleted=True)

    def clear_away(self) -> None:
        """Removes deleted tables and shrinks the file, in steps that need little room and little time."""
        for row in self._select("tables", _DELETED, select="id"):
            for name, key, most, where in _ROWS_AT_ONCE:
                some = f"({key}) IN (SELECT {key} FROM {name} WHERE {where} LIMIT {most})"
                while self._rows(f"SELECT 1 FROM {name} WHERE {where} LIMIT 1", row["id"]):
                    with self._clearing():
                        self.db.table(name).delete_where(some, [row["id"]])
        while self._pragma("auto_vacuum") and self._pragma("freelist_count"):
            with self._clearing():
                for _ in range(_PAGES_AT_ONCE):
                    self._rows("PRAGMA incremental_vacuum(1)")

    @contextmanager
    def _clearing(self) -> Iterator[None]:
        with self.writing():
            self._is_making_room = True
            yield
        self.empty_log()
        self.pause(0.001)

    def empty_log(self) -> None:
        """Moves the write-ahead log into the file, as far as there is room."""
        with suppress(sqlite3.Error):
            self._run("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def stamps(self, code: str) -> tuple[str, int | None, str | None] | None:
        """The table's stamp, and its latest game's number and stamp, without opening the game."""
        rows = self._rows(
            """SELECT json_extract(details, '$.stamp'), number, json_extract(coalesce(
                 (SELECT entry FROM moves WHERE game_id = games.id ORDER BY version DESC LIMIT 1), heading
               ), '$.stamp')
               FROM tables LEFT JOIN games ON table_id = tables.id
               WHERE code = ? ORDER BY number DESC LIMIT 1""",
            code,
        )
        return rows[0] if rows else None

    def retire_code(self, code: str, *, deleted: bool) -> None:
        self._add_recent("retired_codes", {"code": code, "deleted": deleted}, RETIRED_CODES_KEPT)

    def was_deleted(self, code: str) -> bool | None:
        """False if its table has a new code, and None if nothing is known of it."""
        rows = self._select("retired_codes", "code = ?", code)
        return bool(rows[0]["deleted"]) if rows else None

    def add_receipt(self, key: str, table_id: str) -> None:
        """Records that the form with this key was acted on."""
        self._add_recent("receipts", {"key": key, "table_id": table_id}, RECEIPTS_KEPT)

    def receipt(self, key: str) -> str | None:
        """The present code of the table that the form changed, or "" if that table is gone."""
        query = f"""SELECT coalesce(code, '') FROM receipts
                    LEFT JOIN tables ON id = table_id AND NOT {_DELETED} WHERE key = ?"""
        return next((code for (code,) in self._rows(query, key)), None)

    def _add_recent(self, name: str, row: dict[str, object], kept: int) -> None:
        table = self.db.table(name).insert(row, replace=True)
        table.delete_where(f"rowid <= (SELECT max(rowid) FROM {name}) - ?", [kept])
