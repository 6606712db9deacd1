"""What one player has seen in private, and how it follows the moves."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.cards import Face
from companion.engine.facts import Moved, Rearranged, Recounted, Revealed, Shuffled, Swapped
from companion.engine.game import Step
from companion.engine.odds.belief import hand_cards_recounted
from companion.engine.state import State

Part = Literal["hand", "top"]
Faces = tuple[Face, ...]


class Memory(Struct, frozen=True):
    owner: int
    hands: tuple[Faces, ...]
    """For each seat, the cards that the owner knows to be there."""
    unsure: Faces = ()
    top: tuple[Face | None, ...] = ()
    dropped: tuple[Part, ...] = ()

    def with_hand(self, seat: int, faces: Faces) -> "Memory":
        return replace(self, hands=(*self.hands[:seat], faces, *self.hands[seat + 1 :]))

    def without_hand(self, seat: int) -> "Memory":
        if seat != self.owner or not self.hands[seat]:
            return self.with_hand(seat, ())
        return replace(self.with_hand(seat, ()), unsure=(), dropped=tuple(sorted({*self.dropped, "hand"})))

    def without_top(self) -> "Memory":
        return replace(self, top=(), dropped=tuple(sorted({*self.dropped, "top"}))) if self.top else self

    def copies(self) -> Counter[str]:
        return Counter(face.card for faces in (*self.hands, self.top) for face in faces if face)


def memory_after(memory: Memory, before: Step, after: Step) -> Memory:
    if not (memory.top or memory.unsure or any(memory.hands)):
        return memory
    for fact in after.state.facts:
        match fact:
            case Moved(source="deck", target=int(seat)):
                memory = _drawn(memory, seat, before)
            case Moved():
                memory = _moved(memory, fact, before, after.move.label if after.move else None)
            case Revealed(card=card) if memory.top:
                as_noted = memory.top[0] and memory.top[0].card == card
                memory = replace(memory, top=memory.top[1:]) if as_noted else memory.without_top()
            case Shuffled() | Rearranged():
                memory = replace(memory, top=())
            case Swapped(seat=seat, other=other):
                memory = memory.with_hand(seat, memory.hands[other]).with_hand(other, memory.hands[seat])
                memory = replace(memory, unsure=()) if memory.owner in (seat, other) else memory
            case Recounted():
                memory = _recounted(memory, before.state, after.state)
    return fitted(memory, after)


def fitted(memory: Memory, step: Step) -> Memory:
    """Without whatever the counts contradict."""
    state, sizes = step.state, step.belief.sizes
    for seat, faces in enumerate(memory.hands):
        if len(faces) > sizes[seat]:
            memory = memory.without_hand(seat)
    if memory.top and not top_fits(memory.top, state):
        memory = memory.without_top()
    for card, copies in memory.copies().items():
        if copies > state.remaining[card]:
            memory = without_card(memory, card)
    if memory.unsure and len(memory.hands[memory.owner]) == sizes[memory.owner]:
        memory = replace(memory, unsure=())
    return memory


def top_fits(top: tuple[Face | None, ...], state: State) -> bool:
    """Whether the deck holds that many Cthulhus and hand cards."""
    kinds = [state.setup.deck.by_id[face.card].kind if face else "action" for face in top]
    cthulhus, events = kinds.count("cthulhu"), kinds.count("event")
    return cthulhus <= state.cthulhus_in_deck and len(top) - cthulhus - events <= state.hand_cards_in_deck


def without_card(memory: Memory, card: str) -> Memory:
    """Too many copies are noted, and nobody can tell which note is wrong."""
    for seat, faces in enumerate(memory.hands):
        if any(face.card == card for face in faces):
            memory = memory.without_hand(seat)
    return memory.without_top() if any(face and face.card == card for face in memory.top) else memory


def including(faces: Faces, cards: tuple[str, ...]) -> Faces:
    """The faces, and each of these cards that is not among them."""
    missing = Counter(cards) - Counter(face.card for face in faces)
    return (*faces, *map(Face, missing.elements()))


def _drawn(memory: Memory, seat: int, before: Step) -> Memory:
    if not memory.top:
        return memory
    face = memory.top[0]
    if face and not before.state.setup.deck.by_id[face.card].is_hand_card:
        return memory.without_top()
    memory = replace(memory, top=memory.top[1:])
    return _joined(memory, seat, face, before) if face else memory


def _joined(memory: Memory, seat: int, face: Face, before: Step) -> Memory:
    # Copies that all know of are listed first, so that the new one counts as one more.
    public = tuple(card for card in before.belief.known[seat] if card == face.card)
    return memory.with_hand(seat, (*including(memory.hands[seat], public), face))


def _moved(memory: Memory, fact: Moved, before: Step, label: str | None) -> Memory:
    source, face = fact.source, Face(fact.card, label) if fact.card else None
    if isinstance(source, int) and face:
        memory = _left_seen(memory, source, face, before.state)
    elif isinstance(source, int):
        if memory.hands[source] and before.state.hands[source] == 1:
            face, memory = memory.hands[source][0], memory.with_hand(source, ())
        memory = _one_left(memory, source, memory.hands[source])
    if fact.target == "deck":
        return replace(memory, top=())
    if isinstance(fact.target, int) and face and (memory.hands[fact.target] or not fact.card):
        return _joined(memory, fact.target, face, before)
    return memory


def _left_seen(memory: Memory, seat: int, face: Face, before: State) -> Memory:
    alike = tuple(each for each in memory.hands[seat] if each.card == face.card)
    if face in alike:
        return memory.with_hand(seat, _without(memory.hands[seat], face))
    # A catch-all card can be marked with its label and logged without, or the other way round.
    if possible := tuple(dict.fromkeys(each for each in alike if None in (each.label, face.label))):
        if len(possible) == 1:
            return memory.with_hand(seat, _without(memory.hands[seat], possible[0]))
        return _one_left(memory, seat, possible)
    if seat == memory.owner:
        unsure = [each for each in memory.unsure if each.card == face.card]
        if unsure:
            memory = replace(memory, unsure=_without(memory.unsure, face if face in unsure else unsure[0]))
    if memory.copies()[face.card] >= before.remaining[face.card]:
        return without_card(memory, face.card)
    return memory


def _one_left(memory: Memory, seat: int, suspects: Faces) -> Memory:
    """Any of these may be gone. A second copy of the same card is still there."""
    faces, suspects = memory.hands[seat], tuple(dict.fromkeys(suspects))
    for face in suspects:
        faces = _without(faces, face)
    memory = memory.with_hand(seat, faces)
    return replace(memory, unsure=memory.unsure + suspects) if seat == memory.owner else memory


def _recounted(memory: Memory, before: State, after: State) -> Memory:
    """The log missed something. The owner's own marks stand if nothing suggests that they were involved."""
    if (before.deck, before.removed, before.copies) != (after.deck, after.removed, after.copies):
        memory = memory.without_top()
    if not hand_cards_recounted(before, after):
        return memory
    owner, own = memory.owner, memory.hands[memory.owner]
    memory = replace(memory, hands=((),) * len(memory.hands))
    if after.hands[owner] != before.hands[owner] or any(
        after.remaining[face.card] < before.remaining[face.card] for face in own
    ):
        return replace(memory, unsure=memory.unsure + own)
    return memory.with_hand(owner, own)


def _without(faces: Faces, face: Face) -> Faces:
    index = faces.index(face)
    return faces[:index] + faces[index + 1 :]
