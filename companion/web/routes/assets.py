"""Static files: compressed once, and cached for good under an address that changes with their content."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, Response, abort, request, url_for

from companion.resources import STATIC
from companion.web.snippets import snippet

blueprint = Blueprint("assets", __name__)
blueprint.add_app_template_global(snippet)

# Not from the system, whose table of types can be wrong on Windows.
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
}
# Comments, and the space around braces and after punctuation.
_CSS_PADDING = re.compile(rb"/\*.*?\*/\s*|(?<=[{};:,])\s+|\s+(?=[{}])", re.DOTALL)
# Comments and indents. Every line keeps its number.
_JS_PADDING = re.compile(rb"^ *//.*|^ +|(?<=;) // .*", re.MULTILINE)


class Asset(NamedTuple):
    mimetype: str
    plain: bytes
    compressed: bytes
    fingerprint: str


@cache
def _assets() -> dict[str, Asset]:
    files = {
        path.relative_to(STATIC).as_posix(): path.read_bytes()
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in _TYPES
    }
    # One request brings the styles of every area, with the base first.
    styles = sorted(
        (name for name in files if name.startswith("css/")), key=lambda name: name != "css/base.css"
    )
    files["style.css"] = _CSS_PADDING.sub(b"", b"".join(map(files.pop, styles)))
    # Modules import each other by plain names, so their fingerprint is in the name of their folder.
    modules = {name: _JS_PADDING.sub(b"", files.pop(name)) for name in list(files) if name.startswith("js/")}
    folder = f"js-{_fingerprint(b''.join(modules.values()))}"
    return {
        name: Asset(_TYPES[Path(name).suffix], data, gzip.compress(data), _fingerprint(data))
        for name, data in (files | {folder + name[2:]: data for name, data in modules.items()}).items()
    }


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def asset_names() -> list[str]:
    return list(_assets())


def asset_url(name: str) -> str:
    if name.startswith("js/"):
        served = (each for each in _assets() if each.startswith("js-") and each.endswith(name[2:]))
        return url_for("assets.static_file", name=next(served))
    return url_for("assets.static_file", name=name, v=_assets()[name].fingerprint)


@blueprint.get("/static/<path:name>")
def static_file(name: str) -> Response:
    asset = _assets().get(name) or abort(404)
    response = Response(asset.plain, mimetype=asset.mimetype)
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = asset.compressed, "gzip"
    response.vary.add("Accept-Encoding")
    lasting = name.startswith("js-") or request.args.get("v") == asset.fingerprint
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if lasting else "max-age=3600"
    return response
