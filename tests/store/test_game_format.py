"""The stored format names everything that the engine keeps, so nothing is lost at a restart."""

from typing import get_args

from companion.engine.facts import Fact
from companion.engine.state import State
from companion.store import game_format


def test_every_field_of_a_state_is_stored():
    assert set(game_format.STATE.values()) | {"setup"} == set(State.__struct_fields__)


def test_every_fact_is_stored_with_all_its_fields():
    stored = {kind: set(fields) for kind, fields in game_format.FACTS.values()}
    assert stored == {kind: set(kind.__struct_fields__) for kind in get_args(Fact)}


def test_every_other_object_is_stored_with_all_its_fields():
    for kind, names in game_format.OBJECTS.items():
        assert set(names.values()) == set(kind.__struct_fields__), kind
