"""Static files: compressed once, and cached for good under an address that changes with their content."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, Response, abort, request, url_for

from companion.resources import STATIC
from companion.web.scripts import joined

blueprint = Blueprint("assets", __name__)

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
# Comments, and the space around braces and semicolons.
_CSS_PADDING = re.compile(rb"/\*.*?\*/\s*|(?<=[{};])\s+|\s+(?=[{}])", re.DOTALL)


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
    modules = {Path(name).name: data.decode() for name, data in files.items() if name.startswith("js/")}
    files["page.js"] = joined(modules).encode()
    return {
        name: Asset(
            _TYPES[Path(name).suffix], data, gzip.compress(data), hashlib.sha256(data).hexdigest()[:8]
        )
        for name, data in files.items()
    }


def asset_names() -> list[str]:
    return list(_assets())


def asset_url(name: str) -> str:
    return url_for("assets.static_file", name=name, v=_assets()[name].fingerprint)


@blueprint.get("/static/<path:name>")
def static_file(name: str) -> Response:
    asset = _assets().get(name) or abort(404)
    response = Response(asset.plain, mimetype=asset.mimetype)
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = asset.compressed, "gzip"
    response.vary.add("Accept-Encoding")
    lasting = request.args.get("v") == asset.fingerprint
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if lasting else "max-age=3600"
    return response
