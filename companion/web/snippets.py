"""Most of a board is the same from move to move and from phone to phone, so it is drawn once."""

import hashlib
from collections.abc import Callable

import msgspec
from cachetools import LRUCache
from flask import g, request
from markupsafe import Markup

from companion.views.language import current_language

KEPT_CHARACTERS = 1_000_000

_drawn = LRUCache[object, str](KEPT_CHARACTERS, getsizeof=len)


def snippet(macro: Callable[..., str], *values: object) -> str:
    """For a small macro that rests on nothing but its values, the language and the table's address."""
    digest = hashlib.blake2s(msgspec.msgpack.encode(values, enc_hook=str)).digest()
    key = macro, digest, current_language.get(), g.get("table_code"), request.script_root
    if (html := _drawn.get(key)) is None:
        html = _drawn[key] = macro(*values)
    return html


def part(html: str) -> Markup:
    """Marks one element with an id, which a phone redraws alone if only such parts have changed."""
    return Markup(f"<!---->{html}<!---->")
