"""Keeping a seat's private notes. They change no stamp, and no other phone learns what they say."""

from collections.abc import Callable

from companion.engine.cards import Face
from companion.engine.effects import latest_cause
from companion.engine.moves import Move
from companion.engine.private.memory import Faces, TopFaces, without_one
from companion.engine.private.notes import Note, PrivateView, check_note, new_note, private_view
from companion.engine.refusal import Refusal
from companion.tables.games import append_moves
from companion.tables.learning import taught, with_effect_seen
from companion.tables.service import LiveTable, Tables

MAX_NOTES = 1000
MAX_NOTED_CARDS = 20


class Notebook:
    """One phone's notes on its seat. Whoever writes in it holds `Tables.changing`."""

    def __init__(self, tables: Tables, live: LiveTable, phone: str | None) -> None:
        self._stored, seat = live.require_game(), live.seat_number(phone)
        if seat is None or phone is None:
            raise Refusal("forbidden", "Notes belong to a seat in the game, and this phone has none.")
        self._tables, self._live, self._phone, self.seat = tables, live, phone, seat

    def view(self) -> PrivateView:
        return private_view(taught(self._live), self.seat, self._notes())

    def mark(self, face: Face) -> None:
        """A card that was perhaps there is now there for sure."""
        mine = self.view()
        self._write(hand=(*mine.marked, face), unsure=without_one(mine.unsure, face))

    def unmark(self, face: Face) -> None:
        mine = self.view()
        self._write(hand=without_one(mine.marked, face), unsure=mine.unsure)

    def rule_out(self, face: Face) -> None:
        mine = self.view()
        self._write(hand=mine.marked, unsure=without_one(mine.unsure, face))

    def clear_hand(self) -> None:
        self._write(hand=())

    def begin_look(self, top_card: Face | None) -> None:
        """What the card just played does is public, so the table may learn that from it."""
        self._write(top=(top_card,))
        cause, table = latest_cause(self._stored.game.head), self._live.table
        wiser = with_effect_seen(table, self._stored, "peek")
        if cause and cause.actor == self.seat and wiser != table:
            self._tables.save(self._live, wiser)

    def change_top(self, change: Callable[[TopFaces], TopFaces]) -> None:
        self._write(top=change(self.view().top))

    def announce_reordering(self) -> None:
        """That the noted cards were reordered is public. Their order is not."""
        if not (top := self.view().top):
            raise Refusal("no_change", "Note the cards first, in their new order.")
        move = Move("rearrange", self.seat, count=len(top))
        if self._stored.game.head.move != move:
            append_moves(self._tables, self._live, self._phone, [move])
            self._write(top=top)

    def _notes(self) -> list[Note]:
        return list(self._stored.notes.get((self.seat, self._phone), ()))

    def _write(self, hand: Faces | None = None, top: TopFaces | None = None, unsure: Faces = ()) -> None:
        game, notes = taught(self._live), self._notes()
        note = new_note(game, self.seat, hand, top, unsure)
        check_note(game, self.seat, note)
        if notes and notes[-1].version == note.version and (notes[-1].hand is None) == (hand is None):
            notes.pop()
        if len(notes) >= MAX_NOTES or len(top or hand or ()) > MAX_NOTED_CARDS:
            raise Refusal("too_many_notes", "There is no room for more notes.")
        self._tables.store.save_notes(self._stored, self.seat, self._phone, [*notes, note])
