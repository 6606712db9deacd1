"""The story of one game. It rests on draws and answers to Cthulhu, which both logging levels hold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from companion.engine.facts import AllFendedOff, Defenceless, Moved, Passed, Revealed, WentOut
from companion.engine.game import Game, Step
from companion.engine.state import Awakening, State

MOST_AWARDS = 4
MOST_WHO_SHARE_AN_AWARD = 2
LEAST_LUCKY_RISK = 0.1


class Draw(NamedTuple):
    seat: int
    kind: Literal["safe", "event", "cthulhu"]
    risk: float
    by_chance: bool
    """It came from a place in the deck that nobody had arranged."""


@dataclass
class Waking:
    """One Cthulhu, from its draw to its end."""

    draw: int
    """Its place among the draws, from 0."""
    drawer: int
    faced: list[int]
    """Everyone who had to answer it, in order."""
    end: Literal["open", "countered", "fended_off", "lost", "dropped"] = "open"


class Award(NamedTuple):
    kind: Literal["waker", "lucky", "passer", "target", "unlucky", "events", "tiptoe"]
    seats: tuple[int, ...]
    times: int = 0
    risk: float = 0


@dataclass
class Recap:
    draws: list[Draw] = field(default_factory=list)
    wakings: list[Waking] = field(default_factory=list)


def recap_of(game: Game) -> Recap:
    recap, awake = Recap(), list[Waking]()
    for before, step in pairwise(game.steps()):
        for draw in _draws(before.state, step.state):
            if draw.kind == "cthulhu":
                awake.append(Waking(len(recap.draws), draw.seat, [step.state.waiting_on]))
                recap.wakings.append(awake[-1])
            recap.draws.append(draw)
        if awake:
            awake = _still_awake(awake, step)
    return recap


def _draws(before: State, after: State) -> Iterable[Draw]:
    size, stacked = before.deck, before.stacked
    kind: Literal["safe", "event", "cthulhu"]
    for fact in after.facts:
        if isinstance(fact, Revealed):
            seat, kind = fact.seat, "cthulhu" if fact.card == after.setup.deck.cthulhu.id else "event"
        elif isinstance(fact, Moved) and fact.source == "deck" and isinstance(fact.target, int):
            seat, kind = fact.target, "safe"
        else:
            continue
        yield Draw(
            seat, kind, before.cthulhus_in_deck / size, stacked < size if fact.bottom else stacked <= 0
        )
        size, stacked = size - 1, stacked if fact.bottom else stacked - 1


def _still_awake(awake: list[Waking], step: Step) -> list[Waking]:
    """Notes what this step did to the Cthulhus that were awake, and gives those that still are."""
    facts = step.state.facts
    for fact in facts:
        unsettled = [waking for waking in awake if waking.end == "open"]
        if not unsettled:
            break
        if isinstance(fact, Passed) and AllFendedOff() not in facts:
            unsettled[-1].faced.append(fact.to)
        elif isinstance(fact, AllFendedOff):
            unsettled[-1].end = "fended_off"
        elif isinstance(fact, Defenceless):
            unsettled[-1].end = "lost"
        elif isinstance(fact, WentOut):
            for waking in unsettled:
                waking.end = "dropped" if waking.faced[-1] == fact.seat else "open"
    if step.move and step.move.type == "counter":
        awake[-1].end = "countered"
    unsettled = [waking for waking in awake if waking.end == "open"]
    # A correction can close a Cthulhu without any answer.
    left = sum(isinstance(interrupt, Awakening) for interrupt in step.state.interrupts)
    for waking in unsettled[left:]:
        waking.end = "dropped"
    return unsettled[:left]


def awards(recap: Recap, *, with_odds: bool) -> list[Award]:
    """A few, going round the table before anyone gets a second."""
    earned = [award for award in _earned(recap) if award and (with_odds or not award.risk)]
    chosen: list[Award] = []
    while earned and len(chosen) < MOST_AWARDS:
        held = Counter(seat for award in chosen for seat in award.seats)
        chosen.append(min(earned, key=lambda award: max(held[seat] for seat in award.seats)))
        earned.remove(chosen[-1])
    return chosen


def _earned(recap: Recap) -> Iterable[Award | None]:
    def most(seats: Iterable[int], award: Award) -> Award | None:
        """The award for whoever comes up most often, and at least `award.times` times."""
        counts = Counter(seats)
        top = max(counts.values(), default=0)
        leaders = tuple(sorted(seat for seat in counts if counts[seat] == top))
        earned = top >= award.times and len(leaders) <= MOST_WHO_SHARE_AN_AWARD
        return award._replace(seats=leaders, times=top) if earned else None

    draws, wakings = recap.draws, recap.wakings
    wakers = [waking.drawer for waking in wakings]
    passers = (seat for each in wakings for seat in each.faced[: None if each.end == "fended_off" else -1])
    losers = {waking.faced[-1] for waking in wakings if waking.end == "lost"}
    troubled = {seat for waking in wakings for seat in (waking.drawer, *waking.faced)}
    gambles = [draw for draw in draws if draw.by_chance and draw.risk]
    yield most(wakers, Award("waker", (), 2))
    close_calls = (draw for draw in gambles if draw.kind == "safe" and draw.risk >= LEAST_LUCKY_RISK)
    if escapes := [draw for draw in close_calls if draw.seat not in losers]:
        luckiest = max(escapes, key=lambda draw: draw.risk)
        yield Award("lucky", (luckiest.seat,), risk=luckiest.risk)
    yield most(passers, Award("passer", (), 1))
    yield most((seat for waking in wakings for seat in waking.faced[1:]), Award("target", (), 2))
    if shocks := [draw for draw in gambles if draw.kind == "cthulhu" and draw.risk < 0.5]:
        unluckiest = min(shocks, key=lambda draw: draw.risk)
        # The award gives the risk in whole points, and would look arbitrary if another's read the same.
        alike = {draw.seat for draw in shocks if round(100 * draw.risk) == round(100 * unluckiest.risk)}
        yield Award("unlucky", (unluckiest.seat,), risk=unluckiest.risk) if len(alike) == 1 else None
    yield most((draw.seat for draw in draws if draw.kind == "event"), Award("events", (), 2))
    yield most((draw.seat for draw in draws if draw.seat not in troubled), Award("tiptoe", (), 3))
