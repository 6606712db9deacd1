"""Games that come from a record."""

from msgspec.structs import replace

from companion.engine.refusal import Refusal
from companion.formats.record import Replay, replay
from companion.store.model import Entry, Seat
from companion.tables.codes import new_id, new_stamp
from companion.tables.games import add_game
from companion.tables.service import LiveTable, Tables


def _whole_replay(record: object) -> Replay:
    replayed = replay(record)
    if refusal := replayed.refusal:
        raise Refusal(refusal.code, "Move {number}: {cause}", number=len(replayed.moves) + 1, cause=refusal)
    return replayed


def _add_replayed(tables: Tables, live: LiveTable, replayed: Replay) -> None:
    """Players keep the seats, and so the phones, that already bear their names."""
    unused, seats = {seat.name: seat for seat in live.table.seats}, []
    for name in replayed.games[0].setup.players:
        seats.append(unused.pop(name, Seat(new_id(), name)))
    tables.save(live, replace(live.table, seats=tuple(seats), first=None, claims=()))
    stored = add_game(tables, live, replayed.games[0])
    for move, game in zip(replayed.moves, replayed.games[1:], strict=True):
        tables.store.add_move(stored, Entry(move, None, None, new_stamp(game.version)), game)


def table_from_record(tables: Tables, creator: str, record: object) -> LiveTable:
    replayed = _whole_replay(record)
    setup = replayed.games[0].setup
    with tables.creating(creator, setup.deck, setup.rules) as live:
        _add_replayed(tables, live, replayed)
    return live


def import_game(tables: Tables, code: str, phone: str | None, record: object) -> None:
    tables.get(code).require_member(phone)
    replayed = _whole_replay(record)
    with tables.changing(code) as live:
        if live.playing:
            raise Refusal("game_running", "A game is running. That can be done once it is over.")
        seat = live.table.seat_of(phone)
        if phone != live.table.creator and not (seat and seat.name in replayed.games[0].setup.players):
            raise Refusal("forbidden", "You would lose your seat: that game has no player with your name.")
        _add_replayed(tables, live, replayed)
