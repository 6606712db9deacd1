"""Keeping a seat's private notes. They change no stamp, so no other phone can tell that they exist."""

from collections.abc import Callable

from companion.engine.cards import Face
from companion.engine.moves import Move
from companion.engine.private.notes import Note, PrivateView, check_note, new_note, private_view
from companion.engine.refusal import Refusal
from companion.tables.games import append_moves
from companion.tables.service import LiveTable, Tables

MAX_NOTES = 1000
MAX_NOTED_TOP = 20

Hand = tuple[Face, ...]
Top = tuple[Face | None, ...]


def _owner(live: LiveTable, phone: str | None) -> tuple[int, str]:
    seat = live.seat_number(phone)
    if seat is None or phone is None:
        raise Refusal("forbidden", "Notes belong to a seat in the game, and this phone has none.")
    return seat, phone


def own_view(live: LiveTable, phone: str | None) -> PrivateView:
    stored, owner = live.require_game(), _owner(live, phone)
    return private_view(stored.game, owner[0], stored.notes.get(owner, ()))


def _write(tables: Tables, live: LiveTable, phone: str | None, hand: Hand | None, top: Top | None) -> None:
    stored, (seat, phone) = live.require_game(), _owner(live, phone)
    note, notes = new_note(stored.game, seat, hand, top), list[Note](stored.notes.get((seat, phone), ()))
    check_note(stored.game, seat, note)
    if notes and notes[-1].version == note.version and (notes[-1].hand is None) == (hand is None):
        notes.pop()
    if len(notes) >= MAX_NOTES or len(top or ()) > MAX_NOTED_TOP:
        raise Refusal("too_many_notes", "There is no room for more notes.")
    tables.store.save_notes(stored, seat, phone, [*notes, note])


def note_hand(tables: Tables, code: str, phone: str | None, edit: Callable[[Hand], Hand]) -> None:
    with tables.changing(code) as live:
        _write(tables, live, phone, edit(own_view(live, phone).hand), None)


def note_top(tables: Tables, code: str, phone: str | None, edit: Callable[[Top], Top]) -> None:
    with tables.changing(code) as live:
        _write(tables, live, phone, None, edit(own_view(live, phone).top))


def note_reordering(tables: Tables, code: str, phone: str | None) -> None:
    """That the noted cards were reordered is public. Their order is not."""
    with tables.changing(code) as live:
        if not (top := own_view(live, phone).top):
            raise Refusal("no_change", "Note the cards first, in their new order.")
        move = Move("rearrange", _owner(live, phone)[0], count=len(top))
        if live.require_game().game.head.move != move:
            append_moves(tables, live, phone, [move])
            _write(tables, live, phone, None, top)
