"""Records that no real table makes, each as a function of its size."""

from itertools import cycle, islice

from tests.engine.support import CARDS, as_json, correct, record
from tests.simulated_table import card

LARGE_BOX = [*CARDS, *(card(f"event-{n}", "event", 999) for n in range(3)), card("many", "action", 999)]


def _game(*moves, cards=LARGE_BOX):
    return record(cards=cards) | {"moves": list(moves)}


def _repeated(count, *moves):
    return islice(cycle(map(as_json, moves)), count)


def wordy_box(kinds=190):
    """With 190 kinds, about 300 kB."""
    names = dict.fromkeys(("fr", "de", "es", "it", "nl", "pl", "pt", "sv", "da", "fi"), "n" * 75)
    return [
        *CARDS,
        *(card(f"card-{n}", "action", 2) | {"text": "t" * 500, "names": names} for n in range(kinds)),
    ]


def nested_events(count):
    return _game(*_repeated(count, "draw 0 event-0", "draw 0 event-1", "draw 0 event-2"))


def huge_pile(count):
    kinds = [card(f"kind-{n}", "action", 999) for n in range(20)]
    pile = [kinds[n // 999]["id"] for n in range(count)]
    discards = _repeated(count, *(f"discard 0 {kind['id']}" for kind in kinds[10:]))
    return _game(correct(discard=pile), *discards, cards=[*CARDS, *kinds])


def moves_inside_19_events(count):
    return _game(
        *_repeated(19, "draw 0 event-0"),
        *_repeated(count - 19, "draw 0 cthulhu", "counter 0", "transfer discard 0 counterspell"),
    )


def moves_on_a_full_pile(count):
    """Every move changes the pile, and the counts of 200 kinds of card."""
    moves = _repeated(count - 1, "discard 0 many", "transfer discard 0 many")
    return _game(correct(discard=["many"] * 499), *moves, cards=[*wordy_box(188), LARGE_BOX[-1]])


def rewinds(count):
    return _game(*_repeated(count, "reverse"), *_repeated(count, f"rewind {count}", f"forward {count}"))


def amendments(count):
    """Four changes to the first line, each of which plays all the later ones again."""
    changes = [{"type": "amend", "line": 1, "moves": [as_json("reverse")]}] * 4
    return _game(*_repeated(count, "transfer 0 1", "transfer 1 0"), *changes)


def definitions(count):
    changes = (
        {"type": "define", "entry": card("card-0", "action", 2) | {"text": str(n)}} for n in range(count)
    )
    return _game(*changes, cards=wordy_box())


def unknown_fields(count):
    return record() | {f"f{n}": 0 for n in range(count)}
