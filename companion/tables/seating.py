"""Who sits where, and which phone speaks for them."""

import secrets
from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine.refusal import Refusal, malformed
from companion.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from companion.formats.json_text import as_text
from companion.formats.record import MAX_PLAYER_NAME
from companion.store.model import Claim, Seat, Table
from companion.tables.codes import new_code, new_id
from companion.tables.service import LiveTable, Tables

FORMER_CODES_KEPT = 10


def _checked_name(typed: str) -> str:
    if not typed.strip():
        raise malformed("Type a name first.")
    return as_text(" ".join(typed.split()), "name", MAX_PLAYER_NAME)


def _seat_named(table: Table, name: str) -> Seat | None:
    return next((seat for seat in table.seats if seat.name.casefold() == name.casefold()), None)


def find_seat(table: Table, seat_id: str) -> Seat:
    for seat in table.seats:
        if seat.id == seat_id:
            return seat
    raise Refusal("bad_seat", "That seat is no longer at the table.")


def asked_for(table: Table, claim: Claim) -> str:
    """For the host's command line."""
    return f"the seat of {find_seat(table, claim.seat).name}"


def _with_seat(table: Table, changed: Seat) -> Table:
    return replace(table, seats=tuple(changed if seat.id == changed.id else seat for seat in table.seats))


def _between_games(live: LiveTable) -> Table:
    if live.playing:
        raise Refusal("game_running", "A game is running. That can be done once it is over.")
    return live.table


def with_new_seat(live: LiveTable, typed_name: str) -> Table:
    table, name = _between_games(live), _checked_name(typed_name)
    if _seat_named(table, name):
        raise Refusal("name_taken", "{name} already has a seat here. Choose another name.", name=name)
    if len(table.seats) >= MAX_PLAYERS:
        raise Refusal("table_full", "All six seats are taken. You can still watch.")
    return replace(table, seats=(*table.seats, Seat(new_id(), name)))


def with_enough_seats(live: LiveTable, spare_names: Iterator[str]) -> Table:
    free = (name for name in spare_names if not _seat_named(live.table, name))
    added = (Seat(new_id(), next(free)) for _ in range(len(live.table.seats), MIN_PLAYERS))
    return replace(live.table, seats=(*live.table.seats, *added))


def without_seat(live: LiveTable, seat_id: str) -> Table:
    table = _between_games(live)
    return replace(
        table,
        seats=tuple(seat for seat in table.seats if seat.id != seat_id),
        claims=tuple(claim for claim in table.claims if claim.seat != seat_id),
        first=None if table.first == seat_id else table.first,
    )


def with_seat_moved_up(live: LiveTable, seat_id: str) -> Table:
    """The top seat goes to the bottom, since the table is round."""
    table = _between_games(live)
    seats = list(table.seats)
    place = seats.index(find_seat(table, seat_id))
    seats.insert(place - 1 if place else len(seats), seats.pop(place))
    return replace(table, seats=tuple(seats))


def without_phone(table: Table, seat_id: str) -> Table:
    return _with_seat(table, replace(find_seat(table, seat_id), phone=None))


def with_new_code(table: Table) -> Table:
    former = (*table.former_codes, table.code)[-FORMER_CODES_KEPT:]
    return replace(table, code=new_code(), former_codes=former, claims=())


def _with_phone_at(table: Table, seat: Seat, phone: str) -> Table:
    if earlier := table.seat_of(phone):
        table = without_phone(table, earlier.id)
    claims = tuple(claim for claim in table.claims if claim.phone != phone)
    return replace(_with_seat(table, replace(seat, phone=phone)), claims=claims)


def _with_claim(table: Table, seat: Seat, phone: str) -> Table:
    """Each seat and each phone has one claim at most: the latest."""
    if any((claim.seat, claim.phone) == (seat.id, phone) for claim in table.claims):
        return table
    others = tuple(claim for claim in table.claims if claim.phone != phone and claim.seat != seat.id)
    number = secrets.choice([n for n in range(100, 1000) if all(n != claim.number for claim in table.claims)])
    return replace(table, claims=(*others, Claim(number, seat.id, phone)))


def sit(tables: Tables, code: str, phone: str, *, seat_id: str = "", name: str = "") -> None:
    """Takes a listed seat, or a new one by name. A seat that is taken or closed is asked for instead."""
    with tables.changing(code) as live:
        table = live.table
        closed = table.seats_closed and phone not in table.members
        seat = find_seat(table, seat_id) if seat_id else _seat_named(table, _checked_name(name))
        if seat is None or (not seat_id and seat.phone not in (None, phone)):
            if closed:
                raise Refusal("forbidden", "This table has closed its seats. Ask a player to open them.")
            table = with_new_seat(live, name)
            seat = table.seats[-1]
        free = seat.phone in (None, phone) and not closed
        tables.save(live, (_with_phone_at if free else _with_claim)(table, seat, phone))


def answer_claim(tables: Tables, code: str, number: int, *, approved: bool, phone: str | None) -> None:
    """`phone` is the one that answers, or None for the host's command line."""
    with tables.changing(code) as live:
        if phone is not None:
            live.require_member(phone)
        claim = next((claim for claim in live.table.claims if claim.number == number), None)
        if claim is None:
            raise Refusal("no_claim", "That request has already been answered.")
        table = replace(live.table, claims=tuple(other for other in live.table.claims if other != claim))
        if approved:
            seat, place = find_seat(table, claim.seat), live.seat_number(phone)
            if phone and seat.phone == phone and live.current and place is not None:
                # Notes follow only when the browser that wrote them says so.
                notes = live.current.notes.get((place, phone), [])
                tables.store.save_notes(live.current, place, claim.phone, notes)
            table = _with_phone_at(table, seat, claim.phone)
        tables.save(live, table)
