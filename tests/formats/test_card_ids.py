import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.cards import MAX_NAME
from companion.formats.decks.card_ids import new_card_id
from tests.formats.samples import examples


@pytest.mark.parametrize(
    ("name", "taken", "expected"),
    [
        ("älteres zeichen", [], "elder-sign"),
        ("Autre carte", [], "other"),
        ("Cœur brisé !", [], "coeur-brise"),
        ("Dagon", ["dagon", "dagon-2"], "dagon-3"),
        ("Other", [], "other-2"),
        ("章魚", [], "card"),
    ],
)
def test_an_id_is_the_usual_one_or_a_slug_that_leaves_the_usual_ones_free(name, taken, expected):
    assert new_card_id(name, taken) == expected


@examples(30)
@given(st.text() | st.just("ß" * MAX_NAME))
def test_ids_are_unique_and_short_enough(name):
    taken = set()
    for _ in range(12):
        taken.add(new_card_id(name, taken))
    assert len(taken) == 12
    assert all(0 < len(each) <= MAX_NAME for each in taken)
