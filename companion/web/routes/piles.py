"""The piles of the running game, and counting the real discard pile."""

from collections import Counter

from flask import Blueprint, Response

from companion.tables.learning import taught
from companion.views.piles import pile_rows, piles_values
from companion.web.pages import go_to, page
from companion.web.visitor import visit

blueprint = Blueprint("piles", __name__)


@blueprint.get("/t/<code>/piles")
def piles(code: str) -> Response:
    here = visit(code)
    if not here.live.current:
        return go_to(here.home)
    return page("piles/piles.html", here, **piles_values(taught(here.live), not here.table.counts_only))


@blueprint.get("/t/<code>/piles/count")
def count(code: str) -> Response:
    here = visit(code)
    if not (here.is_member and here.live.playing):
        return go_to(here.home)
    stored, state = here.live.require_game(), taught(here.live).state
    cards = {row.card.id: row.card for row in pile_rows(state, state.setup.deck.hand_cards)}
    logged = Counter(face.card for face in state.discard)
    return page("piles/count.html", here, stored=stored, cards=cards.values(), logged=logged)
