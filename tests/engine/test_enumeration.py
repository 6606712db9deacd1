"""Compares the odds with a list of every way in which the hidden cards of a small deck can lie."""

import random
from collections import Counter, defaultdict
from functools import cache

import pytest

from companion.engine.view import view_of
from tests.engine.support import SIGN, SPELL, game_after, move, then
from tests.simulated_table import card

KINDS = (SPELL, SIGN, "other")
CARDS = [
    card("cthulhu", "cthulhu", 2),
    card(SPELL, "counterspell", 3),
    card(SIGN, "elder_sign", 3),
    card("other", "action", 13, star=True),
]
DECK = 3


# A world is, for each seat and the deck, its copies of each kind. Worlds map to their weights.
def _changed(world, kind, source, target):
    places = [list(place) for place in world]
    places[source][kind] -= 1
    if target is not None:
        places[target][kind] += 1
    return tuple(map(tuple, places))


def _moved(worlds, source, target, chance_of):
    after = defaultdict(float)
    for world, weight in worlds.items():
        for kind, copies in enumerate(world[source]):
            if copies and (chance := chance_of(kind, world[source])):
                after[_changed(world, kind, source, target)] += weight * chance
    total = sum(after.values())
    return {world: weight / total for world, weight in after.items()}


def _at_random(kind, place):
    return place[kind] / sum(place)


@cache
def _deals():
    worlds = {((1, 0, 0),) * 3 + ((0, 3, 13),): 1.0}
    for seat in (0, 1, 2) * 4:
        worlds = _moved(worlds, DECK, seat, _at_random)
    return worlds


def _worlds_after(worlds, text):
    """A Counterspell is shown by whoever has one. Any other card is a random one of the hand's others."""
    logged = move(text)
    if logged.type == "swap":
        order = [{logged.seat: logged.to, logged.to: logged.seat}.get(place, place) for place in range(4)]
        return {tuple(world[place] for place in order): weight for world, weight in worlds.items()}
    if logged.type == "draw":
        return _moved(worlds, DECK, logged.seat, _at_random)
    source = logged.source if logged.type == "transfer" else logged.seat
    target = DECK if logged.to == "deck" else logged.to

    def shown(kind, place):
        return KINDS[kind] == logged.card and (1 if kind == 0 else place[kind] / sum(place[1:]))

    return _moved(worlds, source, target, shown if logged.card else _at_random)


def _pairs(game, worlds):
    """Each chance of the view with the true one, by what it is about."""
    odds, truth = view_of(game).odds, Counter()
    for world, weight in worlds.items():
        for seat in range(3):
            truth["spell", seat] += weight * bool(world[seat][0])
            truth["defence", seat] += weight * bool(world[seat][0] + world[seat][1])
        for kind, copies in zip(KINDS, world[DECK], strict=True):
            truth["next", kind] += weight * copies / game.state.deck
    said = {("spell", seat): odds.holds[seat][SPELL] for seat in range(3)}
    said |= {("defence", seat): odds.can_defend[seat] for seat in range(3)}
    said |= {("next", kind): odds.next[kind] for kind in KINDS}
    return {about: (chance, truth[about]) for about, chance in said.items()}


SPENT = [f"discard 1 {SPELL}", f"discard 2 {SPELL}"]


@pytest.mark.parametrize(
    "moves",
    [
        [*SPENT, "draw 1", "play 2 other", f"discard 1 {SIGN}", "swap 0 2"],
        [*SPENT, "transfer 0 1", "transfer 1 2", "transfer 2 0", "swap 0 1"],
        [*SPENT, "transfer 0 deck", "draw 1", "draw 2", "transfer 1 2"],
        [*SPENT, f"transfer 0 deck {SPELL}", "draw 1", "draw 2", f"discard 2 {SPELL}"],
        [*SPENT, "transfer 0 1", *["play 0 other"] * 4],
        ["transfer 0 1", f"discard 1 {SPELL}", f"discard 1 {SPELL}"],
        [SPENT[0], "transfer 0 1", "transfer 2 1", f"discard 1 {SPELL}"],
    ],
)
def test_the_odds_are_exact_in_simple_cases(moves):
    game, worlds = game_after(cards=CARDS), _deals()
    for text in moves:
        game, worlds = then(game, text), _worlds_after(worlds, text)
        for about, (said, true) in _pairs(game, worlds).items():
            assert said == pytest.approx(true, abs=1e-8), (text, about)


def _random_move(chance, game, worlds):
    """A move that is true in a world drawn by its weight."""
    [world] = chance.choices(list(worlds), list(worlds.values()))
    seat, other = chance.sample(range(3), 2)
    moves = [f"swap {seat} {other}"] + [f"draw {seat}"] * 2 * bool(game.state.hand_cards_in_deck)
    if sum(world[seat]):
        [held] = chance.choices(KINDS, world[seat])
        moves += [f"transfer {seat} {other}"] * 3 + [f"discard {seat} {held}"] * 4
        moves += [f"transfer {seat} {other} {held}", f"transfer {seat} deck"]
    return chance.choice(moves)


def errors_in_random_games(games):
    errors = []
    for seed in range(games):
        chance, game, worlds = random.Random(seed), game_after(cards=CARDS, keep_last_card=False), _deals()
        for _ in range(15):
            text = _random_move(chance, game, worlds)
            game, worlds = then(game, text), _worlds_after(worlds, text)
            for said, true in _pairs(game, worlds).values():
                assert said > 0 or true == 0
                assert said < 1 or true == pytest.approx(1, abs=1e-12)
                errors.append(abs(said - true))
    return sorted(errors)


def test_tangled_games_are_sound_and_close_to_the_enumeration():
    errors = errors_in_random_games(100)
    assert sum(errors) / len(errors) < 0.004
    assert errors[len(errors) * 99 // 100] < 0.05
