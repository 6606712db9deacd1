"""From a tapped button, and the form around it, to moves."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from companion.engine.cards import Card, Face
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.refusal import Refusal, malformed
from companion.engine.state import State
from companion.formats.json_text import as_list, as_object, parse_json
from companion.formats.known_cards import folded, known_card
from companion.formats.record import move_from_json
from companion.tables.deck_edits import card_named
from companion.views.language import _, card_name
from companion.web.pages import typed_number

MOVES_IN_ONE_TAP = 3


def moves_from_form(form: Mapping[str, str], game: Game, own_seat: int | None) -> list[Move]:
    """A button's move may leave things to the form: no seat, the seat "me", or an empty card or label."""
    if form.get("move") == "counts":
        # A count that was left alone may since have been changed by someone else's move.
        edited = {name: typed for name, typed in form.items() if typed != form.get(f"shown:{name}")}
        return [_correction(edited, game.state)]
    value = parse_json(form.get("move", ""))
    values = as_list(value, "move", MOVES_IN_ONE_TAP) if isinstance(value, list) and value else [value]
    return [
        move_from_json(_completed(dict(as_object(each, "move")), form, game, own_seat)) for each in values
    ]


def _completed(
    move: dict[str, Any], form: Mapping[str, str], game: Game, own_seat: int | None
) -> dict[str, Any]:
    if move.get("seat") == "me":
        move["seat"] = own_seat
    elif "seat" not in move and form.get("seat"):
        move["seat"] = typed_number(form["seat"], "seat")
    if move.get("card") == "":
        move["card"] = form.get("card") or None
    if move.get("label") == "":
        move |= _named(move, " ".join(form.get("label", "").split()), game)
    return move


def _named(move: dict[str, Any], typed: str, game: Game) -> dict[str, str | None]:
    """A name that the game already knows, however it is spelt, means that card."""
    if not typed:
        raise malformed("Type the card’s name first.")
    known = known_card(typed)
    wanted = folded(known.name if known else typed)
    if move.get("type") != "resolve" and (card := card_named(game.setup.deck, typed)):
        return {"card": card.id, "label": None}
    earlier = (face.label for face in game.named if folded(face.label or "") == wanted)
    return {"label": next(earlier, known.name if known else typed)}


def _correction(form: Mapping[str, str], state: State) -> Move:
    """Only what was changed goes into the move."""
    deck = state.setup.deck
    seats = range(len(state.hands))
    hands = tuple(typed_number(form.get(f"hand:{s}"), state.name(s), default=state.hands[s]) for s in seats)
    copies = {
        card.id: count
        for card in deck.cards
        if (count := _count(form, "copies", card, state.copies[card.id])) != state.copies[card.id]
    }
    size = typed_number(form.get("deck"), _("Deck"), default=state.deck)
    active = typed_number(form["active"], "active") if form.get("active") else None
    move = Move(
        "repair" if copies or state.interrupts else "correct",
        deck=None if size == state.deck else size,
        hands=None if hands == state.hands else hands,
        active=active,
        discard=_recounted(form, "discard", state.discard, deck.hand_cards),
        removed=_recounted(form, "removed", state.removed, deck.events),
        copies=copies or None,
    )
    if move == Move(move.type):
        raise Refusal("no_change", "Nothing was changed, so there is nothing to save.")
    return move


def _count(form: Mapping[str, str], pile: str, card: Card, default: int) -> int:
    return typed_number(form.get(f"{pile}:{card.id}"), card_name(card), default=default)


def _recounted(
    form: Mapping[str, str], name: str, pile: tuple[Face, ...], cards: tuple[Card, ...]
) -> tuple[str, ...] | None:
    """The pile with the typed counts: surplus copies go from the top, and missing ones are laid on it."""
    held = Counter(face.card for face in pile)
    # Anything above the most copies that a card can have is refused by the engine all the same.
    wanted = Counter({card.id: min(_count(form, name, card, held[card.id]), 1000) for card in cards})
    if wanted == held:
        return None
    kept = []
    for face in pile:
        if wanted[face.card] > 0:
            wanted[face.card] -= 1
            kept.append(face.card)
    return (*kept, *wanted.elements())
