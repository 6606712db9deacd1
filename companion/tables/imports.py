"""Games that come from a record."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from msgspec.structs import replace

from companion.engine.game import Game
from companion.engine.refusal import Refusal
from companion.formats.record import Replay, record_to_json, replay
from companion.store.games import MoveRow, move_row
from companion.store.model import Entry, Seat, Table
from companion.tables.codes import new_id, new_stamp
from companion.tables.games import add_game, numbered_game
from companion.tables.names import name_key
from companion.tables.news import with_news
from companion.tables.seat_list import between_games, seat_named, without_seat
from companion.tables.service import LiveTable, Tables


class KnownGame(Exception):
    """The table has this game already."""

    def __init__(self, number: int) -> None:
        self.number = number


class WouldUnseat(Exception):
    """These seats have no player in the game."""

    def __init__(self, seats: Sequence[Seat], *, may_unseat: bool, may_keep: bool) -> None:
        self.seats, self.may_unseat, self.may_keep = seats, may_unseat, may_keep


def _whole_replay(record: object) -> tuple[Replay, list[MoveRow]]:
    replayed = replay(record)
    if refusal := replayed.refusal:
        raise Refusal(refusal.code, "Move {number}: {cause}", number=len(replayed.moves) + 1, cause=refusal)
    return replayed, [
        move_row(before, Entry(move, None, None, new_stamp(game.version)), game)
        for move, (before, game) in zip(replayed.moves, pairwise(replayed.games), strict=True)
    ]


def _seats_for(table: Table, players: Sequence[str]) -> tuple[Seat, ...]:
    """Players keep the seats that bear their names, and with them their phones and results."""
    unused, seats = (*table.seats, *table.former_seats), list[Seat]()
    for name in players:
        seats.append(seat_named(unused, name) or Seat(new_id(), name))
        unused = tuple(seat for seat in unused if seat != seats[-1])
    return tuple(seats)


def _add_replayed(
    tables: Tables, live: LiveTable, dealt: Game, rows: list[MoveRow], seats: tuple[Seat, ...]
) -> None:
    live.current = add_game(tables, LiveTable(replace(live.table, seats=seats), live.current), dealt)
    tables.store.add_moves(live.current, rows)


def table_from_record(tables: Tables, creator: str, record: object, *, is_a_token: bool = False) -> LiveTable:
    replayed, rows = tables.aside(_whole_replay, record)
    setup = replayed.games[0].setup
    # The deck as the game left it holds the cards that were named in play.
    with tables.creating(creator, replayed.games[-1].setup.deck, setup.rules) as live:
        seats = _seats_for(live.table, setup.players)
        tables.save(live, replace(live.table, seats=seats, token=creator if is_a_token else None))
        _add_replayed(tables, live, replayed.games[0], rows, seats)
    return live


def _require_new(tables: Tables, live: LiveTable, replayed: Replay, compared: set[str]) -> None:
    """A game is known by its deal and moves. One of the two may go further: an export can be early."""
    setup = replayed.games[0].setup
    deal, players = record_to_json(setup, ()), list(map(name_key, setup.players))
    for heading in reversed(tables.store.headings(live.table) if replayed.moves else ()):
        if heading.stamp not in compared and [name_key(seat.name) for seat in heading.seats] == players:
            compared.add(heading.stamp)
            stored = numbered_game(tables, live, heading.number)
            pairs = zip(stored.entries, replayed.moves, strict=False)
            same_moves = stored.entries and all(entry.move == move for entry, move in pairs)
            if same_moves and record_to_json(stored.game.opening, ()) == deal:
                raise KnownGame(heading.number)


def _reseated(table: Table, seats: tuple[Seat, ...], phone: str | None) -> Table:
    after = table
    for seat in table.seats:
        if seat not in seats:
            after = without_seat(after, seat.id, phone)
    former = tuple(seat for seat in after.former_seats if seat not in seats)
    return with_news(table, replace(after, seats=seats, former_seats=former, first=None), phone)


def import_game(
    tables: Tables,
    code: str,
    phone: str | None,
    record: object,
    *,
    again: bool = False,
    unseat: Collection[str] = (),
    keep_seats: bool = False,
) -> None:
    """Raises `KnownGame` or `WouldUnseat` until the keywords answer it. `unseat` holds seat ids."""
    tables.get(code).require_member(phone)
    replayed, rows = tables.aside(_whole_replay, record)
    is_over = replayed.games[-1].state.outcome is not None
    # Comparing opens earlier games, which is slow. Only one that was added meanwhile is left for later.
    compared = set[str]()
    if not again:
        _require_new(tables, tables.get(code), replayed, compared)
    with tables.changing(code) as live:
        if not again:
            _require_new(tables, live, replayed, compared)
        table = between_games(live)
        seats = _seats_for(table, replayed.games[0].setup.players)
        if not (keep_seats and is_over):
            absent = [seat for seat in table.seats if seat not in seats]
            may_unseat = phone == table.creator or not any(seat.phone for seat in absent)
            if not may_unseat and not is_over:
                raise Refusal(
                    "forbidden", "That game would unseat a phone, so only the table’s creator can open it."
                )
            if not may_unseat or any(seat.id not in unseat for seat in absent):
                raise WouldUnseat(absent, may_unseat=may_unseat, may_keep=is_over)
            tables.save(live, _reseated(table, seats, phone))
        _add_replayed(tables, live, replayed.games[0], rows, seats)
