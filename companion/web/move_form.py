"""From a tapped button, and the form around it, to a tap."""

from typing import Any, get_args
from urllib.parse import parse_qsl

from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from companion.engine.catch_up import Turn
from companion.engine.moves import Move
from companion.engine.refusal import malformed
from companion.engine.setup import MAX_PLAYERS
from companion.formats.json_text import parse_json
from companion.formats.record import move_from_json
from companion.formats.structs import checked_choice, convert, too_many
from companion.tables.codes import hashed
from companion.tables.games import MAX_KEY
from companion.tables.taps import Tap
from companion.views.buttons import TYPED_CARD
from companion.views.language import _
from companion.web.pages import typed_number

MOST_WAITING_TAPS = 50
MOVES_IN_ONE_TAP = 3 * MOST_WAITING_TAPS

Form = MultiDict[str, str]


def taps_in(form: Form, phone: str | None, typed_card: str | None) -> list[Tap]:
    """Those that were waiting on the phone, and then the form's own."""
    if len(waiting := form.getlist("waiting")) > MOST_WAITING_TAPS:
        raise too_many("waiting", MOST_WAITING_TAPS)
    return [
        *(_tap_in(Form(parse_qsl(each)), phone, None) for each in waiting),
        _tap_in(form, phone, typed_card),
    ]


def _tap_in(form: Form, phone: str | None, typed_card: str | None) -> Tap:
    value = parse_json(form.get("move", ""))
    if len(values := value if isinstance(value, list) and value else [value]) > MOVES_IN_ONE_TAP:
        raise too_many("move", MOVES_IN_ONE_TAP)
    turns = (form.get(f"turn{place}", "drew") for place in range(MAX_PLAYERS + 1))
    return Tap(
        # Without the script there is no key, but one screen can only lead to one move anyway.
        form.get("key", "")[:MAX_KEY] or hashed(repr((phone, list(form.items())))),
        form.get("stamp", ""),
        tuple(_with_typed_card(_move_in(convert(each, dict, "move"), form), typed_card) for each in values),
        tuple(checked_choice(turn, "turn", get_args(Turn)) for turn in turns),
        "sure" in form,
        "round" in form,
    )


def _move_in(fields: dict[str, Any], form: Form) -> Move:
    """A button may leave its seat to the form, and a count what is typed or chosen beside it."""
    if fields.get("type") == "end_turn" and "seat" not in fields:
        fields["seat"] = typed_number(form.get("seat"), "seat")
    if fields == {"type": "repair"}:
        if hands := [form[name] for seat in range(MAX_PLAYERS) if (name := f"hand{seat}") in form]:
            fields["hands"] = [typed_number(cards, _("Hands")) for cards in hands]
        else:
            fields["deck"] = typed_number(form.get("deck"), _("Deck"))
    if fields.get("type") == "repair" and form.get("active"):
        fields["active"] = typed_number(form["active"], "active")
    return move_from_json(fields)


def _with_typed_card(move: Move, card_id: str | None) -> Move:
    if move.moves:
        return replace(move, moves=tuple(_with_typed_card(each, card_id) for each in move.moves))
    if move.card == TYPED_CARD and card_id is None:
        raise malformed("Type the card’s name first.")
    return replace(move, card=card_id) if move.card == TYPED_CARD else move
