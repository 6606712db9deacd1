"""Each move is stored with what it changed, so a game opens the same after a rule is corrected."""

from typing import Any

import msgspec
from msgspec.structs import fields, replace

from companion.engine.state import State

_TYPES = {field.name: field.type for field in fields(State)}
_PILES = ("discard", "removed")
_COUNTS = ("copies", "remaining")


def result_of(before: State, after: State) -> str:
    """The changed fields. A pile is the length kept and the cards added; counts are those that differ."""
    changes: dict[str, Any] = {}
    for name in _TYPES:
        old, new = getattr(before, name), getattr(after, name)
        if old is new or old == new:
            continue
        if name in _PILES:
            kept = len(old) if new[: len(old)] == old else _shared_length(old, new)
            new = (kept, new[kept:])
        elif name in _COUNTS:
            new = {card: count for card, count in new.items() if old[card] != count}
        changes[name] = new
    return msgspec.json.encode(changes).decode()


def _shared_length(old: tuple[object, ...], new: tuple[object, ...]) -> int:
    return next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new))


def state_after(before: State, result: str) -> State:
    changes = {}
    for name, value in msgspec.json.decode(result, type=dict[str, Any]).items():
        if name in _PILES:
            kept, added = value
            changes[name] = getattr(before, name)[:kept] + msgspec.convert(added, _TYPES[name])
        elif name in _COUNTS:
            changes[name] = getattr(before, name) | value
        else:
            changes[name] = msgspec.convert(value, _TYPES[name])
    return replace(before, **changes)
