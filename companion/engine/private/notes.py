"""A player's private notes, and the view that only their phone gets. Notes are never in the record."""

from collections import Counter
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.cards import Face
from companion.engine.facts import Moved, Rearranged, Recounted, Revealed, Shuffled, Swapped
from companion.engine.game import Game, Step
from companion.engine.handling import card_of, face_of, hand_card_of, seat_in_game
from companion.engine.odds.belief import belief_knowing
from companion.engine.odds.chances import Odds, odds_of
from companion.engine.private.memory import (
    Memory,
    Part,
    fitted,
    including,
    memory_after,
    top_fits,
    without_card,
)
from companion.engine.refusal import Refusal
from companion.engine.state import State


class Note(Struct, frozen=True):
    """A part that is None stays as it was."""

    version: int
    """The game's version when it was written."""
    after: int
    """The version of the game's head when it was written."""
    hand: tuple[Face, ...] | None = None
    """Every card that the owner has marked, which may be fewer than the hand."""
    top: tuple[Face | None, ...] | None = None
    """The top of the deck, topmost first. None is some ordinary card."""
    since: int | None = None
    """The version of the last move to touch these cards, by default `after`. Its undo hides the note."""


class PrivateView(Struct, frozen=True):
    hand: tuple[Face, ...]
    """Cards that are certainly in the hand, those that all know of included."""
    unsure: tuple[Face, ...]
    """Marked cards of which some left unseen."""
    top: tuple[Face | None, ...]
    cthulhu_in: int | None
    """Which draw brings a noted Cthulhu: 1 is the next."""
    dropped: tuple[Part, ...]
    """Notes that the table contradicted, until the owner replaces them."""
    odds: Odds


# For each step and seat: the notes written before it, and the memory that they lead to. With it a view
# costs one move's work at any length of game. An entry goes when its step does.
_REMEMBERED: WeakKeyDictionary[Step, dict[int, tuple[tuple[Note, ...], Memory]]] = WeakKeyDictionary()


def new_note(
    game: Game, seat: int, hand: tuple[Face, ...] | None = None, top: tuple[Face | None, ...] | None = None
) -> Note:
    """A note written now, which outlasts the undoing of moves that have nothing to do with it."""
    step = game.head
    while step.previous and not _touches(step.state, seat if hand is not None else None, top is not None):
        step = step.previous
    return Note(game.version, game.head.version, hand, top, step.version)


def check_note(game: Game, seat: int, note: Note) -> None:
    """Refuses a note that the counts make impossible. Like a move, it may go against what was believed."""
    if game.state.outcome:
        raise Refusal("game_over", "The game is over. Undo takes back its last move.")
    _check_counts(game.state, seat_in_game(game.state, seat), note)


def private_view(game: Game, seat: int, notes: Sequence[Note]) -> PrivateView:
    state, memory = game.state, _memory_at(game.head, seat, tuple(notes))
    top = [face.card if face else None for face in memory.top]
    belief = belief_knowing(
        game.head.belief,
        state,
        [[face.card for face in faces] for faces in memory.hands],
        [card for card in top if card and state.setup.deck.by_id[card].is_hand_card],
    )
    cthulhu, playing = state.setup.deck.cthulhu.id, seat not in state.out
    return PrivateView(
        hand=including(memory.hands[seat], belief.known[seat]) if playing else (),
        unsure=memory.unsure if playing else (),
        top=memory.top,
        cthulhu_in=top.index(cthulhu) + 1 if cthulhu in top else None,
        dropped=memory.dropped,
        odds=odds_of(state, belief, top),
    )


def _touches(state: State, seat: int | None, deck: bool) -> bool:
    """Whether the move that led here changed that seat's hand, or the deck if it is asked for."""
    places = (seat, "deck" if deck else None)
    return any(
        isinstance(fact, Recounted)
        or (isinstance(fact, Moved) and (fact.source in places or fact.target in places))
        or (isinstance(fact, Swapped) and seat in (fact.seat, fact.other))
        or (deck and isinstance(fact, Revealed | Shuffled | Rearranged))
        for fact in state.facts
    )


def _check_counts(state: State, seat: int, note: Note) -> None:
    hand, top = note.hand or (), note.top or ()
    if len(hand) > state.hands[seat]:
        raise Refusal(
            "bad_count", "By the app’s count, your hand holds only {count}.", count=state.hands[seat]
        )
    for face in hand:
        hand_card_of(state, face.card)
    faces = [face for face in (*hand, *top) if face]
    for face in faces:
        face_of(card_of(state, face.card), face.label)
    for card, copies in Counter(face.card for face in faces).items():
        if copies > state.remaining[card]:
            raise Refusal(
                "none_left",
                "By the app’s count, {count} × {card} is more than is left.",
                count=copies,
                card=card_of(state, card),
            )
    if not top_fits(top, state):
        raise Refusal("none_left", "By the app’s count, the deck does not hold all of these cards.")


def _memory_at(head: Step, seat: int, notes: tuple[Note, ...]) -> Memory:
    """Goes back to a step that is remembered or has no note before it, then forward through the moves."""
    path: list[tuple[Step, tuple[Note, ...], list[Note]]] = []
    memory = Memory(seat, ((),) * len(head.state.hands))
    for step in head.back_to_deal():
        # A note whose own step was undone falls back to the last step before that.
        if written_here := [note for note in notes if note.after >= step.version]:
            notes = tuple(note for note in notes if note.after < step.version)
        path.append((step, notes, written_here))
        remembered = _REMEMBERED.get(step, {}).get(seat)
        if remembered and remembered[0] == notes:
            memory = remembered[1]
            break
        if not notes:
            break
    previous = None
    for step, earlier, written_here in reversed(path):
        if previous:
            memory = memory_after(memory, previous, step)
            _REMEMBERED.setdefault(step, {})[seat] = (earlier, memory)
        for note in written_here:
            if (note.after if note.since is None else note.since) <= step.version:
                memory = _noted(memory, note, step)
        previous = step
    return memory


def _noted(memory: Memory, note: Note, step: Step) -> Memory:
    """The newest note wins over whatever it cannot be true together with."""
    owner = memory.owner
    parts: list[Part] = [part for part in ("hand", "top") if getattr(note, part) is not None]
    memory = replace(memory, dropped=tuple(part for part in memory.dropped if part not in parts))
    if note.hand is not None:
        memory = replace(memory.with_hand(owner, ()), unsure=())
    if note.top is not None:
        memory = replace(memory, top=())
    try:
        _check_counts(step.state, owner, note)
    except Refusal:
        return replace(memory, dropped=tuple(sorted({*memory.dropped, *parts})))
    for card, copies in Counter(
        face.card for face in (*(note.hand or ()), *(note.top or ())) if face
    ).items():
        if copies + memory.copies()[card] > step.state.remaining[card]:
            memory = without_card(memory, card)
    memory = memory.with_hand(owner, note.hand or memory.hands[owner])
    return fitted(replace(memory, top=note.top or memory.top), step)
