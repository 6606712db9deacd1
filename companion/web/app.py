"""The app factory."""

from functools import partial
from typing import Any

from flask import Flask, request
from jinja2 import Environment, StrictUndefined

from companion.resources import TEMPLATES
from companion.tables.codes import spaced_code
from companion.tables.presets import is_practice
from companion.tables.service import LiveTable, Tables
from companion.web import (
    api,
    assets,
    decks,
    errors,
    guards,
    history,
    live,
    lobby,
    lookup,
    notes,
    play,
    settings,
    sheets,
    start,
)
from companion.web.audience import Audiences, Parts
from companion.web.board import PARTS, Board
from companion.web.buttons import value_of
from companion.web.chances import defence_chance, percent
from companion.web.context import Hosting, Shared
from companion.web.language import LANGUAGES, _, card_name, current_language, face_name, ngettext
from companion.web.pages import htmx


def create_app(tables: Tables, hosting: Hosting) -> Flask:
    app = Flask(__name__, template_folder=TEMPLATES, static_folder=None)
    app.debug = False
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = guards.MAX_REQUEST_BYTES
    _set_up_templates(app.jinja_env)
    htmx.init_app(app)

    audiences = Audiences(partial(_board_parts, app.jinja_env))
    tables.on_change, tables.on_outside_change = audiences.tell, audiences.dismiss_all
    app.extensions["companion"] = Shared(tables, audiences, hosting)

    app.before_request(_choose_language)
    app.before_request(guards.check_request)
    app.after_request(guards.finish_response)
    for module in (
        errors,
        assets,
        api,
        start,
        lobby,
        settings,
        decks,
        play,
        sheets,
        notes,
        lookup,
        history,
        live,
    ):
        app.register_blueprint(module.blueprint)
    return app


def _set_up_templates(templates: Environment) -> None:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.undefined = StrictUndefined
    templates.globals.update(
        _=_,
        ngettext=ngettext,
        language=current_language.get,
        languages=LANGUAGES,
        asset=assets.asset_url,
        card_name=card_name,
        face_name=face_name,
        percent=percent,
        defence_chance=defence_chance,
        spaced_code=spaced_code,
        is_practice=is_practice,
        move_value=value_of,
    )


def _choose_language() -> None:
    chosen = request.cookies.get("language")
    if chosen not in LANGUAGES:
        wanted = (
            tag.lower().replace("_", "-").partition("-")[0]
            for tag, quality in request.accept_languages
            if quality
        )
        chosen = next((language for language in wanted if language in LANGUAGES), "en")
    current_language.set(chosen)


def _board_parts(templates: Environment, table: LiveTable) -> Parts:
    macros: Any = templates.get_template("partials/board.html").module
    board = Board(table)
    parts = {name: getattr(macros, name)(board) for name in PARTS}
    parts |= {f"seat{seat}": macros.seat(board, seat) for seat in range(len(board.names))}
    return {name: str(html).replace("\n", "") for name, html in parts.items()}
