"""The app factory."""

import pkgutil
from collections.abc import Callable, MutableMapping
from contextlib import nullcontext
from importlib import import_module
from itertools import chain
from typing import Any

from flask import Flask, request
from flask.templating import Environment
from jinja2 import StrictUndefined

from companion.languages import LANGUAGES
from companion.resources import TEMPLATES
from companion.tables.codes import spaced_code
from companion.tables.presets import is_practice
from companion.tables.service import Tables, form_guard
from companion.views.buttons import value_of
from companion.views.cards import effect_name
from companion.views.chances import defence_chance, percent
from companion.views.initials import initials
from companion.views.language import _, card_name, current_language, ngettext
from companion.web import errors, guards, routes
from companion.web.context import Broadcaster, Hosting, NoBroadcaster, Shared
from companion.web.forms import OnceOnly
from companion.web.icons import icon, icon_sprite
from companion.web.limits import MAX_FORM_PARTS, MAX_REQUEST_BYTES
from companion.web.pages import htmx
from companion.web.routes import assets
from companion.web.snippets import part
from companion.web.visitor import fill_in_table_code


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """No template has its own. Jinja's chain of them took a seventh of the time to draw the table."""
        return self.globals


def create_app(
    tables: Tables,
    hosting: Hosting,
    broadcaster: Broadcaster | None = None,
    base_urls: Callable[[], list[str]] | None = None,
) -> Flask:
    """A server hands in the last two, the first being its tables' listener.

    Without them the app has no live updates, and one address.
    """
    app = Flask(__name__, template_folder=TEMPLATES, static_folder=None)
    app.jinja_environment = _Templates
    app.debug = False
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = MAX_REQUEST_BYTES
    app.config["MAX_FORM_PARTS"] = MAX_FORM_PARTS
    _set_up_templates(app.jinja_env)
    app.jinja_env.globals.update(pocket=hosting.pocket, approve_hint=hosting.approve_hint)
    htmx.init_app(app)

    broadcaster = broadcaster or NoBroadcaster()
    own_url = hosting.public_url or f"http://127.0.0.1:{hosting.port}"
    app.extensions["companion"] = Shared(tables, hosting, broadcaster, base_urls or (lambda: [own_url]))

    app.url_defaults(fill_in_table_code)
    app.before_request(_choose_language)
    app.teardown_request(_forget_request)
    app.teardown_request(guards.end_upload)
    app.before_request(guards.check_request)
    app.after_request(guards.finish_response)
    OnceOnly(app, tables)
    app.register_blueprint(errors.blueprint)
    for area in pkgutil.iter_modules(routes.__path__):
        app.register_blueprint(import_module(f"{routes.__name__}.{area.name}").blueprint)
    return app


def _set_up_templates(templates: Environment) -> None:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters["part"] = part
    templates.undefined = StrictUndefined
    templates.globals.update(
        _=_,
        ngettext=ngettext,
        language=current_language.get,
        languages={code: language.name for code, language in LANGUAGES.items()},
        icon=icon,
        icon_sprite=icon_sprite,
        asset=assets.asset_url,
        card_name=card_name,
        effect_name=effect_name,
        initials=initials,
        percent=percent,
        defence_chance=defence_chance,
        spaced_code=spaced_code,
        is_practice=is_practice,
        move_value=value_of,
    )


def _choose_language() -> None:
    """Not `best_match`, which prefers a later exact "en" to a first "de-CH"."""
    accepted = (tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality)
    wanted = chain([request.cookies.get("language", "")], accepted)
    current_language.set(next((language for language in wanted if language in LANGUAGES), "en"))


def _forget_request(error: BaseException | None) -> None:
    """A program that called the app goes on in English, and outside any form."""
    current_language.set("en")
    form_guard.set(nullcontext)
