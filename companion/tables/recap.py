"""What a game and a table add up to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from companion.engine.facts import AllFendedOff, Moved, Passed, Revealed
from companion.engine.game import Game
from companion.store.model import GameHeading


class Draw(NamedTuple):
    seat: int
    risk: float
    woke_cthulhu: bool
    was_escape: bool
    """An ordinary card, from a place in the deck that nobody had arranged."""


@dataclass
class Recap:
    draws: list[Draw] = field(default_factory=list)
    passes: Counter[tuple[int, int]] = field(default_factory=Counter)

    @property
    def luckiest(self) -> Draw | None:
        """The draw that escaped the greatest risk."""
        escapes = (draw for draw in self.draws if draw.was_escape and draw.risk)
        return max(escapes, key=lambda draw: draw.risk, default=None)


def recap_of(game: Game) -> Recap:
    recap = Recap()
    for before, step in pairwise(game.steps()):
        size, cthulhus = before.state.deck, before.state.cthulhus_in_deck
        for fact in step.state.facts:
            if isinstance(fact, Revealed):
                woke = fact.card == game.setup.deck.cthulhu.id
                recap.draws.append(Draw(fact.seat, cthulhus / size, woke, False))
            elif isinstance(fact, Moved) and fact.source == "deck" and isinstance(fact.target, int):
                by_chance = before.state.deck - size >= before.state.stacked
                recap.draws.append(Draw(fact.target, cthulhus / size, False, by_chance))
                size -= 1
            elif isinstance(fact, Passed) and AllFendedOff() not in step.state.facts:
                recap.passes[fact.seat, fact.to] += 1
    return recap


@dataclass
class Standing:
    name: str
    played: int = 0
    survived: int = 0
    won: int = 0

    @property
    def lost(self) -> int:
        return self.played - self.survived


def standings(headings: Iterable[GameHeading]) -> list[Standing]:
    """By name, so that someone who skips a few games keeps their score. Abandoned games do not count."""
    by_name: dict[str, Standing] = {}
    for heading in headings:
        if (outcome := heading.outcome) is None or outcome.reason == "abandoned":
            continue
        for place, seat in enumerate(heading.seats):
            standing = by_name.setdefault(seat.name.casefold(), Standing(seat.name))
            standing.played += 1
            standing.won += place == outcome.winner
            standing.survived += place not in heading.beaten
    return sorted(by_name.values(), key=lambda each: (-each.won, each.lost, -each.played))
