"""Adding games, and logging their moves."""

import secrets
import time
from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.game import Game, new_game, play
from companion.engine.moves import Move
from companion.engine.refusal import Refusal
from companion.engine.setup import Setup, deal
from companion.store.model import Entry, GameHeading
from companion.store.queries import StoredGame
from companion.tables.codes import new_stamp
from companion.tables.service import LiveTable, Tables

MAX_KEY = 200


def add_game(tables: Tables, live: LiveTable, game: Game) -> StoredGame:
    number = live.current.heading.number + 1 if live.current else 1
    seats = tuple(replace(seat, phone=None) for seat in live.table.seats)
    heading = GameHeading(live.table.id, number, new_stamp(), time.time(), seats)
    live.current = tables.store.add_game(heading, game)
    return live.current


def start_game(tables: Tables, code: str, phone: str | None) -> None:
    """Does nothing while a game is running, so two people who tap at once start one game."""
    with tables.changing(code) as live:
        live.require_member(phone)
        if live.playing:
            return
        table = live.table
        deal(table.deck, table.rules, len(table.seats))
        ids = [seat.id for seat in table.seats]
        first = ids.index(table.first or secrets.choice(ids))
        players = tuple(seat.name for seat in table.seats)
        add_game(tables, live, new_game(Setup(table.deck, table.rules, players, first)))


def take_back_start(tables: Tables, code: str, phone: str | None, seen: str) -> None:
    """Only before the first move, so no history is lost. The table is then as it was before the start."""
    with tables.changing(code) as live:
        live.require_member(phone)
        if (stored := live.require_game()).entries or stored.stamp != seen:
            raise Refusal("stale", "The game has moved on in the meantime, so nothing was logged.")
        tables.store.delete_game(stored)
        live.current = tables.store.game(live.table)


def log_moves(
    tables: Tables, code: str, phone: str | None, moves: Sequence[Move], *, key: str, seen: int | str
) -> StoredGame:
    """All of the moves or none. `seen` is the version or the stamp that the sender was looking at."""
    with tables.changing(code) as live:
        live.require_member(phone)
        stored = live.require_game()
        if key in stored.keys:
            return stored
        if seen in (stored.game.version, stored.stamp):
            append_moves(tables, live, phone, moves, key)
        elif not tables.store.ended_previous_game(stored, key):  # Its retry can arrive after the rematch.
            raise Refusal("stale", "The game has moved on in the meantime, so nothing was logged.")
    return stored


def append_moves(
    tables: Tables, live: LiveTable, phone: str | None, moves: Sequence[Move], key: str | None = None
) -> None:
    """Within `changing`."""
    stored, seat = live.require_game(), live.table.seat_of(phone)
    for move in moves:
        game = play(stored.game, move)
        entry = Entry(move, key, seat.name if seat else None, new_stamp(game.version))
        tables.store.add_move(stored, entry, game)


def numbered_game(tables: Tables, live: LiveTable, number: int) -> StoredGame:
    latest = live.require_game()
    if number == latest.heading.number:
        return latest
    if not 0 < number < latest.heading.number or not (stored := tables.store.game(live.table, number)):
        raise Refusal("no_game", "This table has no game {number}.", number=number)
    return stored
