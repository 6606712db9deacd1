"""Piles and the television never pass off a part of the pile as all of it."""

import pytest

from companion.views.piles import pile_age_in_words, pile_rows, pile_size_in_words, removed_events
from tests.engine.support import CARDS, game_after, record
from tests.simulated_table import card

FOG = {"type": "define", "entry": card("fog", "action", 1, counted=False)}
COUNT = {"type": "count_pile", "discard": ["dagon", "other"]}
UNNAMED_EVENT = {"type": "end_turn", "seat": 0, "event": True}


def row_of(card_id, game):
    (row,) = (row for row in pile_rows(game.state, game.setup.deck.cards) if row.card.id == card_id)
    return row


@pytest.mark.parametrize(("level", "warnings"), [("draws", 1), ("all", 0)])
def test_a_pile_that_is_not_fully_logged_says_so(host, level, warnings):
    north = host.table(record(logging=level)).phones[0]
    north.log("play 0 dagon")
    assert len(north.open("/piles").find(id="pile-age")) == warnings
    assert sum(bool(each.words) for each in north.open("/display").find(**{"class": "warning"})) == warnings


def test_a_count_says_how_old_it_is():
    fresh = game_after(COUNT, logging="draws").state
    older = game_after(COUNT, "end_turn 0", "end_turn 1", logging="draws").state
    assert pile_age_in_words(fresh) == "Counted this turn."
    assert pile_age_in_words(older).startswith("Counted 2 turns ago.")
    assert pile_size_in_words(older) == "2 cards seen"


def test_an_open_event_is_neither_left_nor_removed():
    game = game_after("end_turn 0 stargate")
    assert (row_of("stargate", game).gone, row_of("stargate", game).left) == (1, 1)
    assert removed_events(game.state) == ([], 3)


def test_an_unnamed_event_is_removed_and_casts_doubt_on_the_named_ones(host, table):
    assert removed_events(game_after(UNNAMED_EVENT, "resolve").state) == ([("Event", "zap")], 3)
    north = table.phones[0]
    assert not north.open("/piles").find(id="unnamed-events")
    north.log(UNNAMED_EVENT, "resolve")
    assert north.open("/piles").find(id="unnamed-events")


def test_a_card_of_unknown_copies_has_no_number_left_and_offers_only_possible_ones():
    row = row_of("fog", game_after(FOG, "play 0 fog", "play 0 fog"))
    assert (row.gone, row.left, row.copies_to_offer[0]) == (2, None, 2)
    assert not row_of("dagon", game_after()).copies_to_offer


def test_only_members_count_the_pile(table):
    assert table.phones[0].open("/piles/count").find(id="pile-count")
    assert not table.visitor().open("/piles/count").find(id="pile-count")
    assert not table.visitor().open("/piles").find(id="count-pile")


def test_a_television_keeps_the_played_cards_of_a_deck_too_large_for_it(host):
    cards = [*CARDS, *(card(f"extra-{number}", "action", 1) for number in range(40))]
    north = host.table(record(cards=cards)).phones[0]
    north.log("play 0 extra-39")
    page = north.open("/display")
    tallies = [each.words for each in page.find("p") if each.attrs.get("class", "").startswith("tally")]
    assert len(tallies) == 30
    assert tallies[-1].startswith("Extra 39")
    assert "16 more kinds" in page.words


def test_a_television_counts_no_unnamed_event_as_missing(table):
    north = table.phones[0]
    north.log(UNNAMED_EVENT, "resolve")
    page = north.open("/display")
    assert "1 of 3, 1 unnamed" in page.words
    assert "Omen" not in page.words
