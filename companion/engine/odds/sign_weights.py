"""What a player's choices suggest about the Elder Signs hidden in their hand. See docs/odds.md.

A hand's weights say how well 0, 1, 2… hidden Elder Signs explain what its player did. They leave out how
common Elder Signs are, which changes as cards come to light: `chance_exponents` multiplies that in.
"""

from collections.abc import Sequence
from math import comb, log, log1p

Weights = tuple[float, ...]

MOST_SIGNS = 4
# How likely a player with both defences is to spend the Counterspell.
COUNTERS_WITH_A_SIGN = 0.3


def random_hand(cards: int) -> Weights:
    return tuple(float(comb(cards, signs)) for signs in range(min(cards, MOST_SIGNS) + 1))


def after_gaining(weights: Weights, bias: float = 1.0) -> Weights:
    """One more unseen card, whose odds of being an Elder Sign are `bias` times a random card's."""
    pairs = zip((*weights, 0.0), (0.0, *weights), strict=True)
    return _rescaled([same + bias * fewer for same, fewer in pairs][: MOST_SIGNS + 1])


def after_showing_a_sign(weights: Weights, hidden: int) -> Weights:
    others = weights[1 : hidden + 1]
    return _rescaled(others) if any(others) else random_hand(max(0, hidden - 1))


def after_showing_another_card(weights: Weights, hidden: int) -> Weights:
    """People keep their defences, so this only proves that not every hidden card was an Elder Sign."""
    return weights[: max(1, hidden)]


def after_countering(weights: Weights) -> Weights:
    return (weights[0], *(weight * COUNTERS_WITH_A_SIGN for weight in weights[1:]))


def after_losing_unseen(weights: Weights, size: int, odds: float) -> tuple[Weights, float]:
    """The weights after a blind theft from `size` cards, and the stolen card's bias."""
    weights = weights[: size + 1]
    other = [weight * (size - signs) / size for signs, weight in enumerate(weights)]
    sign = [*(weight * signs / size for signs, weight in enumerate(weights) if signs), 0.0]
    left = [same + odds * more for same, more in zip(other, sign, strict=True)]
    return _rescaled(left[:size]), _total(sign, odds) / _total(other, odds)


def chance_exponents(hands: Sequence[Weights], slots: Sequence[float], signs: int, pool: int) -> list[float]:
    """For each hand: the power that turns a random hand's chance of no Elder Sign into its own.

    `slots` are the pool cards in each hand. All others of the `pool` count as a random sample.
    """
    if not 0 < signs < pool:
        return [1.0] * len(hands)
    odds = plain_odds = signs / (pool - signs)
    others = max(0.0, pool - sum(slots))
    # Hands that hold more than their share leave fewer for the rest. Two rounds come close enough.
    for _ in range(2):
        expected = others * odds / (1 + odds) + sum([_mean(weights, odds) for weights in hands])
        odds *= signs / max(expected, signs / 4)
    return [
        max(log(_total(weights, odds)) / (cards * log1p(plain_odds)), 0.01) if cards else 1.0
        for weights, cards in zip(hands, slots, strict=True)
    ]


def _total(weights: Sequence[float], odds: float) -> float:
    total = 0.0
    for weight in reversed(weights):
        total = total * odds + weight
    return total


def _mean(weights: Weights, odds: float) -> float:
    total = slope = 0.0
    for weight in reversed(weights):
        total, slope = total * odds + weight, slope * odds + total
    return odds * slope / total


def _rescaled(weights: Sequence[float]) -> Weights:
    """Relative to a hand without Elder Signs, and within bounds that no game can overflow."""
    none = max(weights[0], 1e-6)
    return (1.0, *[min(weight / none, 1e6) for weight in weights[1:]])
