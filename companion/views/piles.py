"""The discard pile, the removed Events, and what is left of each card."""

from collections import Counter
from typing import Any, NamedTuple

from companion.engine.cards import Card, Face
from companion.engine.game import Game, Step
from companion.engine.view import View, view_of
from companion.views import buttons
from companion.views.language import face_name


class PileRow(NamedTuple):
    name: str
    kind: str
    gone: int
    """Discarded or removed."""
    left: int | None
    """None for a card named during the game, whose copies nobody has counted."""
    chance: float | None


def pile_rows(game: Game, view: View, step: Step) -> list[PileRow]:
    deck, state = game.setup.deck, step.state
    gone = Counter((*state.discard, *state.removed))
    cards: list[Card] = [deck.cthulhu, deck.counterspell, deck.elder_sign]
    cards += sorted(deck.of_kind("action"), key=lambda card: card.catch_all)
    cards += sorted(deck.events, key=lambda card: card.catch_all)
    rows = []
    for card in (card for card in cards if state.copies[card.id]):
        for face in (face for face in game.named if face.card == card.id):
            rows.append(PileRow(face_name(deck, face), card.kind, gone[face], None, None))
        name, left, chance = (
            buttons.face_label(game, Face(card.id)),
            view.remaining[card.id],
            view.odds.next[card.id],
        )
        rows.append(PileRow(name, card.kind, gone[Face(card.id)], left, chance))
    return rows


def piles_values(game: Game, step: Step | None = None) -> dict[str, Any]:
    view, deck, step = view_of(game, step), game.setup.deck, step or game.head
    return {
        "view": view,
        "deck": deck,
        "names": game.setup.players,
        "rows": pile_rows(game, view, step),
        "discard": [face_name(deck, face) for face in step.state.discard],
        "removed": [face_name(deck, face) for face in step.state.removed],
    }
