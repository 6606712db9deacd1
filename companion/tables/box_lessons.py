"""What a game has shown about the box and is put to the table: corrected counts, and a record's labels."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine.cards import Card, Deck, Face
from companion.engine.game import Game
from companion.formats.known_cards import known_card
from companion.store.model import Table
from companion.store.queries import StoredGame
from companion.tables.deck_edits import card_named, catch_all_for, with_learned_cards, with_more_copies
from companion.tables.service import LiveTable, Tables


class Lessons(NamedTuple):
    game_number: int
    cards: list[Card]
    more_copies: dict[str, int]

    def __bool__(self) -> bool:
        return bool(self.cards or self.more_copies)


def lessons_of(stored: StoredGame, table: Table) -> Lessons:
    game, number = stored.game, stored.heading.number
    answered = {topic for of_game, topic in table.answered_lessons if of_game == number}
    return Lessons(
        number,
        [card for card in cards_to_learn(game, table.deck) if card.name not in answered],
        {card_id: more for card_id, more in _miscounted(game, table.deck).items() if card_id not in answered},
    )


def latest_lessons(tables: Tables, live: LiveTable) -> Lessons:
    """Those of the game before wait through a quick rematch."""
    if live.current is None:
        return Lessons(0, [], {})
    found = lessons_of(live.current, live.table)
    earlier = None if found else tables.game(live, found.game_number - 1)
    return lessons_of(earlier, live.table) if earlier else found


def with_answer(
    table: Table, lessons: Lessons, offered: Collection[str], cards: list[Card], corrected: Collection[str]
) -> Table:
    """Whatever was `offered` is settled, also if it was left out or spelt anew."""
    deck = table.deck
    for card_id in lessons.more_copies.keys() & corrected:
        deck = with_more_copies(deck, card_id, lessons.more_copies[card_id])
    topics = (*(card.name for card in lessons.cards), *lessons.more_copies)
    answered = (
        *(each for each in table.answered_lessons if each[0] >= lessons.game_number - 1),
        *((lessons.game_number, topic) for topic in topics if topic in offered),
    )
    return replace(table, deck=with_learned_cards(deck, cards), answered_lessons=answered)


def _miscounted(game: Game, deck: Deck) -> dict[str, int]:
    """Only of cards that go into every game whole, and whose count nobody has edited since."""
    if deck.total != game.setup.deck.total:
        return {}
    # A card that was named but not counted takes its copies from the catch-all as they turn up.
    has_uncounted = not all(card.counted for card in game.setup.deck.cards)
    return {
        card.id: more
        for card in game.setup.deck.cards
        if card.counted and not (card.catch_all and has_uncounted)
        if card.kind not in ("cthulhu", "counterspell") and (more := game.state.copies[card.id] - card.copies)
        if card.id in deck.by_id and deck.by_id[card.id].copies == card.copies
    }


def cards_to_learn(game: Game, deck: Deck) -> list[Card]:
    """The cards named in the game that the deck still lacks, with as many copies as were seen."""
    seen = Counter((*game.state.discard, *game.state.removed))
    off_turn = {
        Face(step.move.card or "", step.move.label)
        for step in game.steps()
        if step.move and step.previous and step.move.type == "play"
        if (step.move.seat, "turn") != (step.previous.state.active, step.previous.state.phase)
    }
    cards = []
    for face in game.named:
        if face.label and not card_named(deck, face.label):
            kind, known = game.setup.deck.by_id[face.card].kind, known_card(face.label)
            effect = known.effect if known else None
            cards.append(Card("", kind, face.label, seen[face], face in off_turn, effect=effect))
    return [card for card in cards if catch_all_for(deck, card)]
