"""The sheets that slide over the table for the rarer moves. Each is a template with a function here."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from companion.engine.cards import catch_all_among
from companion.engine.game import Game
from companion.engine.moves import Move, MoveType
from companion.engine.state import OpenEvent
from companion.engine.view import view_of
from companion.views import buttons
from companion.views.buttons import Button, offered, value_of
from companion.views.language import _, card_name
from companion.web.pages import go_to, sheet_html
from companion.web.table_page import over_the_table
from companion.web.visitor import visit

blueprint = Blueprint("sheets", __name__)

Values = dict[str, Any]


def _cards(game: Game, seat: int) -> Values:
    move_type: MoveType = "discard" if request.args.get("as") == "discard" else "play"
    deck = game.setup.deck
    cards, others = [], []
    for face in buttons.hand_faces(game):
        label, move = buttons.face_label(game, face), Move(move_type, seat, face.card, face.label)
        if allowed := offered(game.state, label, move, hint=deck.by_id[face.card].text):
            cards += allowed
        else:  # Tapping it explains the rule, and offers to catch up.
            others.append(Button(label, value_of(move), doubtful=True))
    return {
        "move_type": move_type,
        "cards": cards,
        "others": others,
        "catch_all": catch_all_among(deck.hand_cards),
    }


def _draw(game: Game, seat: int) -> Values:
    move_type: MoveType = "end_turn" if request.args.get("as") == "end_turn" else "draw"
    deck = game.setup.deck
    likely = buttons.event_faces(game)
    return {
        "move_type": move_type,
        "cthulhu": deck.cthulhu,
        "events": [(face, face not in likely) for face in buttons.faces(game, deck.events)],
        "deck": deck,
        "only_events": "events" in request.args,
        "may_be_a_missed_turn": move_type == "draw"
        and game.state.phase == "turn"
        and seat != game.state.active,
    }


def _effect(game: Game, seat: int) -> Values:
    return {"plain": [button for each in buttons.plain_effects(game.state).values() for button in each]}


def _transfer(game: Game, seat: int) -> Values:
    deck, from_pile = game.setup.deck, request.args.get("from") == "discard"
    on_pile = dict.fromkeys(face.card for face in reversed(game.state.discard))
    seen = (
        [deck.by_id[card] for card in on_pile]
        if from_pile
        else [c for c in deck.hand_cards if not c.catch_all]
    )
    return {"source": "discard" if from_pile else seat, "seen": [(card.id, card_name(card)) for card in seen]}


def _counts(game: Game, seat: int) -> Values:
    state = game.state
    return {
        "deck": game.setup.deck,
        "copies": state.copies,
        "piles": Counter(face.card for face in (*state.discard, *state.removed)),
        "elsewhere": state.set_aside + len(state.interrupts),
    }


def _name_event(game: Game, seat: int) -> Values:
    """A draw that is still the latest move is logged again with the name, and the Event stays open."""
    move, event = game.head.move, game.state.interrupt
    if move and move.type in ("end_turn", "draw") and move.card and isinstance(event, OpenEvent):
        return {"renaming": Button(_("Save"), value_of(Move("undo"), replace(move, label="")))}
    return {"renaming": Button(_("The Event is done"), value_of(Move("resolve", label="")))}


def _nothing_more(game: Game, seat: int) -> Values:
    return {}


_SHEETS: dict[str, Callable[[Game, int], Values]] = {
    "cards": _cards,
    "draw": _draw,
    "effect": _effect,
    "transfer": _transfer,
    "counts": _counts,
    "seat": _nothing_more,
    "who": _nothing_more,
    "swap": _nothing_more,
    "rearrange": _nothing_more,
    "name-event": _name_event,
    "fix": _nothing_more,
}


@blueprint.get("/t/<code>/do/<name>")
def sheet(code: str, name: str) -> Response:
    here = visit(code)
    if name not in _SHEETS:
        abort(404)
    if here.live.current is None:
        return go_to(here.home)
    stored = here.live.current
    game = stored.game
    if name != "seat":
        here.live.require_member(here.phone)
    asked = request.args.get("seat", "")
    seats = {str(seat): seat for seat in range(len(game.setup.players))} | {"me": here.seat_number}
    seat = game.state.waiting_on if (chosen := seats.get(asked)) is None else chosen
    html = sheet_html(
        f"sheets/{name}",
        here,
        view=view_of(game),
        stamp=stored.stamp,
        names=game.setup.players,
        seats_in=game.state.seats_in,
        seat=seat,
        **_SHEETS[name](game, seat),
    )
    return over_the_table(here, html)
