"""From a tapped button, and the form around it, to moves."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from companion.engine.cards import MAX_NAME, Deck
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.recovery import inserted_before
from companion.engine.refusal import Refusal, malformed
from companion.formats.json_text import as_integer, as_list, as_object, as_text, parse_json
from companion.formats.known_cards import known_card
from companion.formats.record import move_from_json
from companion.tables.deck_edits import card_named
from companion.tables.learning import newly_named
from companion.web.counts_form import correction
from companion.web.pages import typed_number

MOVES_IN_ONE_TAP = 8


def is_a_difference(form: Mapping[str, str]) -> bool:
    """Whether the form says what to change, and not what the screen showed."""
    return form.get("move") == "counts" or '"as_of"' in form.get("move", "")


def moves_from_form(form: Mapping[str, str], own_seat: int | None, box: Deck, game: Game) -> list[Move]:
    """A button's move may leave things to the form: no seat, the seat "me", or an empty card or label."""
    if form.get("move") == "counts":
        return [correction(form, game.state)]
    value = parse_json(form.get("move", ""))
    moves: list[Move] = []
    for each in as_list(value, "move", MOVES_IN_ONE_TAP) if isinstance(value, list) and value else [value]:
        fields = dict(as_object(each, "move"))
        if fields.get("seat") == "me":
            fields["seat"] = own_seat
        elif "seat" not in fields and form.get("seat"):
            fields["seat"] = typed_number(form["seat"], "seat")
        if fields.get("card") == "":
            fields["card"] = form.get("card") or None
        if fields.get("label") == "":
            moves += _with_typed_name(fields, form, box, game)
        elif fields.get("type") == "count_pile" and "as_of" in fields:
            moves.append(
                _counted_as_of(as_integer(fields.pop("as_of"), "as_of"), move_from_json(fields), game)
            )
        else:
            moves.append(move_from_json(fields))
    return moves


def _with_typed_name(
    fields: dict[str, Any], form: Mapping[str, str], box: Deck, game: Game
) -> Iterator[Move]:
    """A name that the game already knows, however it is spelt, means that card. Any other makes a card."""
    if not (typed := " ".join(form.get("label", "").split())):
        raise malformed("Type the card’s name first.")
    typed, deck = as_text(typed, "label", MAX_NAME), game.setup.deck
    if fields.get("type") == "resolve":
        yield move_from_json(fields | {"label": typed})
        return
    move = move_from_json(fields | {"label": None})
    if (card := card_named(deck, typed)) is None:
        unnamed = deck.by_id.get(move.card or "")
        if unnamed is None or not unnamed.catch_all or (known_card(typed) or unnamed).kind != unnamed.kind:
            raise Refusal("wrong_kind", "{card} cannot be one of this game’s unnamed cards.", card=typed)
        card = replace(newly_named(typed, unnamed, deck, box), star="star" in form and unnamed.is_hand_card)
        yield Move("define", entry=card)
    yield replace(move, card=card.id)


def _counted_as_of(line: int, count: Move, game: Game) -> Move:
    """The count goes in where it began, so what the others have played since lies on top."""
    since = [step for step in game.steps()[max(line, 0) + 1 :] if step.move and step.move.type != "amend"]
    return inserted_before(since[0], [count]) if since else count
