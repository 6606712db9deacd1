"""What the "Fix a count" sheet shows."""

from collections import Counter
from typing import Any

from companion.engine.cards import Face, catch_all_among
from companion.engine.state import OpenEvent, State


def _finished_without_a_name(state: State) -> int:
    return state.unnamed_events - sum(
        isinstance(each, OpenEvent) and not each.face for each in state.interrupts
    )


def removed_events(state: State) -> tuple[Face, ...]:
    """Those with no name count as the catch-all, if the box has one."""
    unnamed = catch_all_among(state.setup.deck.events)
    spare = min(_finished_without_a_name(state), state.remaining[unnamed.id]) if unnamed else 0
    return state.removed + ((Face(unnamed.id),) * spare if unnamed else ())


def counts_values(state: State) -> dict[str, Any]:
    removed = removed_events(state)
    unlisted = _finished_without_a_name(state) - (len(removed) - len(state.removed))
    return {
        "state": state,
        "piles": Counter(face.card for face in (*state.discard, *removed)),
        "unlisted_events": unlisted,
        "elsewhere": state.set_aside + len(state.interrupts) + state.unnamed_discards + unlisted,
    }
