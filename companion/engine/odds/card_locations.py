"""Where the hand cards are that somebody saw. docs/odds.md explains the model.

A card is *known* to be in one place, or a *stray* with a chance for each place, or part of the *pool*:
the cards that nobody saw, which fill all other slots at random. A chance is exactly 0 only where the
card cannot be.

Places are numbered: the seats, then the deck's hand cards, then the rest: discards that nobody named, and
cards that no count holds.
"""

from collections.abc import Collection, Sequence

from msgspec import Struct

DECK, ELSEWHERE = -2, -1

# Keeps the possible apart from the impossible when rounding or an approximation would give 0.
TINY = 1e-9
# The chance that a card moved without being logged, once the log has proved incomplete.
DOUBT = 0.05
# How likely a defence is to be chosen as a discard, compared with any other card of the hand.
RELUCTANCE = 0.3
# Further strays rejoin the pool, which bounds the cost of a move.
MAX_STRAYS = 16


class Stray(Struct, frozen=True, gc=False):
    card: str
    chances: tuple[float, ...]


class CardLocations:
    """A working copy, which follows the cards through one move."""

    def __init__(
        self,
        known: Sequence[tuple[str, ...]],
        strays: Sequence[Stray],
        sizes: Sequence[int],
        remaining: dict[str, int],
        counterspell: str,
    ) -> None:
        self.known, self.strays, self.sizes = list(known), list(strays), list(sizes)
        self.remaining, self.counterspell = remaining, counterspell

    def free(self, place: int) -> int:
        """The slots that hold no known card."""
        return self.sizes[place] - len(self.known[place])

    def pool_slots(self) -> list[float]:
        """For each place, how many pool cards to expect."""
        free: list[float] = [size - len(known) for size, known in zip(self.sizes, self.known, strict=True)]
        if not self.strays:
            return free
        taken = map(sum, zip(*[stray.chances for stray in self.strays], strict=True))
        return [slots and max(slots - strays, TINY) for slots, strays in zip(free, taken, strict=True)]

    def pool_copies(self, card: str) -> int:
        known = sum([cards.count(card) for cards in self.known])
        return self.remaining[card] - known - [stray.card for stray in self.strays].count(card)

    def put(self, place: int, card: str) -> None:
        self.known[place] += (card,)
        self.sizes[place] += 1
        self.remaining = self.remaining | {card: self.remaining[card] + 1}

    def take(self, place: int, card: str) -> None:
        """A card is seen to leave. If it cannot have been there, then some move was not logged."""
        if card in self.known[place]:
            self._forget(place, card)
        elif not self._take_hidden(place, card):
            self.doubt(self.sizes, deck_grew=place == DECK)
            self._take_hidden(place, card)
        self.sizes[place] -= 1
        self.remaining = self.remaining | {card: self.remaining[card] - 1}

    def move_unseen(self, pairs: Sequence[tuple[int, int]], kept: Collection[str] = ()) -> None:
        """At one moment each source gives its target a card: any one, but those `kept` less often."""

        def share(card: str, source: int, copies: int = 1) -> float:
            weight = copies * (RELUCTANCE if card in kept else 1)
            return weight / (weight + self.sizes[source] - copies)

        for index, stray in enumerate(self.strays):
            if flows := [(at, to, share(stray.card, at)) for at, to in pairs if stray.chances[at]]:
                self.strays[index] = _shifted(stray, flows)
        for source, target in pairs:
            # Copies are alike and at most one leaves, so the others stay known.
            known = self.known[source]
            for card in dict.fromkeys(known):
                self._forget(source, card)
                flow = (source, target, share(card, source, known.count(card)))
                self.strays.append(_shifted(self._at(source, card), [flow]))
        for source, target in pairs:
            self.sizes[source] -= 1
            self.sizes[target] += 1

    def rename(self, old: str, new: str, copies: int) -> None:
        """Some copies turn out to be another card. Nobody can tell which, so all rejoin the pool."""
        self.lose_sight_of(old)
        self.remaining = self.remaining | {
            old: self.remaining[old] - copies,
            new: self.remaining[new] + copies,
        }

    def lose_sight_of(self, card: str) -> None:
        self.known = [tuple(each for each in cards if each != card) for cards in self.known]
        self.strays = [stray for stray in self.strays if stray.card != card]

    def swap(self, seat: int, other: int) -> None:
        self.known[seat], self.known[other] = self.known[other], self.known[seat]
        self.sizes[seat], self.sizes[other] = self.sizes[other], self.sizes[seat]
        for index, stray in enumerate(self.strays):
            chances = list(stray.chances)
            chances[seat], chances[other] = chances[other], chances[seat]
            self.strays[index] = Stray(stray.card, tuple(chances))

    def rule_out(self, place: int, cards: Sequence[str]) -> None:
        """The place holds no stray of these kinds."""
        self.strays = [
            _scaled(stray, place, 0) if stray.card in cards and stray.chances[place] < 1 else stray
            for stray in self.strays
        ]

    def recount(self, sizes: Sequence[int], remaining: dict[str, int]) -> None:
        """Counts were set by hand. Cards probably went from the places that shrank to those that grew."""
        deck_grew = sizes[DECK] > self.sizes[DECK]
        left = self.doubt(sizes, deck_grew)
        self.remaining = remaining
        for card in dict.fromkeys(stray.card for stray in self.strays):
            while self.pool_copies(card) < 0:
                weights = {index: left[index] for index, each in enumerate(self.strays) if each.card == card}
                del left[self._remove_one_of(weights)]
        returned = min(self.pool_copies(self.counterspell), MAX_STRAYS)
        self.strays += [self._anywhere(self.counterspell, deck_grew)] * returned

    def doubt(self, sizes: Sequence[int], deck_grew: bool = False) -> list[float]:
        """Any card may have moved. Returns, for each stray, the chance that it did."""
        self.strays += [self._at(place, card) for place, cards in enumerate(self.known) for card in cards]
        self.known = [()] * len(sizes)
        self._bound_strays()
        changes = list(zip(self.sizes, sizes, strict=True))
        staying = [min(1, new / old) if old else 0 for old, new in changes]
        gains = [max(0, new - old) for old, new in changes]
        self.sizes, left = list(sizes), []
        for index, stray in enumerate(self.strays):
            stayed = [chance * share for chance, share in zip(stray.chances, staying, strict=True)]
            gone, anywhere = max(0, 1 - sum(stayed)), self._anywhere(stray.card, deck_grew)
            arrivals = _normalised(gains) if any(gains) else anywhere.chances
            chances = tuple(here + gone * arrival for here, arrival in zip(stayed, arrivals, strict=True))
            self.strays[index] = _mixed(Stray(stray.card, chances), anywhere, DOUBT)
            left.append(gone + DOUBT)
        return left

    def settle(self) -> None:
        """No stray is in a place that is full of known cards, and one with a single place left is known."""
        self._bound_strays()
        while self.strays:
            full = [place for place, cards in enumerate(self.known) if len(cards) == self.sizes[place]]
            for place in full:
                self.strays = [_scaled(stray, place, 0) for stray in self.strays]
            cornered = [stray for stray in self.strays if stray.chances.count(0) >= len(self.sizes) - 1]
            if not cornered:
                return
            stray = cornered[0]
            self.strays.remove(stray)
            if any(stray.chances):
                self.known[stray.chances.index(max(stray.chances))] += (stray.card,)
            else:
                # No place is left for it, so some move was not logged.
                self.doubt(self.sizes)
                self.strays.append(self._anywhere(stray.card))
                return

    def _take_hidden(self, place: int, card: str) -> bool:
        """Bayes' rule for the news that the place's free slots held such a card.

        People choose what they show, so this says nothing about other kinds until the slots run out.
        """
        free, copies = self.free(place), self.pool_copies(card)
        # Of two copies that are both here, each is shown half of the time.
        weights = {
            index: stray.chances[place] / (1 - stray.chances[place] / 2)
            for index, stray in enumerate(self.strays)
            if stray.card == card and stray.chances[place]
        }
        if free == 0 or not (weights or copies > 0):
            return False
        if weights and copies > 0:
            # One pool copy stands in for them all as a stray, with their joint weight.
            pool = _normalised(self.pool_slots())
            weights[len(self.strays)] = copies * pool[place]
            self.strays.append(Stray(card, pool))
        for index in weights:
            self.strays[index] = _scaled(self.strays[index], place, 1 / 2)
        if free == 1:
            self.rule_out(place, [stray.card for stray in self.strays])
        if weights:
            self._remove_one_of(weights)
        return True

    def _remove_one_of(self, weights: dict[int, float]) -> int:
        """Drops the likeliest of these strays. Each other one takes its role as often as it was the one."""
        dropped, total = max(weights, key=weights.__getitem__), sum(weights.values())
        for index, weight in weights.items():
            if index != dropped:
                self.strays[index] = _mixed(self.strays[index], self.strays[dropped], weight / total)
        del self.strays[dropped]
        return dropped

    def _bound_strays(self) -> None:
        if len(self.strays) > MAX_STRAYS:
            self.strays.sort(key=lambda stray: stray.card == self.counterspell)
            del self.strays[:-MAX_STRAYS]

    def _forget(self, place: int, card: str) -> None:
        index = self.known[place].index(card)
        self.known[place] = self.known[place][:index] + self.known[place][index + 1 :]

    def _at(self, place: int, card: str) -> Stray:
        chances = [0.0] * len(self.sizes)
        chances[place] = 1.0
        return Stray(card, tuple(chances))

    def _anywhere(self, card: str, deck_grew: bool = False) -> Stray:
        """Counterspells start in hands, so one is in the deck only if some card went there."""
        slots = list(self.sizes)
        if card == self.counterspell and not deck_grew and sum(slots) > slots[DECK]:
            slots[DECK] = 0
        return Stray(card, _normalised(slots))


def _normalised(weights: Sequence[float]) -> tuple[float, ...]:
    total = sum(weights)
    return tuple([max(weight / total, TINY) if weight else 0.0 for weight in weights])


def _scaled(stray: Stray, place: int, factor: float) -> Stray:
    if not stray.chances[place]:
        return stray
    chances = list(stray.chances)
    chances[place] *= factor
    return Stray(stray.card, _normalised(chances))


def _shifted(stray: Stray, flows: Sequence[tuple[int, int, float]]) -> Stray:
    """Each flow takes its share of what its source held before any of them, so no card travels twice."""
    chances = list(stray.chances)
    for source, _, share in flows:
        chances[source] *= 1 - share
    for source, target, share in flows:
        chances[target] += stray.chances[source] * share
    return Stray(stray.card, _normalised(chances))


def _mixed(stray: Stray, other: Stray, share: float) -> Stray:
    pairs = zip(stray.chances, other.chances, strict=True)
    return Stray(stray.card, _normalised([own * (1 - share) + theirs * share for own, theirs in pairs]))
