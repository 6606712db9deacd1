"""What a model of the hidden cards answers, at either level of logging."""

from collections.abc import Sequence
from typing import NamedTuple

# Keeps an uncertain chance from rounding to 0 or 1.
LEAST = 1e-12


class HandChances(NamedTuple):
    in_deck: dict[str, float]
    """For each hand card, a weight in proportion to the copies expected in the deck."""
    known: tuple[tuple[str, ...], ...]
    """For each seat, the cards that it holds for certain."""
    lacks_both: Sequence[float]
    """For each seat, the plain chance that it has no defence."""
    lacks_each: Sequence[tuple[float, float]]
    """For each seat, given what players chose: the chance of no Counterspell, and of no Elder Sign."""
