"""The app as the worker calls it: one request at a time, with no server in between."""

from http.cookies import SimpleCookie
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

from flask import request
from jinja2 import FileSystemBytecodeCache
from werkzeug.test import EnvironBuilder, run_wsgi_app

from companion.engine.refusal import Refusal
from companion.pocket import routes
from companion.pocket.files import PhoneFiles, open_tables
from companion.pocket.own_screen import OwnScreen
from companion.store.database import DatabaseProblem
from companion.web.app import create_app
from companion.web.context import Hosting

COMPILED_TEMPLATES = Path(__file__).with_name("compiled_templates")
MOST_REDIRECTS = 10
_UNSAVED = "companion.unsaved"


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    address: str
    """Where it came from, after redirects."""
    to_save: list[str]
    """The files that must be in the phone's storage before anyone sees this reply."""
    update: dict[str, str] | None = None
    """What a live stream would have brought."""


class Pocket:
    def __init__(self, folder: Path, prefix: str) -> None:
        """`prefix` is the path that the site is published under, without a last slash."""
        self.folder, self.prefix = folder, prefix
        self.open()

    def open(self) -> None:
        self.files = PhoneFiles(self.folder)
        problem = None
        try:
            self.tables = open_tables(self.files.games)
        except DatabaseProblem as found:
            # The file stays as it is. An empty one lets the app say so, and take a backup in its place.
            problem, self.tables = found, open_tables(self.folder / "empty.sqlite3")
        self.screen = OwnScreen()
        self.app = create_app(self.tables, Hosting(pocket=True), self.screen)
        self.app.extensions["pocket"] = routes.Storage(self.files, problem)
        self.app.before_request(_refuse_if_unsaved)
        self.app.register_blueprint(routes.blueprint)
        if COMPILED_TEMPLATES.is_dir():
            self.app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))

    def close(self) -> None:
        self.tables.close()

    def answer(
        self, method: str, address: str, headers: dict[str, str], body: bytes = b"", unsaved: bool = False
    ) -> Reply:
        """`unsaved` means that its changes could not be stored and were taken back, so it is refused."""
        changed: set[Path] = set()
        body = bytes(body)  # Pyodide hands over a memoryview.
        self.screen.message = None
        for _ in range(MOST_REDIRECTS):
            reply = self._call(method, address, headers, body, unsaved, changed)
            location = dict(reply.headers).get("Location")
            if not location:
                break
            address = urljoin(address, location)
            if reply.status not in (307, 308):
                method, body = "GET", b""
        if changed:
            self.files.write_cookies()  # A table is never stored without the secret that opens it.
            changed.add(self.files.cookie_file)
        return reply._replace(to_save=sorted(path.name for path in changed), update=self.screen.message)

    def _call(
        self,
        method: str,
        address: str,
        headers: dict[str, str],
        body: bytes,
        unsaved: bool,
        changed: set[Path],
    ) -> Reply:
        files, database = self.files, self.tables.store.db.conn
        writes = database.total_changes
        environ = EnvironBuilder(
            "/" + address.partition("#")[0].removeprefix(self.prefix).lstrip("/"),
            f"http://localhost{self.prefix}/",
            method=method,
            headers=[*headers.items(), ("Cookie", "; ".join(map("=".join, files.cookies.items())))],
            data=body,
            environ_base={"REMOTE_ADDR": "127.0.0.1", _UNSAVED: unsaved},
        ).get_environ()
        chunks, status, reply_headers = run_wsgi_app(self.app, environ, buffered=True)

        for header in reply_headers.getlist("Set-Cookie"):
            for name, cookie in SimpleCookie(header).items():
                if files.cookies.get(name) != cookie.coded_value:
                    files.cookies[name] = cookie.coded_value
                    changed.add(files.cookie_file)
        if database.total_changes != writes:
            changed.add(files.games)
        if files.incoming.exists():
            self.close()
            files.put_incoming_in_place()
            files.write_cookies()
            changed |= {files.games, files.replaced}
            self.open()
        return Reply(int(status[:3]), reply_headers.to_wsgi_list(), b"".join(chunks), address, [])


def _refuse_if_unsaved() -> None:
    if request.environ[_UNSAVED]:
        raise Refusal(
            "storage", "Not saved: this phone’s storage is full or refused. Your earlier moves are kept."
        )
