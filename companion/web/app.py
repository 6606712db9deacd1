"""The app factory."""

from functools import lru_cache, partial

from flask import Flask, request
from jinja2 import Environment, StrictUndefined
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from companion.resources import TEMPLATES
from companion.tables.codes import spaced_code
from companion.tables.presets import is_practice
from companion.tables.service import Tables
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
from companion.web.audience import Audiences
from companion.web.buttons import value_of
from companion.web.chances import defence_chance, percent
from companion.web.context import Hosting, Shared
from companion.web.language import LANGUAGES, _, card_name, current_language, face_name, ngettext
from companion.web.pages import htmx
from companion.web.screen import Screen


def create_app(tables: Tables, hosting: Hosting) -> Flask:
    app = Flask(__name__, template_folder=TEMPLATES, static_folder=None)
    app.debug = False
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = guards.MAX_REQUEST_BYTES
    _set_up_templates(app.jinja_env)
    htmx.init_app(app)

    audiences = Audiences(partial(Screen, app.jinja_env))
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
        chosen = _first_known_language(request.environ.get("HTTP_ACCEPT_LANGUAGE", "")[:200])
    current_language.set(chosen)


@lru_cache
def _first_known_language(header: str) -> str:
    tags = (tag for tag, quality in parse_accept_header(header, LanguageAccept) if quality)
    wanted = (tag.lower().replace("_", "-").partition("-")[0] for tag in tags)
    return next((language for language in wanted if language in LANGUAGES), "en")
