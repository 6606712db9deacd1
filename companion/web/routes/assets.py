"""Static files: compressed once, and cached for good under an address that changes with their content."""

import gzip
import hashlib
from functools import cache
from typing import NamedTuple

from flask import Blueprint, Response, abort, request

from companion.resources import STATIC

blueprint = Blueprint("assets", __name__)

# Not from the system, whose table of types can be wrong on Windows.
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
}


class Asset(NamedTuple):
    mimetype: str
    plain: bytes
    compressed: bytes
    fingerprint: str


@cache
def _assets() -> dict[str, Asset]:
    found = {}
    for path in STATIC.rglob("*"):
        if path.suffix in _TYPES:
            data = path.read_bytes()
            asset = Asset(
                _TYPES[path.suffix], data, gzip.compress(data), hashlib.sha256(data).hexdigest()[:8]
            )
            found[path.relative_to(STATIC).as_posix()] = asset
    return found


def asset_url(name: str) -> str:
    return f"/static/{name}?v={_assets()[name].fingerprint}"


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
