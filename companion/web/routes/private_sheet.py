"""The private sheet: a seat's notes, and the odds that follow from them."""

import msgspec
from flask import Blueprint, Response, abort, request

from companion.engine.cards import MAX_NAME, Face
from companion.formats.json_text import as_text
from companion.tables import note_keeping as notes
from companion.views import buttons
from companion.web.context import shared
from companion.web.pages import go_to, sheet_html
from companion.web.table_page import over_the_table
from companion.web.visitor import member_visit, visit

blueprint = Blueprint("private_sheet", __name__)


@blueprint.get("/t/<code>/notes")
def own_notes(code: str) -> Response:
    here = visit(code)
    if here.live.current is None or here.seat_number is None:
        return go_to(here.home)
    game = here.live.current.game
    deck = game.setup.deck
    html = sheet_html(
        "private_sheet/notes",
        here,
        mine=notes.own_view(here.live, here.phone),
        deck=deck,
        names=game.setup.players,
        seats_in=game.state.seats_in,
        seat=here.seat_number,
        hand_faces=buttons.hand_faces(game),
        deck_faces=[Face(deck.cthulhu.id), *buttons.faces(game, deck.events)],
    )
    return over_the_table(here, html)


def _face(text: str) -> Face:
    try:
        face = msgspec.json.decode(text, type=Face)
    except msgspec.DecodeError:
        abort(400)
    as_text(face.card, "card", MAX_NAME)
    if face.label is not None:
        as_text(face.label, "label", MAX_NAME)
    return face


def _without_one(hand: notes.Hand, face: Face) -> notes.Hand:
    return hand[: hand.index(face)] + hand[hand.index(face) + 1 :] if face in hand else hand


@blueprint.post("/t/<code>/notes")
def write_note(code: str) -> Response:
    here, form = member_visit(code), request.form.to_dict()
    at = (shared().tables, here.code, here.phone)
    match next(iter(form.items()), None):
        case "mark", face:
            notes.note_hand(*at, lambda hand: (*hand, _face(face)))
        case "unmark", face:
            notes.note_hand(*at, lambda hand: _without_one(hand, _face(face)))
        case "clear", "hand":
            notes.note_hand(*at, lambda hand: ())
        case "next", face:
            notes.note_top(*at, lambda top: (*top, _face(face) if face else None))
        case "clear", "top":
            notes.note_top(*at, lambda top: ())
        case "reordered", _:
            notes.note_reordering(*at)
        case _:
            abort(400)
    return go_to(f"{here.home}/notes")
