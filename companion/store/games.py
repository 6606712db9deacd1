"""Reading and writing games, their moves and their notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import msgspec

from companion.engine.facts import Defenceless
from companion.engine.game import Game, Step, advanced, game_from, travelled
from companion.engine.moves import HISTORY_MOVES
from companion.engine.private.notes import Note
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.store.connection import Connection, as_json, parsed, unreadable
from companion.store.model import Entry, GameHeading, Table
from companion.store.results import result_of, state_after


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


class GameQueries(Connection):
    def headings(self, table: Table) -> list[GameHeading]:
        rows = self._rows("SELECT heading FROM games WHERE table_id = ? ORDER BY number", table.id)
        return [parsed(heading, GameHeading) for (heading,) in rows]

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
        stored = StoredGame(game_id, parsed(heading, GameHeading), game_from(parsed(opening, State)))
        for text, result in self._rows(
            "SELECT entry, result FROM moves WHERE game_id = ? ORDER BY version", game_id
        ):
            entry, game = parsed(text, Entry), stored.game
            try:
                if result is None:
                    stored.append(entry, travelled(game, entry.move))
                else:
                    stored.append(entry, advanced(game, entry.move, state_after(game.state, result)))
            except (Refusal, ValueError, LookupError, TypeError) as error:
                raise unreadable(error) from error
        for seat, phone, notes in self._rows(
            "SELECT seat, phone, notes FROM notes WHERE game_id = ?", game_id
        ):
            stored.notes[seat, phone] = parsed(notes, list[Note])
        return stored

    def ended_previous_game(self, stored: StoredGame, key: str) -> bool:
        rows = self._rows(
            """SELECT entry FROM moves
               WHERE game_id = (SELECT id FROM games WHERE table_id = ? AND number = ?)
               ORDER BY version DESC LIMIT 1""",
            stored.heading.table_id,
            stored.heading.number - 1,
        )
        return any(parsed(text, Entry).key == key for (text,) in rows)

    def add_game(self, heading: GameHeading, game: Game) -> StoredGame:
        row = (heading.table_id, heading.number, as_json(heading), as_json(game.state))
        cursor = self._run("INSERT INTO games VALUES (NULL, ?, ?, ?, ?)", row)
        return StoredGame(cursor.lastrowid or 0, heading, game)

    def delete_game(self, stored: StoredGame) -> None:
        self._run("DELETE FROM games WHERE id = ?", (stored.id,))

    def add_move(self, stored: StoredGame, entry: Entry, game: Game) -> None:
        result = None if entry.move.type in HISTORY_MOVES else result_of(stored.game.state, game.state)
        self._run("INSERT INTO moves VALUES (?, ?, ?, ?)", (stored.id, game.version, as_json(entry), result))
        if game.state.outcome != stored.heading.outcome:
            facts = (fact for step in game.steps() for fact in step.state.facts)
            beaten = tuple(fact.seat for fact in facts if isinstance(fact, Defenceless))
            stored.heading = msgspec.structs.replace(
                stored.heading, outcome=game.state.outcome, beaten=beaten
            )
            self._run("UPDATE games SET heading = ? WHERE id = ?", (as_json(stored.heading), stored.id))
        stored.append(entry, game)

    def save_notes(self, stored: StoredGame, seat: int, phone: str, notes: Sequence[Note]) -> None:
        self._run(
            "INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", (stored.id, seat, phone, as_json(notes))
        )
        stored.notes[seat, phone] = list(notes)
