"""The rules, and the reason for what is on the screen."""

from flask import Blueprint, Response

from companion.engine.setup import Deal, Rules, deal
from companion.tables.presets import practice_deck
from companion.views import rulings
from companion.web.pages import go_to, page, sheet_html
from companion.web.table_page import over_the_table
from companion.web.visitor import visit

blueprint = Blueprint("referee", __name__)


@blueprint.get("/referee")
@blueprint.get("/t/<code>/referee")
def referee(code: str | None = None) -> Response:
    return rules(code)


@blueprint.get("/rules")
@blueprint.get("/t/<code>/rules")
def rules(code: str | None = None) -> Response:
    here = visit(code) if code else None
    dealt: Deal | None = None
    chosen, deck = (here.table.rules, here.table.deck) if here else (Rules(), practice_deck())
    if here and here.live.current and here.live.playing:
        setup = here.live.current.game.setup
        chosen, deck, dealt = setup.rules, setup.deck, deal(setup.deck, setup.rules, len(setup.players))
    return page(
        "referee/rules.html", here, rules=chosen, deck=deck, dealt=dealt, topics=rulings.reference(chosen)
    )


@blueprint.get("/t/<code>/do/why")
def why(code: str) -> Response:
    here = visit(code)
    if here.live.current is None:
        return go_to(here.home)
    points = rulings.why(here.live.current.game.state)
    return over_the_table(here, sheet_html("referee/why", here, points=points))
