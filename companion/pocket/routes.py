"""The one page that only the pocket edition has: where the games are kept, backing up and restoring."""

from datetime import date
from typing import NamedTuple, cast

from flask import Blueprint, Response, current_app, g, request, url_for

from companion.engine.refusal import malformed
from companion.pocket.files import PhoneFiles
from companion.store.database import DatabaseProblem, NewerDatabase
from companion.web.context import shared
from companion.web.pages import download, go_to, page
from companion.web.visitor import TABLES_LISTED

blueprint = Blueprint("pocket", __name__)


class Storage(NamedTuple):
    files: PhoneFiles
    problem: DatabaseProblem | None
    """Why the stored games cannot be opened."""


def _storage() -> Storage:
    return cast(Storage, current_app.extensions["pocket"])


@blueprint.url_value_preprocessor
def _read_a_large_upload(endpoint: str | None, values: object) -> None:
    """This runs before the guard that holds every other request to a few megabytes."""
    request.max_content_length = request.content_length
    g.backup = request.files.get("backup")


@blueprint.before_app_request
def _require_readable_games() -> Response | None:
    if _storage().problem and request.blueprint != blueprint.name:
        return go_to(url_for("pocket.storage"))
    return None


@blueprint.get("/storage")
def storage() -> Response:
    files, problem = _storage()
    return page(
        "pocket/storage.html",
        problem=problem and ("newer" if isinstance(problem, NewerDatabase) else "damaged"),
        lasting=request.headers.get("X-Lasting-Storage") == "true",
        can_swap=files.replaced.exists(),
        older_tables=shared().tables.store.tables()[::-1][TABLES_LISTED:],
    )


@blueprint.get("/storage/backup")
def back_up() -> Response:
    name = f"cthulhu-{date.today()}.sqlite3"
    return download(_storage().files.games.read_bytes(), name, "application/vnd.sqlite3")


@blueprint.post("/storage/restore")
def restore() -> Response:
    files = _storage().files
    if "swap" in request.form and files.replaced.exists():
        files.receive_backup(files.replaced.read_bytes())
    elif g.backup:
        files.receive_backup(g.backup.read())
    else:
        raise malformed("Choose a file first.")
    return go_to(url_for("front.front"))
