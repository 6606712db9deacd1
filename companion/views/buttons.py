"""Buttons, and the groups that they stand in. The engine judges each one, so no rule is written here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from companion.engine import referee
from companion.engine.cards import Card, Deck, Face
from companion.engine.moves import Move
from companion.engine.recovery import COUNT_REFUSALS
from companion.engine.refusal import Refusal
from companion.engine.state import State
from companion.views.cards import card_icon
from companion.views.language import _, card_name

# A tall screen shows them all, and a small one the first row.
QUICK_CARDS = 9

_UNSAFE_IN_ATTRIBUTE = str.maketrans({c: f"\\u{ord(c):04x}" for c in "'&<>"})


class Button(NamedTuple):
    """It logs `moves`, or opens a `sheet`, or writes a private `note`."""

    label: str
    style: str = ""
    icon: str = ""
    hint: str = ""
    corner: str = ""
    seat: int | None = None
    """The seat whose colour and initials it bears."""
    players: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    sheet: str = ""
    query: tuple[tuple[str, str | int], ...] = ()
    note: str | None = None

    def logging(self, *moves: Move) -> "Button":
        return self._replace(moves=moves)

    def opening(self, sheet: str, **query: str | int) -> "Button":
        return self._replace(sheet=sheet, query=tuple((k.rstrip("_"), v) for k, v in query.items()))

    def doubtful(self) -> "Button":
        """By what the app knows this cannot be. It can be tapped all the same."""
        return self._replace(style=f"{self.style} doubtful")

    def seatless(self) -> "Button":
        """Its form supplies the seat, so it need not be sent again when the turn moves on."""
        seat = self.moves[0].seat
        return self._replace(moves=tuple(replace(m, seat=None) if m.seat == seat else m for m in self.moves))


class Group(NamedTuple):
    layout: str
    buttons: Sequence[Button]
    title: str = ""
    own_title: str = ""
    """For the player whom the table waits for, if they read another."""


def value_of(*moves: Move | Face | dict[str, object]) -> Markup:
    """Moves, or a card, as JSON that is safe between single quotes in HTML."""
    text = msgspec.json.encode(moves[0] if len(moves) == 1 else moves).decode()
    return Markup(text.translate(_UNSAFE_IN_ATTRIBUTE))


def offered(state: State, button: Button, *moves: Move) -> list[Button]:
    """The button, or nothing if the rules forbid its moves. Counts can be wrong, so they forbid nothing."""
    button = button.logging(*moves)
    try:
        for move in moves:
            state = referee.apply(state, move)
    except Refusal as refusal:
        return [button.doubtful()] if refusal.code in COUNT_REFUSALS else []
    return [button]


def seat_button(state: State, seat: int) -> Button:
    return Button(state.name(seat), seat=seat, players=state.setup.players)


def card_button(state: State, card: Card) -> Button:
    label = card_name(card) + (" ★" if card.star and not card.catch_all else "")
    shows_left = card.counted and not card.catch_all and state.pile_is_whole and card.is_hand_card
    style = "card event" if card.kind == "event" else "card"
    return Button(label, style, card_icon(card), corner=str(state.remaining[card.id]) if shows_left else "")


def drawn_cards(state: State, draw: Move) -> list[tuple[Button, Move]]:
    """The three things that a draw can be."""
    deck = state.setup.deck
    found = [
        (Button(_("Safe card"), "primary", "check"), draw),
        (Button(card_name(deck.cthulhu), "danger", "skull"), replace(draw, card=deck.cthulhu.id)),
    ]
    if len(deck.events) == 1 and not deck.events[0].catch_all:
        found.insert(0, (Button(_("Event"), "event", "zap"), replace(draw, card=deck.events[0].id)))
    elif deck.events:
        found.insert(0, (Button(_("Event"), "event", "zap"), replace(draw, event=True)))
    return found


def in_the_game(state: State, cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card.copies or state.copies[card.id] or not card.counted]


def most_played(state: State, dealt: Deck, plays: dict[str, int]) -> list[Card]:
    """The action cards, in an order that holds for the whole game: cards named since the deal come last."""

    def rank(card: Card) -> tuple[bool, int, int]:
        at_the_deal = dealt.by_id.get(card.id)
        return (False, -plays.get(card.id, 0), -at_the_deal.copies) if at_the_deal else (True, 0, 0)

    return sorted(in_the_game(state, state.setup.deck.of_kind("action")), key=rank)
