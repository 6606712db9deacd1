from companion.engine.cards import Card
from companion.tables.box_lessons import cards_to_learn
from companion.tables.deck_edits import with_learned_cards, without_card
from tests.engine.support import game_after


def test_named_cards_are_offered_with_the_copies_seen_and_a_star_if_played_out_of_turn():
    game = game_after(
        *("play 0 other Fog", "play 0 other Fog", "play 1 other Ambush", "play 0 other Slip", "undo"),
        *("end_turn 0 omen", "resolve Tide"),
    )
    assert cards_to_learn(game, game.setup.deck) == [
        Card("", "action", "Fog", 2),
        Card("", "action", "Ambush", 1, star=True),
        Card("", "event", "Tide", 1),
    ]


def test_a_card_is_not_offered_once_the_deck_has_it_or_has_nothing_to_take_it_from():
    game = game_after("play 0 other Fog")
    deck = game.setup.deck
    assert cards_to_learn(game, with_learned_cards(deck, cards_to_learn(game, deck))) == []
    assert cards_to_learn(game, without_card(deck, "other")) == []
