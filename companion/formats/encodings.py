"""Bytes as text, in whichever encoding a spreadsheet or an editor saved them."""

import json
import re

from companion.engine.refusal import malformed

_LINE_WITH_STRAY_BYTE = re.compile(r"(?<![^\r\n])[^\r\n\udc80-\udcff]*+[\udc80-\udcff][^\r\n]*")
# What a wrong guess leaves behind: rare signs, a capital inside a word, or punctuation in place of a letter.
_GARBLED = re.compile(
    r"[^\x00-\x7f\xa0À-ÿŒœ€‘’“”„«»–—…•°¡¿]|(?<=[a-z])[À-ÖØ-ÞŒ]|[À-ÖØ-Þ](?=[A-Z][a-z])"
    r"|€(?=[a-z])|(?<=[a-z])[“”„–—•](?=[a-z])"
)


def decoded(data: bytes | str) -> str:
    """Unicode with or without a byte order mark, or else Windows-1252 or Mac Roman. Lines end in LF."""
    if isinstance(data, bytes):
        encoding = json.detect_encoding(data)
        try:
            data = _utf8_or_code_page(data) if encoding.startswith("utf-8") else data.decode(encoding)
        except UnicodeDecodeError:
            raise malformed("This is not text in UTF-8, UTF-16 or Windows-1252.") from None
    # Old Windows tools end a file with Ctrl-Z.
    return data.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def is_guessed(data: bytes | str) -> bool:
    """Whether `decoded` has to guess what the accented letters are."""
    if isinstance(data, str) or not json.detect_encoding(data).startswith("utf-8"):
        return False
    return bool(_LINE_WITH_STRAY_BYTE.search(data.decode("utf-8", "surrogateescape")))


def _utf8_or_code_page(data: bytes) -> str:
    """Line by line, since a file that two programs have edited can hold both."""
    text = data.decode("utf-8-sig", "surrogateescape")
    sample = _bytes("\n".join(_LINE_WITH_STRAY_BYTE.findall(text))[:20_000])
    # Excel saves both. A tie goes to the first, and only old Macs end lines without LF.
    pages = ("mac_roman", "cp1252") if b"\r" in data and b"\n" not in data else ("cp1252", "mac_roman")
    page = min(pages, key=lambda each: len(_GARBLED.findall(sample.decode(each, "replace"))))
    return _LINE_WITH_STRAY_BYTE.sub(lambda line: _bytes(line[0]).decode(page), text)


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
