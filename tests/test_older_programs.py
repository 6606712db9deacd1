"""Files and requests that an earlier release took give the same result today."""

import pytest

from companion.formats.decks.files import checked_as_json, read_deck, write_json
from companion.formats.record import replay
from tests.engine.support import CARDS, as_json, record

LIST = "name,kind,copies,{}\nCthulhu,,2,{}\nCounterspell,,6\nElder Sign,,8\n"


def test_checking_a_list_gives_the_usual_names_of_known_cards_and_json_stays_as_it_is():
    text = LIST.format("star", "").encode()
    assert [card.get("names") for card in checked_as_json(text)["cards"]] == [
        None,
        {"de": "Gegenzauber", "fr": "Contre-sort"},
        {"de": "Älteres Zeichen", "fr": "Signe des Anciens"},
    ]
    assert not any("names" in card for card in checked_as_json(write_json(read_deck(text)))["cards"])


def test_a_row_with_a_kind_keeps_a_name_that_could_mean_all_cards_of_it():
    cards = read_deck(LIST.format("star", "") + "Other cards,action,30\nEvents,event,3").cards[3:]
    assert [(card.id, card.catch_all) for card in cards] == [("other-cards", False), ("events", False)]


@pytest.mark.parametrize(
    ("column", "cell"), [("icon", "https://example.org/" + "a" * 90), ("counted", "by Ann")]
)
def test_a_column_of_the_owners_is_still_passed_over(column, cell):
    assert read_deck(LIST.format(column, cell)) == read_deck(LIST.format("star", ""))


def test_a_field_of_another_program_is_no_slip_for_one_that_came_later():
    game = record(cards=[card | {"count": 3, "icons": []} for card in CARDS], login="x")
    moves = [as_json("play 0 dagon") | {"earliest": 1}, as_json("end_turn 0") | {"events": []}]
    assert len(replay(game | {"moves": moves}).moves) == 2
