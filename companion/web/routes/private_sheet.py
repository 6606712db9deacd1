"""The private sheet: a seat's notes, and the odds that follow from them."""

import msgspec
from flask import Blueprint, Response, abort, request, url_for

from companion.engine.cards import MAX_NAME, Face
from companion.formats.json_text import as_text
from companion.tables.learning import taught
from companion.tables.note_keeping import Notebook
from companion.views.private_sheet import VAGUE_FACES, PrivateSheet
from companion.web.context import shared
from companion.web.pages import go_to, sheet_html
from companion.web.table_page import over_the_table
from companion.web.visitor import member_visit, visit

blueprint = Blueprint("private_sheet", __name__)

# The sheet stops asking after this many cards. More can be added one at a time.
CARDS_IN_A_LOOK = 3
_TEMPLATES = {"look": "top_cards", "next": "top_cards", "hand": "hand"}


@blueprint.get("/t/<code>/notes")
def own_notes(code: str) -> Response:
    """All notes, or the one question that `ask` names."""
    here, ask = visit(code), request.args.get("ask", "")
    if here.live.current is None or here.seat_number is None:
        return go_to(here.home)
    notebook = Notebook(shared().tables, here.live, here.phone)
    html = sheet_html(
        f"private_sheet/{_TEMPLATES.get(ask, 'notes')}",
        here,
        notes=PrivateSheet(taught(here.live), notebook.seat, notebook.view()),
        ask=ask,
        back=request.args.get("back"),
    )
    return over_the_table(here, html)


@blueprint.post("/t/<code>/notes")
def write_note(code: str) -> Response:
    here, tables, form = member_visit(code), shared().tables, request.form.to_dict()
    with tables.changing(here.code) as live:
        notebook = Notebook(tables, live, here.phone)
        _write(notebook, form)
        noted, ask, back = len(notebook.view().top), form.get("ask"), form.get("back")
        if "look" in form or "next" in form:
            if noted < min(CARDS_IN_A_LOOK, live.require_game().game.state.deck):
                return go_to(url_for(".own_notes", ask="next", back=back))
            return go_to(url_for(".own_notes") if back == "notes" else here.home)
    return go_to(url_for(".own_notes", ask=ask, back=back))


def _write(notebook: Notebook, form: dict[str, str]) -> None:
    match form:
        case {"look": face}:
            notebook.begin_look(_top_face(face))
        case {"next": face}:
            notebook.change_top(lambda top: (*top, _top_face(face)))
        case {"forget": place}:
            notebook.change_top(lambda top: tuple(face for at, face in enumerate(top) if str(at) != place))
        case {"clear": "top"}:
            notebook.change_top(lambda top: ())
        case {"reordered": _}:
            notebook.announce_reordering()
        case {"mark": face}:
            notebook.mark(_face(face))
        case {"unmark": face}:
            notebook.unmark(_face(face))
        case {"gone": face}:
            notebook.rule_out(_face(face))
        case {"clear": "hand"}:
            notebook.clear_hand()
        case _:
            abort(400)


def _top_face(text: str) -> Face | None:
    return VAGUE_FACES[text] if text in VAGUE_FACES else _face(text)


def _face(text: str) -> Face:
    try:
        face = msgspec.json.decode(text, type=Face)
    except msgspec.DecodeError:
        abort(400)
    as_text(face.card, "card", MAX_NAME)
    if face.label is not None:
        as_text(face.label, "label", MAX_NAME)
    return face
