"""Reading and writing tables, and what is remembered about them."""

from collections.abc import Iterator

from companion.store.connection import as_json, parsed
from companion.store.games import GameQueries
from companion.store.games import StoredGame as StoredGame
from companion.store.model import Table

RETIRED_CODES_KEPT = 10_000
RECEIPTS_KEPT = 100_000


class Store(GameQueries):
    def table(self, code: str) -> Table | None:
        rows = self._select("tables", "code = ?", code)
        return parsed(rows[0]["details"], Table) if rows else None

    def each_table(self) -> Iterator[Table]:
        """Oldest first, and only one in memory at a time."""
        rows = self._select("tables", select="code", order_by="rowid")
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
        self.db.table("tables").delete(table.id)
        for code in (*table.former_codes, table.code):
            self.retire_code(code, deleted=True)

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
        query = "SELECT coalesce(code, '') FROM receipts LEFT JOIN tables ON id = table_id WHERE key = ?"
        return next((code for (code,) in self._rows(query, key)), None)

    def _add_recent(self, name: str, row: dict[str, object], kept: int) -> None:
        table = self.db.table(name).insert(row, replace=True)
        table.delete_where(f"rowid <= (SELECT max(rowid) FROM {name}) - ?", [kept])
