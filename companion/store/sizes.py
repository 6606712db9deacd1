"""Estimates of what an open table takes in memory. They err on the high side."""

from sys import getsizeof

import msgspec

from companion.engine.game import Game

MOVE_BYTES = 2500
"""A move of a real game, with its position, its odds and its line of the log."""
_BYTES_PER_JSON_BYTE = 6


def bytes_of(value: object) -> int:
    return _BYTES_PER_JSON_BYTE * len(msgspec.json.encode(value))


def bytes_added(before: Game, after: Game, stored_length: int) -> int:
    """Each position has its own copy of the lists that its move changed, and an amendment makes many."""
    size = MOVE_BYTES // 2 + _BYTES_PER_JSON_BYTE * stored_length
    step, steps = after.head, 1 + after.replayed - before.replayed
    if after.tip is before.tip:
        return size
    while steps and step.previous:
        old, new = step.previous.state, step.state
        for name in ("discard", "removed", "remaining", "copies", "interrupts"):
            if (value := getattr(new, name)) is not getattr(old, name):
                size += getsizeof(value)
        if new.setup is not old.setup:
            size += 100 * len(new.setup.deck.cards)
        size += 0 if step is after.head else MOVE_BYTES // 2
        step, steps = step.previous, steps - 1
    return size
