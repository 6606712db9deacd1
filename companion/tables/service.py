"""The one way in to stored tables: a bounded cache, transactions, and word to listeners after each commit."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from companion.engine.cards import Deck
from companion.engine.game import MAX_MOVES
from companion.engine.refusal import Refusal
from companion.engine.setup import Rules
from companion.store.games import StoredGame
from companion.store.model import Table
from companion.store.reserve import using_reserve
from companion.store.sizes import MOVE_BYTES, bytes_of
from companion.store.watched import WatchedStore
from companion.tables.cache import Cache
from companion.tables.codes import new_code, new_id, new_stamp, plain_code

# The cache takes as much memory as this many ordinary moves: 200 MB.
CACHED_MOVES = 80_000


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
        self.store = WatchedStore(database)
        self.aside = self.store.aside
        self.on_change: Callable[[LiveTable], None] = lambda live: None
        self.on_outside_change: Callable[[], None] = lambda: None
        self.around_change: Callable[[LiveTable], AbstractContextManager[object]] = nullcontext
        """Runs inside the transaction of every change."""
        self.cache = Cache(cached_moves * MOVE_BYTES)
        """Tables by their code, and earlier games by their table's id and their number."""
        self._lock = threading.RLock()
        self._being_opened: set[str] = set()
        self._outside_changes = self.store.outside_changes()

    def close(self) -> None:
        self.store.close()

    def notice_outside_changes(self) -> None:
        """The command line restores backups and approves claims from another process."""
        with self._lock:
            if (seen := self.store.outside_changes()) != self._outside_changes:
                self._outside_changes = seen
                self.cache.clear()
                self.on_outside_change()

    def stored_stamp(self, code: str) -> str | None:
        """What `get(code).stamp` would be, without opening the game."""
        stamps = self.store.stamps(code)
        return "/".join(str(each or "") for each in stamps) if stamps else None

    def get(self, code: str) -> LiveTable:
        with self._lock:
            self.notice_outside_changes()
            while not (live := self.cache.get(code) or self.cache.get(code := plain_code(code))):
                if code in self._being_opened and not self.store.db.conn.in_transaction:
                    self.store.pause(0.02)
                else:
                    self._open(code)
            return cast(LiveTable, live)

    def _open(self, code: str) -> None:
        """Other requests run while a long game is put together, so the result may be out of date."""
        if (table := self.store.table(code)) is None:
            raise _unknown_table(self.store.was_deleted(code))
        before = self._outside_changes
        self._being_opened.add(code)
        try:
            live = LiveTable(table, self.store.game(table))
        finally:
            self._being_opened.discard(code)
        self.notice_outside_changes()
        if self._outside_changes == before and not self.cache.get(code):
            self._remember(live)

    def game(self, live: LiveTable, number: int) -> StoredGame | None:
        """Any game of the table. An earlier one is cached too, since people step through it."""
        if live.current and number == live.current.heading.number:
            return live.current
        with self._lock:
            stored: StoredGame | None = self.cache.get(key := (live.table.id, number))
            before = live.stamp, self._outside_changes
            stored = stored or self.store.game(live.table, number)
            if stored and before == (live.stamp, self._outside_changes):
                self.cache.put(key, stored, stored.size)
            return stored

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
            if not self.cache.get(code):
                self.get(code)  # Before the transaction, so that nobody has to wait for a long game to open.
            live = None
            try:
                with self.store.writing():
                    live = self.get(code)
                    code, stamp, writes = live.table.code, live.stamp, self.store.db.conn.total_changes
                    with self.around_change(live):
                        yield live
            except BaseException:
                if live and self.store.db.conn.total_changes != writes:
                    self.cache.drop(code)  # It may hold what was just rolled back.
                raise
            self.cache.drop(code)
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
        self.get(code).table.require_creator(phone)
        with using_reserve(self.store.path):
            with self.changing(code) as live:
                live.table.require_creator(phone)
                self.store.delete_table(live.table)
                live.deleted = True
            with self._lock, suppress(Refusal):  # The table is gone. The next deletion clears what is left.
                self.store.clear_away()

    def _remember(self, live: LiveTable) -> None:
        size = bytes_of(live.table)
        if live.current:
            size += live.current.size
            self.cache.drop((live.table.id, live.current.heading.number))  # A start can be taken back.
        self.cache.put(live.table.code, live, size)
