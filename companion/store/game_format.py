"""The stored form of a game, written out. The names in quotation marks are in people's databases.

A position is stored whole at the deal, and then each move with what it changed, so a game opens the
same after a rule is corrected. Set-ups and moves are stored as the public record writes them.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import fields, replace

from companion.engine import facts
from companion.engine.cards import Card
from companion.engine.game import Line
from companion.engine.moves import Move
from companion.engine.private.notes import Note
from companion.engine.setup import Setup
from companion.engine.state import Awakening, OpenEvent, Outcome, Round, State

# Each table leads from a stored name to the engine's. To rename something, change only the right side.
STATE = {
    "copies": "copies",
    "remaining": "remaining",
    "deck": "deck",
    "hands": "hands",
    "active": "active",
    "direction": "direction",
    "discard": "discard",
    "removed": "removed",
    "out": "out",
    "set_aside": "set_aside",
    "interrupts": "interrupts",
    "turn_ending": "turn_ending",
    "stacked": "stacked",
    "outcome": "outcome",
    "logging": "logging",
    "turn": "turn",
    "next": "chosen_next",
    "rounds": "rounds",
    "over_limit": "over_limit",
    "unnamed_discards": "unnamed_discards",
    "unnamed_events": "unnamed_events",
    "pile_counted": "pile_counted_in",
    "facts": "facts",
}
OBJECTS: dict[type, dict[str, str]] = {
    Awakening: {"drawer": "drawer", "facing": "facing", "passed": "passed"},
    OpenEvent: {"drawer": "drawer", "face": "face"},
    Outcome: {"reason": "reason", "loser": "loser", "winner": "winner"},
    Round: {"does": "does", "waiting": "waiting", "depth": "depth"},
    Note: {
        "version": "version",
        "after": "after",
        "hand": "hand",
        "top": "top",
        "since": "since",
        "unsure": "unsure",
    },
}
INTERRUPTS = {"Awakening": Awakening, "OpenEvent": OpenEvent}
# A fact is a list: its name, then these attributes. A new one goes at the end, with a default.
FACTS: dict[str, tuple[type, tuple[str, ...]]] = {
    "Moved": (facts.Moved, ("source", "target", "card", "bottom")),
    "Exchanged": (facts.Exchanged, ("pairs",)),
    "Named": (facts.Named, ("card", "source", "copies")),
    "Revealed": (facts.Revealed, ("seat", "card", "bottom")),
    "Passed": (facts.Passed, ("seat", "to")),
    "AllFendedOff": (facts.AllFendedOff, ()),
    "Shuffled": (facts.Shuffled, ()),
    "Rearranged": (facts.Rearranged, ("seat", "count")),
    "Swapped": (facts.Swapped, ("seat", "other")),
    "Defenceless": (facts.Defenceless, ("seat",)),
    "WentOut": (facts.WentOut, ("seat", "cards")),
    "Recounted": (facts.Recounted, ()),
}

_PILES = ("discard", "removed")
_COUNTS = ("copies", "remaining")
_TYPES = {field.name: field.type for field in fields(State)}
_FACT_NAMES = {kind: name for name, (kind, _) in FACTS.items()}
_INTERRUPT_NAMES: dict[type, str] = {kind: name for name, kind in INTERRUPTS.items()}


def _object_out(value: object) -> dict[str, Any]:
    return {stored: getattr(value, attribute) for stored, attribute in OBJECTS[type(value)].items()}


def _object_in(kind: type, value: dict[str, Any]) -> Any:
    known = OBJECTS[kind].items()
    return msgspec.convert({attribute: value[stored] for stored, attribute in known if stored in value}, kind)


def _fact_out(fact: facts.Fact) -> list[Any]:
    name = _FACT_NAMES[type(fact)]
    return [name, *(getattr(fact, attribute) for attribute in FACTS[name][1])]


def _fact_in(name: str, *values: object) -> Any:
    kind, attributes = FACTS[name]
    return msgspec.convert(dict(zip(attributes, values, strict=False)), kind)


def _field_out(name: str, value: Any) -> Any:
    match name:
        case "facts":
            return [_fact_out(fact) for fact in value]
        case "interrupts":
            return [{"type": _INTERRUPT_NAMES[type(each)], **_object_out(each)} for each in value]
        case "rounds":
            return [_object_out(each) for each in value]
        case "outcome" if value:
            return _object_out(value)
    return value


def _field_in(name: str, value: Any) -> Any:
    match name:
        case "facts":
            return tuple([_fact_in(*fact) for fact in value])
        case "interrupts":
            return tuple([_object_in(INTERRUPTS[each["type"]], each) for each in value])
        case "rounds":
            return tuple([_object_in(Round, each) for each in value])
        case "outcome" if value:
            return _object_in(Outcome, value)
    return msgspec.convert(value, _TYPES[STATE[name]])


def opening_out(state: State) -> dict[str, Any]:
    return {"setup": state.setup} | {name: _field_out(name, getattr(state, at)) for name, at in STATE.items()}


def opening_in(stored: dict[str, Any]) -> State:
    values = {at: _field_in(name, stored[name]) for name, at in STATE.items() if name in stored}
    return State(msgspec.convert(stored["setup"], Setup), **values)


def change_out(before: State, after: State) -> dict[str, Any]:
    """The changed fields. A pile is the length kept and the cards added; counts are those that differ."""
    change: dict[str, Any] = {}
    for name, attribute in STATE.items():
        old, new = getattr(before, attribute), getattr(after, attribute)
        if old is new or old == new:
            continue
        if name in _PILES:
            kept = len(old) if new[: len(old)] == old else _shared_length(old, new)
            new = (kept, new[kept:])
        elif name in _COUNTS:
            new = {card: count for card, count in new.items() if old.get(card) != count}
        change[name] = _field_out(name, new)
    if after.setup is not before.setup:
        change["cards"] = [
            card for card in after.setup.deck.cards if before.setup.deck.by_id.get(card.id) != card
        ]
    return change


def _shared_length(old: tuple[object, ...], new: tuple[object, ...]) -> int:
    return next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new))


def change_in(before: State, change: dict[str, Any]) -> State:
    values: dict[str, Any] = {}
    for name, value in change.items():
        if name == "cards":
            deck = before.setup.deck
            for card in msgspec.convert(value, list[Card]):
                deck = deck.with_card(card)
            values["setup"] = replace(before.setup, deck=deck)
        elif name in _PILES:
            kept, added = value
            values[STATE[name]] = getattr(before, STATE[name])[:kept] + _field_in(name, added)
        elif name in _COUNTS:
            values[STATE[name]] = getattr(before, STATE[name]) | value
        else:
            values[STATE[name]] = _field_in(name, value)
    return replace(before, **values)


def lines_out(before: State, lines: Sequence[Line]) -> dict[str, Any]:
    """What an amendment changed: each line from the changed one on."""
    pairs = zip((before, *(line.state for line in lines)), lines, strict=False)
    return {"lines": [(line.move, line.version, change_out(state, line.state)) for state, line in pairs]}


def lines_in(state: State, stored: dict[str, Any]) -> list[Line]:
    lines = []
    for move, version, change in msgspec.convert(stored["lines"], list[tuple[Move, int, dict[str, Any]]]):
        state = change_in(state, change)
        lines.append(Line(move, state, version))
    return lines


def notes_out(notes: Sequence[Note]) -> list[dict[str, Any]]:
    return [_object_out(note) for note in notes]


def notes_in(stored: list[dict[str, Any]]) -> list[Note]:
    return [_object_in(Note, note) for note in stored]
