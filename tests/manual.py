"""The examples and tables of a page under docs/."""

import re

from tests.serving import ROOT


def _text(page):
    return (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", _text(page), re.DOTALL | re.MULTILINE)


def section(page, heading):
    return _text(page).split(f"# {heading}\n")[1].split("\n#")[0]


def rows(page, heading):
    return [line.split("|")[1:-1] for line in section(page, heading).splitlines() if line.startswith("|")][2:]


def is_shown(actual, shown):
    """An ellipsis stands for anything."""
    return re.fullmatch(".*".join(map(re.escape, shown.split("…"))), actual, re.DOTALL)
