"""Writing notes, and gathering everything that a phone can get from a table."""

import json
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import islice, product
from urllib.parse import urlencode

from companion.web.sheets import _SHEETS
from tests.serving import Server
from tests.web.support import HTMX

_ARGUMENTS = {
    "name": [*_SHEETS, "why"],
    "number": [1],
    "template": ["share", "card"],
    "ending": ["csv", "json"],
}


def note(phone, hand=(), top=()):
    """A card is an id with an optional label, such as "other Fog", or None for an ordinary one."""
    for field, cards in (("mark", hand), ("next", top)):
        for card in cards:
            face = json.dumps(card.split()) if card else ""
            reply = phone.post("/notes", {field: face}, follow_redirects=False)
            assert reply.status == 303, reply.words


def addresses(table):
    """From the app's own routes, so that a new page is covered at once. The stream needs a real server."""
    for rule in table.host.app.url_map.iter_rules():
        if "GET" in rule.methods and "code" in rule.arguments and not rule.rule.endswith("/live"):
            names = sorted(rule.arguments - {"code"})
            for values in product(*(_ARGUMENTS[name] for name in names)):
                _host, path = rule.build({"code": table.code, **dict(zip(names, values, strict=True))})
                yield f"{path}?seat=0&step=99"


def everything(table, phone, headers=HTMX):
    """Each reply by its address."""
    return {url: phone.request("GET", url, headers=headers) for url in ["/", *addresses(table)]}


@contextmanager
def served(table):
    """The table moves to a real server, where its phones keep their cookies."""
    table.host.close()
    with Server(table.host.database) as server:
        yield server
    table.host.start()


def post(server, phone, path, form):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        headers = _cookie(phone) | {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", phone.home + path, urlencode(form), headers)
        assert connection.getresponse().status == 303


@contextmanager
def listening(server, phone):
    """Gives a function that waits for the next message, passing over heartbeats."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        connection.request("GET", f"{phone.home}/live", headers=_cookie(phone))
        with connection.getresponse() as stream:
            lines = islice(stream, 200)
            messages = (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))
            yield partial(next, filter(None, messages))


def _cookie(phone):
    return {"Cookie": f"phone={phone.secret}"} if phone.secret else {}
