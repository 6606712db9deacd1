"""What the notes sheet shows: the noted cards, the cards to choose from, and the odds that follow."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from companion.engine.cards import Face
from companion.engine.game import Game
from companion.engine.private.memory import SOME_EVENT
from companion.engine.private.notes import PrivateView
from companion.views.buttons import value_of
from companion.views.cards import card_icon
from companion.views.language import _, face_name

# How the form spells the two faces that are no card of the deck.
VAGUE_FACES = {"": None, "event": SOME_EVENT}


class Tile(NamedTuple):
    value: Markup | str
    name: str
    icon: str
    kind: str


class PrivateSheet:
    def __init__(self, game: Game, seat: int, mine: PrivateView) -> None:
        self._state, self._deck, self.mine, self.seat = game.state, game.setup.deck, mine, seat
        self.top = self._tiles(mine.top)
        self.marked = self._tiles(mine.marked)
        self.known_to_all = self._tiles(mine.hand[len(mine.marked) :])
        self.unsure = self._tiles(mine.unsure)
        self.hears_of_shuffles = game.state.knows_hands

    def usual_top_cards(self) -> list[Tile]:
        return self._tiles([SOME_EVENT, None, Face(self._deck.cthulhu.id)])

    def other_top_cards(self) -> list[Tile]:
        cards = (self._deck.elder_sign, *self._deck.of_kind("action"), *self._deck.events)
        return self._tiles(
            Face(card.id) for card in cards if not card.catch_all and (card.copies or not card.counted)
        )

    def hand_cards(self) -> list[Tile]:
        actions = sorted(self._deck.of_kind("action"), key=lambda card: card.catch_all)
        cards = (self._deck.counterspell, self._deck.elder_sign, *actions)
        return self._tiles(Face(card.id) for card in cards if self._state.copies[card.id] or not card.counted)

    def defences(self) -> list[tuple[str, float]]:
        """Each other player's name, and their chance to defend by these notes."""
        others = (seat for seat in self._state.seats_in if seat != self.seat)
        return [(self._state.name(seat), self.mine.odds.defence_estimate[seat]) for seat in others]

    def _tiles(self, faces: Iterable[Face | None]) -> list[Tile]:
        return [self._tile(face) for face in faces]

    def _tile(self, face: Face | None) -> Tile:
        if face is None:
            return Tile("", _("Safe card"), "check", "safe")
        if face == SOME_EVENT:
            return Tile("event", _("Event"), "zap", "event")
        card = self._deck.by_id[face.card]
        return Tile(value_of(face), face_name(self._deck, face), card_icon(card), card.kind)
