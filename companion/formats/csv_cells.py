"""Single cells, as spreadsheets write them and as they must be written for spreadsheets."""

import re

# A spreadsheet would take these for a formula, a number or a date. An apostrophe in front stops that.
# Text that already looks guarded gets one more, so that taking one off is always right.
_NEEDS_GUARD = re.compile(r"'*+(?:[=+\-@]|[0-9][0-9 .,/:%-]*+$)")
# Three digits after the mark are left out: 1.000 is one in some countries and a thousand in others.
_WHOLE_NUMBER = re.compile(r"[+x×]? ?([0-9]{1,9})(?:[.,](?!000\b)0*)?(?:e\+?00?)? ?[x×]?", re.IGNORECASE)


def cell_text(cell: str) -> str:
    """One line, without the spaces around it and without our guard."""
    text = " ".join(filter(None, map(str.strip, cell.replace("\t", "\n").split("\n"))))
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def whole_number(text: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(text)
    return int(match[1]) if match else None


def written_cell(value: str | int) -> str:
    if isinstance(value, int):
        return str(value)
    text = "'" + value if _NEEDS_GUARD.match(value) else value
    # Either separator is quoted, since the spreadsheet that opens the file may split at both.
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"]', text) else text
