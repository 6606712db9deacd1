"""The buttons on offer. The engine judges each one, so no rule is written here."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from companion.engine import referee
from companion.engine.cards import Card, Effect, Face
from companion.engine.game import Game
from companion.engine.moves import Move, MoveType
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.formats.known_cards import known_card
from companion.views.language import _, face_name

# These say that the app's counts forbid a move. The table may know better, so the button stays.
DRIFT_CODES = ("none_left", "empty_hand", "last_card")
ONE_TAP_CARDS = 4
ONE_TAP_STARS = 2

_UNSAFE_IN_ATTRIBUTE = str.maketrans({c: f"\\u{ord(c):04x}" for c in "'&<>"})


class Button(NamedTuple):
    label: str
    value: Markup
    doubtful: bool = False
    """By what the app knows this cannot be. It can be tapped all the same."""
    hint: str = ""


def value_of(*moves: Move | Face | dict[str, object]) -> Markup:
    """Moves, or a card, as JSON that is safe between single quotes in HTML."""
    text = msgspec.json.encode(moves[0] if len(moves) == 1 else moves).decode()
    return Markup(text.translate(_UNSAFE_IN_ATTRIBUTE))


def offered(state: State, label: str, move: Move, *, hint: str = "", seatless: bool = False) -> list[Button]:
    """The button, or nothing if the rules forbid the move.

    A seatless button leaves the seat to its form, and so need not be sent again when the turn moves on.
    """
    doubtful = False
    try:
        referee.apply(state, move)
    except Refusal as refusal:
        if refusal.code not in DRIFT_CODES:
            return []
        doubtful = True
    return [
        Button(
            label, value_of(msgspec.structs.replace(move, seat=None) if seatless else move), doubtful, hint
        )
    ]


def plain_effects(state: State) -> dict[Effect, list[Button]]:
    """The effects that need no further choice."""
    return {
        "skip": offered(state, _("The turn ends without a draw"), Move("skip", state.active)),
        "shuffle": offered(state, _("The deck was shuffled"), Move("shuffle")),
        "reverse": offered(state, _("The direction changed"), Move("reverse")),
    }


def faces(game: Game, cards: Iterable[Card]) -> list[Face]:
    """The commonest cards of this game first, then those named during it, in the order of naming."""
    by_copies = sorted(cards, key=lambda card: -card.copies)
    in_game = [card.id for card in by_copies if card.copies or game.state.copies[card.id]]
    return [*map(Face, in_game), *(face for face in game.named if face.card in in_game)]


def action_faces(game: Game) -> list[Face]:
    return faces(game, game.setup.deck.of_kind("action"))


def hand_faces(game: Game) -> list[Face]:
    deck = game.setup.deck
    return [*action_faces(game), Face(deck.elder_sign.id), Face(deck.counterspell.id)]


def event_faces(game: Game) -> list[Face]:
    """Those that can still be drawn, or all of them if the count says that none can."""
    every = faces(game, game.setup.deck.events)
    return [face for face in every if game.state.remaining[face.card]] or every


def face_label(game: Game, face: Face) -> str:
    card = game.setup.deck.by_id[face.card]
    return face_name(game.setup.deck, face) + (" ★" if card.star and not card.catch_all else "")


def card_buttons(
    game: Game, move_type: MoveType, seat: int, shown: Iterable[Face], *, seatless: bool = False
) -> list[Button]:
    return [
        button
        for face in shown
        for button in offered(
            game.state,
            face_label(game, face),
            Move(move_type, seat, face.card, face.label),
            seatless=seatless,
        )
    ]


def usual_effect(game: Game, face: Face) -> Effect | None:
    card = game.setup.deck.by_id[face.card]
    known = known_card(face.label) if face.label else None
    return known.effect if known else card.effect
