"""Settling an argument, learning the game, and the reason for what is on the screen."""

from flask import Blueprint, Response, request

from companion.engine.setup import Rules
from companion.tables.presets import opening_rules
from companion.views import arguments, rulings
from companion.views.language import current_language
from companion.web.pages import go_to, page, sheet_html
from companion.web.table_page import over_the_table
from companion.web.visitor import Visit, visit

blueprint = Blueprint("referee", __name__)


def _rules_in_force(here: Visit | None) -> tuple[Rules, dict[str, str]]:
    """The table's rules, or those of the reader's language, with the changes that the address asks for."""
    if here is None:
        rules = opening_rules(current_language.get())
    else:
        rules = here.live.require_game().game.setup.rules if here.live.playing else here.table.rules
    changes = {}
    for name, group in arguments.options().items():
        if option := group.get(request.args.get(name, "")):
            rules, changes[name] = option.applied(rules), request.args[name]
    return rules, changes


@blueprint.get("/referee")
@blueprint.get("/t/<code>/referee")
def referee(code: str | None = None) -> Response:
    here = visit(code) if code else None
    rules, changes = _rules_in_force(here)
    return page("referee/referee.html", here, changes=changes, **arguments.hearing(rules, request.args))


@blueprint.get("/rules")
@blueprint.get("/t/<code>/rules")
def rules(code: str | None = None) -> Response:
    here = visit(code) if code else None
    rules, changes = _rules_in_force(here)
    return page(
        "referee/rules.html",
        here,
        rules=rules,
        changes=changes,
        options=arguments.options(),
        rulings=rulings.rulings(rules),
        reference=rulings.reference(rules),
    )


@blueprint.get("/t/<code>/do/why")
def why(code: str) -> Response:
    here = visit(code)
    if here.live.current is None:
        return go_to(here.home)
    ruling = rulings.why(here.live.current.game.head)
    return over_the_table(here, sheet_html("referee/why", here, ruling=ruling))
