"""The one way in to stored tables: a bounded cache, transactions, and word to listeners after each commit."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from companion.engine.cards import Deck
from companion.engine.game import MAX_MOVES
from companion.engine.refusal import Refusal
from companion.engine.setup import Rules
from companion.store.database import open_database
from companion.store.games import StoredGame
from companion.store.model import Table
from companion.store.queries import Store
from companion.tables.codes import new_code, new_id, new_stamp, plain_code

# A table counts as this many moves, so the cache holds at most 10,000 tables.
TABLE_WEIGHT = 15
CACHED_MOVES = 150_000


@dataclass
class LiveTable:
    """A table with its latest game."""

    table: Table
    current: StoredGame | None = None
    deleted: bool = False

    @property
    def stamp(self) -> str:
        """The table, its game, and the moment in that game."""
        game = self.current
        return f"{self.table.stamp}/{game.heading.number}/{game.stamp}" if game else f"{self.table.stamp}//"

    @property
    def playing(self) -> bool:
        return self.current is not None and self.current.game.state.outcome is None and not self.cut_short

    @property
    def cut_short(self) -> bool:
        """The game is full, so not even `abandon` can end it. The table goes on as if it had."""
        game = self.current.game if self.current else None
        return game is not None and game.version >= MAX_MOVES and game.state.outcome is None

    def seat_number(self, phone: str | None) -> int | None:
        """The phone's seat in the latest game."""
        if self.current and (seat := self.table.seat_of(phone)):
            return next((n for n, each in enumerate(self.current.heading.seats) if each.id == seat.id), None)
        return None

    def require_member(self, phone: str | None) -> None:
        if phone not in self.table.members:
            raise Refusal("forbidden", "Only seated players and the table’s creator can do that.")

    def require_game(self) -> StoredGame:
        if self.current is None:
            raise Refusal("no_game", "This table has not started a game yet.")
        return self.current


def _unknown_table(deleted: bool | None) -> Refusal:
    if deleted is None:
        return Refusal("unknown_table", "There is no table with that code. Check it, or scan again.")
    if deleted:
        return Refusal("unknown_table", "This table was deleted, with its games and notes.")
    return Refusal(
        "unknown_table",
        "This table has a new code, and this phone has no seat there. Ask a player if you should have one.",
    )


class Tables:
    def __init__(self, database: Path, cached_moves: int = CACHED_MOVES) -> None:
        self.store = Store(open_database(database))
        self.on_change: Callable[[LiveTable], None] = lambda live: None
        self.on_outside_change: Callable[[], None] = lambda: None
        self.around_change: Callable[[LiveTable], AbstractContextManager[object]] = nullcontext
        """Runs inside the transaction of every change."""
        self._lock = threading.RLock()
        self._cache: OrderedDict[str, tuple[LiveTable, int]] = OrderedDict()
        self._weight, self._most_weight = 0, cached_moves
        self._outside_changes = self.store.outside_changes()

    def close(self) -> None:
        self.store.db.close()

    def notice_outside_changes(self) -> None:
        """The command line restores backups and approves claims from another process."""
        with self._lock:
            if (seen := self.store.outside_changes()) != self._outside_changes:
                self._outside_changes, self._weight = seen, 0
                self._cache.clear()
                self.on_outside_change()

    def get(self, code: str) -> LiveTable:
        code = code if code in self._cache else plain_code(code)
        with self._lock:
            self.notice_outside_changes()
            if code in self._cache:
                self._cache.move_to_end(code)
                return self._cache[code][0]
            if (table := self.store.table(code)) is None:
                raise _unknown_table(self.store.was_deleted(code))
            live = LiveTable(table, self.store.game(table))
            self._remember(live)
            return live

    @contextmanager
    def creating(self, creator: str, deck: Deck, rules: Rules) -> Iterator[LiveTable]:
        live = LiveTable(Table(new_id(), new_code(), new_stamp(), time.time(), creator, deck, rules))
        with self._lock:
            with self.store.writing():
                self.store.save_table(live.table)
                with self.around_change(live):
                    yield live
            self._remember(live)

    @contextmanager
    def changing(self, code: str) -> Iterator[LiveTable]:
        """One transaction on one table. Listeners hear of it only once it is on disk."""
        with self._lock:
            live = None
            try:
                with self.store.writing():
                    live = self.get(code)
                    code, stamp, writes = live.table.code, live.stamp, self.store.db.conn.total_changes
                    with self.around_change(live):
                        yield live
            except BaseException:
                if live and self.store.db.conn.total_changes != writes:
                    self._forget(code)  # It may hold what was just rolled back.
                raise
            self._forget(code)
            if not live.deleted:
                self._remember(live)
        if live.stamp != stamp or live.deleted:
            self.on_change(live)

    def save(self, live: LiveTable, table: Table) -> None:
        """Within `creating` or `changing`."""
        if table != live.table:
            table = replace(table, stamp=new_stamp())
            self.store.save_table(table)
            if table.code != live.table.code:
                self.store.retire_code(live.table.code, deleted=False)
            live.table = table

    def change(self, code: str, phone: str | None, edit: Callable[[LiveTable], Table]) -> LiveTable:
        """A member's edit, made on the table as it is now and not as their screen showed it."""
        with self.changing(code) as live:
            live.require_member(phone)
            self.save(live, edit(live))
        return live

    def delete(self, code: str, phone: str | None) -> None:
        with self.changing(code) as live:
            live.table.require_creator(phone)
            self.store.delete_table(live.table)
            live.deleted = True

    def _remember(self, live: LiveTable) -> None:
        weight = TABLE_WEIGHT + (len(live.current.entries) if live.current else 0)
        self._cache[live.table.code] = (live, weight)
        self._weight += weight
        while self._weight > self._most_weight and len(self._cache) > 1:
            self._forget(next(iter(self._cache)))

    def _forget(self, code: str) -> None:
        if code in self._cache:
            self._weight -= self._cache.pop(code)[1]
