"""Writing notes, and gathering everything that a phone can get from a table."""

import json

from tests.web.routes import paths
from tests.web.support import HTMX


def note(phone, hand=(), top=()):
    """A card is an id with an optional label, such as "other Fog", or None for an ordinary one."""
    for field, cards in (("mark", hand), ("next", top)):
        for card in cards:
            face = json.dumps(card.split()) if card else ""
            reply = phone.post("/notes", {field: face}, follow_redirects=False)
            assert reply.status == 303, reply.words


def everything(table, phone, headers=HTMX):
    """Each reply by its address, with the sheets opened for the first seat and the game at its last step."""
    return {
        path: phone.request("GET", path if "?" in path else f"{path}?seat=0&line=1&step=99", headers=headers)
        for path in paths(table.host.app, table.code, "GET")
    }
