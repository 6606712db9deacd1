"""Reading and writing tables."""

from companion.store.connection import as_json, parsed
from companion.store.games import GameQueries
from companion.store.games import StoredGame as StoredGame
from companion.store.model import Table

RETIRED_CODES_KEPT = 10_000


class Store(GameQueries):
    def table(self, code: str) -> Table | None:
        rows = self._rows("SELECT details FROM tables WHERE code = ?", code)
        return parsed(rows[0][0], Table) if rows else None

    def tables(self) -> list[Table]:
        return [
            parsed(details, Table) for (details,) in self._rows("SELECT details FROM tables ORDER BY rowid")
        ]

    def tables_of(self, phone: str, most: int) -> list[Table]:
        query = """SELECT details FROM members JOIN tables ON id = table_id
                   WHERE phone = ? ORDER BY tables.rowid DESC LIMIT ?"""
        return [parsed(details, Table) for (details,) in self._rows(query, phone, most)]

    def save_table(self, table: Table) -> None:
        self._run(
            """INSERT INTO tables VALUES (?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET code = excluded.code, details = excluded.details""",
            (table.id, table.code, as_json(table)),
        )
        self._run("DELETE FROM members WHERE table_id = ?", (table.id,))
        for phone in table.members:
            self._run("INSERT INTO members VALUES (?, ?)", (table.id, phone))

    def delete_table(self, table: Table) -> None:
        self._run("DELETE FROM tables WHERE id = ?", (table.id,))
        for code in (*table.former_codes, table.code):
            self.retire_code(code, deleted=True)

    def retire_code(self, code: str, *, deleted: bool) -> None:
        row = self._run("INSERT OR REPLACE INTO retired_codes VALUES (?, ?)", (code, deleted)).lastrowid or 0
        self._run("DELETE FROM retired_codes WHERE rowid <= ?", (row - RETIRED_CODES_KEPT,))

    def was_deleted(self, code: str) -> bool | None:
        """False if its table has a new code, and None if nothing is known of it."""
        rows = self._rows("SELECT deleted FROM retired_codes WHERE code = ?", code)
        return bool(rows[0][0]) if rows else None
