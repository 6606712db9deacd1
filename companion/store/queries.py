"""Reading and writing tables, games, moves and notes."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, TypeVar

import msgspec
from sqlite_utils import Database

from companion.engine.facts import Defenceless
from companion.engine.game import Game, Step, advanced, game_from, travelled
from companion.engine.moves import HISTORY_MOVES
from companion.engine.private.notes import Note
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.store.model import Entry, GameHeading, Table
from companion.store.results import result_of, state_after

Stored = TypeVar("Stored")

log = logging.getLogger("companion")


@dataclass
class StoredGame:
    id: int
    heading: GameHeading
    game: Game
    entries: list[Entry] = field(default_factory=list)
    keys: set[str | None] = field(default_factory=set)
    notes: dict[tuple[int, str], list[Note]] = field(default_factory=dict)
    """By seat and phone, so that whoever takes a seat over starts without any."""

    @property
    def stamp(self) -> str:
        return self.stamp_at(len(self.entries))

    def stamp_at(self, version: int) -> str:
        return self.entries[version - 1].stamp if version else self.heading.stamp

    def logged_together(self, steps: Iterator[Step]) -> int:
        """How many of these steps, from the first on, came in one request."""
        keys = (self.entries[step.version - 1].key for step in steps if step.version)
        first = next(keys, None)
        return 1 + sum(1 for _ in takewhile(lambda key: key is not None and key == first, keys))

    def append(self, entry: Entry, game: Game) -> None:
        self.entries.append(entry)
        self.keys.add(entry.key)
        self.game = game


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _unreadable(error: Exception) -> Refusal:
    log.error("The database cannot be read (%s). If this goes on, restore a backup.", error)
    return Refusal("storage", "The host’s database is damaged or cannot be read. Nothing was changed.")


def _parsed(text: str, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise _unreadable(error) from error


class Store:
    def __init__(self, db: Database) -> None:
        self.db = db
        self._run = db.conn.execute

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._run(query, values).fetchall()
        except sqlite3.Error as error:
            raise _unreadable(error) from error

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

    def table(self, code: str) -> Table | None:
        rows = self._rows("SELECT details FROM tables WHERE code = ?", code)
        return _parsed(rows[0][0], Table) if rows else None

    def tables(self) -> list[Table]:
        return [
            _parsed(details, Table) for (details,) in self._rows("SELECT details FROM tables ORDER BY rowid")
        ]

    def tables_of(self, phone: str, most: int) -> list[Table]:
        query = """SELECT details FROM members JOIN tables ON id = table_id
                   WHERE phone = ? ORDER BY tables.rowid DESC LIMIT ?"""
        return [_parsed(details, Table) for (details,) in self._rows(query, phone, most)]

    def save_table(self, table: Table) -> None:
        self._run(
            """INSERT INTO tables VALUES (?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET code = excluded.code, details = excluded.details""",
            (table.id, table.code, _json(table)),
        )
        self._run("DELETE FROM members WHERE table_id = ?", (table.id,))
        for phone in table.members:
            self._run("INSERT INTO members VALUES (?, ?)", (table.id, phone))

    def delete_table(self, table: Table) -> None:
        self._run("DELETE FROM tables WHERE id = ?", (table.id,))

    def headings(self, table: Table) -> list[GameHeading]:
        rows = self._rows("SELECT heading FROM games WHERE table_id = ? ORDER BY number", table.id)
        return [_parsed(heading, GameHeading) for (heading,) in rows]

    def game(self, table: Table, number: int | None = None) -> StoredGame | None:
        """That game, or else the latest. No rule is run: the stored results are put together."""
        rows = self._rows(
            """SELECT id, heading, opening FROM games WHERE table_id = ? AND number = coalesce(?, number)
               ORDER BY number DESC LIMIT 1""",
            table.id,
            number,
        )
        if not rows:
            return None
        game_id, heading, opening = rows[0]
        stored = StoredGame(game_id, _parsed(heading, GameHeading), game_from(_parsed(opening, State)))
        for text, result in self._rows(
            "SELECT entry, result FROM moves WHERE game_id = ? ORDER BY version", game_id
        ):
            entry, game = _parsed(text, Entry), stored.game
            try:
                if result is None:
                    stored.append(entry, travelled(game, entry.move))
                else:
                    stored.append(entry, advanced(game, entry.move, state_after(game.state, result)))
            except (Refusal, ValueError, LookupError, TypeError) as error:
                raise _unreadable(error) from error
        for seat, phone, notes in self._rows(
            "SELECT seat, phone, notes FROM notes WHERE game_id = ?", game_id
        ):
            stored.notes[seat, phone] = _parsed(notes, list[Note])
        return stored

    def ended_previous_game(self, stored: StoredGame, key: str) -> bool:
        rows = self._rows(
            """SELECT entry FROM moves
               WHERE game_id = (SELECT id FROM games WHERE table_id = ? AND number = ?)
               ORDER BY version DESC LIMIT 1""",
            stored.heading.table_id,
            stored.heading.number - 1,
        )
        return any(_parsed(text, Entry).key == key for (text,) in rows)

    def add_game(self, heading: GameHeading, game: Game) -> StoredGame:
        row = (heading.table_id, heading.number, _json(heading), _json(game.state))
        cursor = self._run("INSERT INTO games VALUES (NULL, ?, ?, ?, ?)", row)
        return StoredGame(cursor.lastrowid or 0, heading, game)

    def delete_game(self, stored: StoredGame) -> None:
        self._run("DELETE FROM games WHERE id = ?", (stored.id,))

    def add_move(self, stored: StoredGame, entry: Entry, game: Game) -> None:
        result = None if entry.move.type in HISTORY_MOVES else result_of(stored.game.state, game.state)
        self._run("INSERT INTO moves VALUES (?, ?, ?, ?)", (stored.id, game.version, _json(entry), result))
        if game.state.outcome != stored.heading.outcome:
            facts = (fact for step in game.steps() for fact in step.state.facts)
            beaten = tuple(fact.seat for fact in facts if isinstance(fact, Defenceless))
            stored.heading = msgspec.structs.replace(
                stored.heading, outcome=game.state.outcome, beaten=beaten
            )
            self._run("UPDATE games SET heading = ? WHERE id = ?", (_json(stored.heading), stored.id))
        stored.append(entry, game)

    def save_notes(self, stored: StoredGame, seat: int, phone: str, notes: Sequence[Note]) -> None:
        self._run("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", (stored.id, seat, phone, _json(notes)))
        stored.notes[seat, phone] = list(notes)
