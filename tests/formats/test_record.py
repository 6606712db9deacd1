import copy
import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.moves import FIELDS
from companion.engine.refusal import Refusal
from companion.engine.setup import Rules
from companion.formats.decks.json_deck import deck_to_json
from companion.formats.json_text import parse_json
from companion.formats.record import move_from_json, record_to_json, replay
from tests.formats.samples import DECK, JSON_VALUES, assert_fit_to_show, examples, refusal_of

RECORD = {
    "format": 1,
    "deck": deck_to_json(DECK),
    "rules": {
        "elder_sign": "next",
        "keep_last_card": False,
        "variant": "red",
        "cthulhus": 1,
        "ending": "last_survivor",
        "logging": "all",
    },
    "players": ["Nörd", "East", "South"],
    "first": 1,
    "moves": [
        {"type": "play", "seat": 1, "card": "dagon"},
        {"type": "transfer", "from": "discard", "to": 0, "card": "dagon"},
        {"type": "end_turn", "seat": 1, "card": "cthulhu"},
        {"type": "pass", "seat": 1, "to": 2},
        {"type": "counter", "seat": 2},
        {"type": "correct", "active": 0, "discard": ["elder-sign", "counterspell"]},
        {"type": "undo"},
    ],
}
FIELD_VALUES = {
    "card": "dagon",
    "label": "Fish",
    "hands": [5, 5, 5],
    "discard": ["dagon"],
    "removed": ["stargate"],
    "copies": {"dagon": 9},
    "box": deck_to_json(DECK),
    "merged": {"fgo": "fog"},
    "seats": [1],
    "guess": True,
    "bottom": True,
    "event": True,
    "earlier": True,
    "does": "draw",
    "entry": {"id": "fog", "kind": "action", "name": "Fog", "copies": 1, "counted": False},
    "moves": [{"type": "shuffle"}],
    "in_round": True,
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_record_is_written_back_as_it_was(encoding):
    saved = json.dumps(RECORD, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    result = replay(parse_json(saved))
    assert result.refusal is None
    assert json.loads(json.dumps(record_to_json(result.games[0].setup, result.moves))) == RECORD


@pytest.mark.parametrize("move_type", FIELDS)
def test_every_field_of_every_move_is_written_back(move_type):
    needed, optional = FIELDS[move_type]
    value = {"type": move_type} | {name: FIELD_VALUES.get(name, 1) for name in needed + optional}
    assert json.loads(msgspec.json.encode(move_from_json(value))) == value


def test_a_programs_own_fields_are_no_slips_for_a_flag():
    assert move_from_json({"type": "draw", "seat": 0, "event_id": 7}) == move_from_json(
        {"type": "draw", "seat": 0}
    )


def test_a_record_needs_only_deck_and_players():
    (game,) = replay({"deck": RECORD["deck"], "players": RECORD["players"], "by": "another program"}).games
    assert (game.setup.rules, game.setup.first) == (Rules(), 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 1, not 2"),
        ({"deck": None}, "“record.deck” is missing"),
        ({"deck": {"cards": RECORD["deck"]["cards"][1:]}}, "cthulhu"),
        ({"players": "abc"}, "“record.players” must be a list"),
        ({"players": ["A", "B"]}, "3 to 6 players"),
        ({"players": ["A", "B", " "]}, "must be some text"),
        ({"first": "0"}, "“record.first” must be a whole number"),
        ({"rules": {"variant": "blue"}}, "red, green"),
        ({"rules": {"varient": "green"}}, "Did you mean “variant”"),
        ({"rules": {"keep_last_card": 1}}, "true or false"),
        ({"moves": "\ud800"}, "must be a list"),
        ({"rules": {"\ud800": 1, "variant": "\ud800"}}, "red, green"),
        ({"moves": {}}, "“record.moves” must be a list"),
    ],
)
def test_an_unusable_set_up_is_refused_with_its_cause(change, cause):
    assert cause in refusal_of(replay, RECORD | change)


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("undo", "must be a JSON object"),
        ({}, "no move of type null"),
        ({"type": ["play"]}, "no move of type"),
        ({"type": "play", "seat": 1}, "needs the field “card”"),
        ({"type": "skip", "seat": True}, "whole number, not true"),
        ({"type": "end_turn", "seat": 1, "cards": "cthulhu"}, "Did you mean “card”"),
        ({"type": "end_turn", "seat": 1, "crad": "cthulhu"}, "Did you mean “card”"),
        ({"type": "end_turn", "seat": 1, "card": None, "kard": "cthulhu"}, "Did you mean “card”"),
        ({"type": "draw", "seat": 1, "e1": 1, "e2": 1, "e3": 1, "evnet": True}, "Did you mean “event”"),
        ({"type": "draw", "seat": 1, "botom": True}, "Did you mean “bottom”"),
        ({"type": "amend", "line": 1, "moves": [{"type": "draw", "seat": 1, "Event": True}]}, "“event”"),
        ({"type": "swap", "seat": 1, "to": "deck"}, '“move.to” must be a whole number, not "deck"'),
        ({"type": "end_turn", "seat": 1, "label": "Fish"}, "needs the field “card”"),
        ({"type": "transfer", "from": "discard", "to": 1}, "needs the field “card”"),
        ({"type": "transfer", "from": "deck", "to": 1}, 'not "deck"'),
        ({"type": "correct", "hands": [5, 5, 0.5]}, "“move.hands[2]” must be a whole number, not 0.5"),
        ({"type": "rewind", "count": 0}, "at least 1"),
    ],
)
def test_a_malformed_move_ends_the_replay_and_keeps_what_came_before(move, cause):
    result = replay(RECORD | {"moves": [RECORD["moves"][0], move, {"type": "shuffle"}]})
    assert (len(result.moves), result.games[-1].version, result.refusal.code) == (1, 1, "malformed")
    assert cause in str(result.refusal)


def assert_replayed_or_refused(record):
    try:
        result = replay(record)
    except Refusal as refusal:
        assert refusal.code == "malformed"
        assert_fit_to_show(refusal)
    else:
        assert result.games[-1].version == len(result.moves)
        assert_fit_to_show(result.refusal)


def paths(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (key,)
            yield from ((key, *rest) for rest in paths(value[key]))


@examples(80)
@given(st.sampled_from(list(paths(RECORD))), JSON_VALUES)
def test_any_value_anywhere_in_a_record_is_replayed_or_refused(path, value):
    record = holder = copy.deepcopy(RECORD)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    assert_replayed_or_refused(record)


def moves_of(move_type):
    values = st.integers(-1, 4) | st.sampled_from([*DECK.by_id, "deck", "discard", *FIELD_VALUES.values()])
    needed, optional = (dict.fromkeys(names, values) for names in FIELDS[move_type])
    return st.fixed_dictionaries({"type": st.just(move_type), **needed}, optional=optional)


@examples(80)
@given(st.integers(0, len(RECORD["moves"])), st.one_of(*map(moves_of, FIELDS)))
def test_any_move_at_any_point_is_replayed_or_refused(played, move):
    assert_replayed_or_refused(RECORD | {"moves": [*RECORD["moves"][:played], move]})
