"""What a move did, in the order in which it happened.

Odds, private notes and wording read these, so none of them repeats a rule.
"""

from msgspec import Struct

from companion.engine.moves import Place


class _Fact(Struct, frozen=True, tag=True, array_like=True):
    """Stored by class name and field order: add classes and trailing fields, and rename none."""


class Moved(_Fact, frozen=True):
    """One hand card changed place. From the deck, it was the top card. `card` is None if unseen."""

    source: Place
    target: Place
    card: str | None


class Revealed(_Fact, frozen=True):
    """The top card of the deck was Cthulhu or an Event."""

    seat: int
    card: str


class Passed(_Fact, frozen=True):
    seat: int
    to: int


class AllFendedOff(_Fact, frozen=True):
    """Everyone still in has played an Elder Sign against one Cthulhu."""


class Shuffled(_Fact, frozen=True):
    """The deck was shuffled, with or without a returning Cthulhu."""


class Rearranged(_Fact, frozen=True):
    seat: int
    count: int


class Swapped(_Fact, frozen=True):
    seat: int
    other: int


class Defenceless(_Fact, frozen=True):
    """The seat lost to Cthulhu, and so said that it held no defence."""

    seat: int


class WentOut(_Fact, frozen=True):
    """The seat's hand left the game face down."""

    seat: int
    cards: int


class Recounted(_Fact, frozen=True):
    """Counts were set by hand. Compare the states before and after."""


Fact = (
    Moved
    | Revealed
    | Passed
    | AllFendedOff
    | Shuffled
    | Rearranged
    | Swapped
    | Defenceless
    | WentOut
    | Recounted
)
