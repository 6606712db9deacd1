"""What players log. Each type has one function in this folder, with its fields and its rule."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct, field

from companion.engine.cards import Card, Deck
from companion.engine.facts import Place
from companion.engine.state import State

MoveType = Literal[
    "end_turn", "skip", "next_turn", "reverse", "catch_up", "leave", "abandon", "result", "draws_only",
    "draw", "shuffle", "rearrange", "resize",
    "play", "discard", "discard_unnamed", "transfer", "swap", "pass_cards",
    "counter", "pass", "lose", "resolve", "identify",
    "everyone", "finish_round", "define", "correct", "repair", "count_pile", "box", "look",
    "undo", "redo", "rewind", "forward", "amend",
]  # fmt: skip

HISTORY_MOVES = ("undo", "redo", "rewind", "forward")
# These stand beside the chain of steps: see game.py.
SIDE_MOVES = ("box", "look")


class Move(Struct, frozen=True, omit_defaults=True):
    """Its fields are those of the record: see docs/record.md."""

    type: MoveType
    seat: int | None = None
    card: str | None = None
    label: str | None = None
    source: Place | None = field(default=None, name="from")
    to: Place | None = None
    count: int | None = None
    deck: int | None = None
    hands: tuple[int, ...] | None = None
    active: int | None = None
    discard: tuple[str, ...] | None = None
    removed: tuple[str, ...] | None = None
    copies: dict[str, int] | None = None
    bottom: bool = False
    event: bool = False
    earlier: bool = False
    step: int | None = None
    does: Literal["draw", "discard"] | None = None
    entry: Card | None = None
    line: int | None = None
    moves: "tuple[Move, ...] | None" = None
    span: int | None = None
    seats: tuple[int, ...] | None = None
    events: int | None = None
    guess: bool = False
    box: Deck | None = None
    merged: dict[str, str] | None = None
    at: int | None = None
    in_round: bool = False


class MoveFields(NamedTuple):
    needed: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


Rule = Callable[[State, Move], State]

RULES: dict[MoveType, Rule] = {}
# These five act on a game's history, and so have their rules in game.py.
FIELDS: dict[MoveType, MoveFields] = {
    "undo": MoveFields(),
    "redo": MoveFields(),
    "rewind": MoveFields(("count",)),
    "forward": MoveFields(("count",)),
    "amend": MoveFields(("line", "moves"), ("count", "span")),
}


def rule(move_type: MoveType, *needed: str, optional: tuple[str, ...] = ()) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES[move_type], FIELDS[move_type] = function, MoveFields(needed, optional)
        return function

    return register
