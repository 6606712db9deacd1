"""What players log. docs/record.md says which fields each type takes."""

from typing import Literal

from msgspec import Struct, field

MoveType = Literal[
    "end_turn", "skip", "draw", "play", "discard", "counter", "pass", "lose", "resolve",
    "transfer", "swap", "reverse", "shuffle", "rearrange", "leave", "abandon",
    "correct", "repair", "catch_up", "undo", "redo", "rewind", "forward",
]  # fmt: skip

HISTORY_MOVES = ("undo", "redo", "rewind", "forward")

Place = int | Literal["deck", "discard"]


class Move(Struct, frozen=True, omit_defaults=True):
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
