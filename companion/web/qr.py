"""A table's address, and its QR code."""

import io
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from flask import request

from companion.web.context import shared
from companion.web.host_names import is_loopback

if TYPE_CHECKING:
    import qrcode

# From the 256-colour palette, since themes redefine the first sixteen.
_WHITE_ON_BLACK, _OWN_COLOURS = "\x1b[38;5;231;48;5;16m", "\x1b[0m"


def table_urls(code: str) -> list[str]:
    """Best first. An address that has just worked from another device leads."""
    hosting = shared().hosting
    bases = shared().base_urls()
    used = f"http://{request.host}"
    if request.host and not hosting.public_url and not is_loopback(_host_of(used)):
        own, visitor = [_host_of(base) for base in bases], request.remote_addr or ""
        elsewhere = not is_loopback(visitor) and visitor not in own
        bases.insert(0 if elsewhere or is_loopback(own[0]) else len(bases), used)
    return [f"{base}/t/{code}" for base in dict.fromkeys(bases)]


def _host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def _code_of(url: str, border: int) -> "qrcode.QRCode[Any]":
    import qrcode  # The pocket edition lacks it, and has nobody to invite.

    code = qrcode.QRCode(border=border)
    code.add_data(url)
    return code


def qr_svg(url: str) -> str:
    """Black on white, in crisp squares: the library's own SVG is transparent and sized in millimetres."""
    rows = _code_of(url, 4).get_matrix()
    squares = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    size = len(rows)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size * 8}" '
        f'height="{size * 8}" shape-rendering="crispEdges">'
        f'<path fill="#fff" d="M0 0h{size}v{size}H0z"/><path d="{squares}"/></svg>'
    )


def qr_text(url: str) -> str:
    """For a terminal. The blocks are the light squares, so it sets both colours."""
    drawing = io.StringIO()
    _code_of(url, 2).print_ascii(drawing, invert=True)
    lines = drawing.getvalue().replace("\N{NO-BREAK SPACE}", " ").splitlines()
    return "".join(f"{_WHITE_ON_BLACK}{line}{_OWN_COLOURS}\n" for line in lines)
