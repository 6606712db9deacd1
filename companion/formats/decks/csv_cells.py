"""Single cells, as spreadsheets write them and as they must be written for spreadsheets."""

import re
from decimal import Decimal

# A spreadsheet would take these for a formula, a number, a date or a truth value. An apostrophe stops that.
# Text that already looks guarded gets one more, so that taking one off is always right.
_NEEDS_GUARD = re.compile(r"'*+(?:[=+\-@]|[0-9][0-9 .,/:%-]*+(?:e[+-]?[0-9]+)?$|(?:true|false)$)", re.I)
# 1.000 is left out: it is one in some countries and a thousand in others.
_NUMBER = re.compile(r"[+x×]? ?([0-9]{1,9}(?:[.,](?!000\b)[0-9]{0,20})?(?:e\+?0?[0-9])?) ?[x×]?")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


def cell_text(cell: str) -> str:
    """One line, without the spaces around it and without our guard."""
    text = " ".join(filter(None, map(str.strip, cell.replace("\t", "\n").split("\n"))))
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def whole_number(text: str) -> int | None:
    if not (match := _NUMBER.fullmatch(text.lower().translate(_WIDE_DIGITS))):
        return None
    number = Decimal(match[1].replace(",", "."))
    return int(number) if number == int(number) else None


def written_cell(value: str | int) -> str:
    if isinstance(value, int):
        return str(value)
    text = "'" + value if _NEEDS_GUARD.match(value) else value
    # Either separator is quoted, since the spreadsheet that opens the file may split at both.
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"]', text) else text
