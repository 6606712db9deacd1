"""The "Fix a count" form. A changed number is a difference, since the game may have moved on meanwhile."""

from collections import Counter
from collections.abc import Mapping

from companion.engine.cards import MAX_COPIES, Card, Face
from companion.engine.moves import Move
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.views.language import _, card_name
from companion.views.sheets.counts import removed_events
from companion.web.pages import typed_number


def correction(form: Mapping[str, str], state: State) -> Move:
    """Only what was changed goes into the move."""
    deck = state.setup.deck
    hands = tuple(_count(form, f"hand:{s}", state.name(s), held) for s, held in enumerate(state.hands))
    copies = {
        card.id: count
        for card in deck.cards
        if (count := _count(form, f"copies:{card.id}", card_name(card), state.copies[card.id]))
        != state.copies[card.id]
    }
    size = _count(form, "deck", _("Deck"), state.deck)
    move = Move(
        "repair" if copies or state.interrupts or state.rounds else "correct",
        deck=None if size == state.deck else size,
        hands=None if hands == state.hands else hands,
        active=typed_number(form["active"], "active") if form.get("active") else None,
        discard=_recounted(form, "discard", state.discard, deck.hand_cards),
        removed=_recounted(form, "removed", removed_events(state), deck.events),
        copies=copies or None,
    )
    if move == Move(move.type):
        raise Refusal("no_change", "Nothing was changed, so there is nothing to save.")
    return move


def _count(form: Mapping[str, str], field: str, what: str, now: int) -> int:
    shown = typed_number(form.get(f"shown:{field}"), what, default=now)
    return max(0, now + typed_number(form.get(field), what, default=shown) - shown)


def _recounted(
    form: Mapping[str, str], name: str, pile: tuple[Face, ...], cards: tuple[Card, ...]
) -> tuple[str, ...] | None:
    """The pile with the typed counts: surplus copies go from the top, and missing ones are laid on it."""
    held = Counter(face.card for face in pile)
    counts = {card.id: _count(form, f"{name}:{card.id}", card_name(card), held[card.id]) for card in cards}
    # Anything above the most copies that a card can have is refused by the engine all the same.
    wanted = Counter({card_id: min(count, MAX_COPIES + 1) for card_id, count in counts.items()})
    if wanted == held:
        return None
    kept = []
    for face in pile:
        if wanted[face.card] > 0:
            wanted[face.card] -= 1
            kept.append(face.card)
    return (*kept, *wanted.elements())
