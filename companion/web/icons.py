"""The vendored icons. Every whole page holds them once, so a live update only names them."""

import re
from functools import cache

from markupsafe import Markup

from companion.resources import STATIC


@cache
def _drawings() -> dict[str, str]:
    files = sorted((STATIC / "vendor" / "lucide").glob("*.svg"))
    return {
        file.stem: re.sub(r"(?s)^.*?<svg.*?>|</svg>|\n\s*", "", file.read_text("utf-8")) for file in files
    }


@cache
def icon_sprite() -> Markup:
    symbols = (
        f'<symbol id=i-{name} viewBox="0 0 24 24">{drawing}</symbol>' for name, drawing in _drawings().items()
    )
    return Markup(f"<svg hidden>{''.join(symbols)}</svg>")


@cache
def icon(name: str) -> Markup:
    if name not in _drawings():
        raise LookupError(f"static/vendor/lucide has no {name}.svg")
    return Markup(f"<svg class=icon aria-hidden=true><use href=#i-{name} /></svg>")
