"""The HTTP API of docs/record.md."""

from flask import Blueprint, Response, request

from companion.engine.refusal import Refusal
from companion.engine.view import view_of
from companion.formats.json_text import as_integer, as_object, as_text, parse_json
from companion.formats.record import move_from_json, record_to_json
from companion.tables.codes import hashed, new_secret
from companion.tables.games import MAX_KEY, log_moves
from companion.tables.imports import table_from_record
from companion.web.context import shared
from companion.web.errors import json_reply
from companion.web.qr import table_urls
from companion.web.visitor import count_new_table, find_table

blueprint = Blueprint("api", __name__)


def _bearer() -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return hashed(token.strip()) if scheme.lower() == "bearer" else None


@blueprint.get("/health")
def health() -> Response:
    shared().tables.notice_outside_changes()
    return json_reply({"status": "ok", "streams": shared().broadcaster.streams})


@blueprint.post("/api/tables")
def create_table() -> Response:
    count_new_table()
    token = new_secret()
    tables = shared().tables
    game = tables.aside(parse_json, request.get_data())
    code = table_from_record(tables, hashed(token), game, is_a_token=True).table.code
    return json_reply({"code": code, "token": token, "url": table_urls(code)[0]}, 201)


@blueprint.get("/api/tables/<code>")
def view(code: str) -> Response:
    return json_reply(view_of(find_table(code, _bearer()).require_game().game))


@blueprint.get("/api/tables/<code>/record")
def record(code: str) -> Response:
    stored = find_table(code, _bearer()).require_game()
    return json_reply(record_to_json(stored.game.opening, (entry.move for entry in stored.entries)))


@blueprint.post("/api/tables/<code>/moves")
def log_move(code: str) -> Response:
    bearer = _bearer()
    if bearer not in find_table(code, bearer).table.members:
        raise Refusal("unauthorized", "Send this table’s token as “Authorization: Bearer TOKEN”.")
    body = as_object(parse_json(request.get_data()), "request", ("version", "key", "move"))
    version, key = as_integer(body.get("version"), "version"), as_text(body.get("key"), "key", MAX_KEY)
    game = log_moves(
        shared().tables, code, bearer, [move_from_json(body.get("move"))], key=key, seen=version
    ).game
    return json_reply(view_of(game))
