"""One typed line, such as “- 4x Dagon (promo) ★”, as the fields of a row."""

import re

from companion.engine.refusal import Refusal, malformed
from companion.formats.decks.words import (
    DEFENCE_WORDS,
    EFFECT_WORDS,
    KIND_WORDS,
    STAR_WORDS,
    STARS,
    UNIT,
    card_called,
    word,
)
from companion.formats.json_text import shown

# Wider than a whole number, so that “2.5 Dagon” is refused for its copies.
_NUMBER = r"(?P<count>[-+]?\d+(?:[.,/-]\d+)*)"
_TIMES = rf"(?:[x×] ?)?{_NUMBER}(?: ?[x×]| {UNIT})?"
_LEADS_TO_COUNT = r"(?: ?(?:[:=;…→]|[-=]>) ?|, |(?<!\d),| [–—-] | ?(?<!\.)\.{2,}+ ?| )"


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(each, re.IGNORECASE) for each in patterns]


# In both lists the first two are beyond doubt, since they have a times sign.
_COUNT_FIRST = _patterns(
    rf"{_NUMBER}(?: ?[x*] | ?× ?|x(?-i:(?=[A-ZÀ-Þ])))(?:[:–—-] )?(?P<name>.+)",
    rf"[x×] ?{_NUMBER}:? (?P<name>.+)",
    rf"[(\[]{_TIMES}[)\]] ?(?P<name>.+)",
    rf"{_NUMBER}(?: ?[:=] ?|[,;] |[,;](?=\D)| [–—-] | )(?P<name>.+)",
)
_COUNT_LAST = _patterns(
    rf"(?P<name>.+?)[ :,–—-]{{0,5}}(?:[ :]x|×| \*) ?{_NUMBER}",
    rf"(?P<name>.+?)[ :,–—-]{{0,5}}[ :]{_NUMBER} ?[x×]",
    rf"(?P<name>.+?) ?[(\[]{_TIMES}[)\]]",
    rf"(?P<name>.+?){_LEADS_TO_COUNT}{_NUMBER}(?: {UNIT})?",
)
_BRACKETS = re.compile(r" ?[(\[](?P<inside>[^()\[\]]*)[)\]]")
_SET_NUMBER = re.compile(r"(?<=[)\]]) #?\d+[a-z]?$| #\d+$")
_SET_CODE = re.compile(r" [A-Z]{2,5}-\d{1,4}$")
_MARKED_COUNT = re.compile(r"[ ,;+/&](?:[x×] ?\d+|\d+ ?[x×]|[(\[]\d+[)\]])(?=[ :]|$)", re.IGNORECASE)
_NEXT_CARD = re.compile(rf"[ ,;+/&]\d+ (?!{UNIT}\b)[^\W\d]", re.IGNORECASE)
# A comment, or the mark that deck builders give a foil card.
_ASIDE = re.compile(r" (?://|#) \D.*| \*[A-Z]\*$")
_STAR = re.compile(rf"[{STARS}](?<!\*)\ufe0f?|(?<=[^\d ])\*(?= |$)| \*$")
_REMARK = re.compile(r"(?P<name>[\W\d]*+(?:x\W+)?+[^\W\d].*?)(?: [–—-] | ?: |, )(?P<remark>.+)")
_ONLY_A_COUNT = re.compile(_TIMES, re.IGNORECASE)


def typed_fields(line: str) -> dict[str, str]:
    """Without `copies` if the line gives none."""
    fields: dict[str, str] = {}
    text, stars = _STAR.subn(" ", _ASIDE.sub("", line))
    if stars:
        fields["star"] = "yes"
    text = " ".join(text.split())
    if _reading(_COUNT_FIRST, text):
        text = _SET_NUMBER.sub("", _SET_CODE.sub("", text))
    text = _BRACKETS.sub(lambda match: _without_tag(match, fields), text).strip()
    if (remark := _REMARK.fullmatch(text)) and _note(remark["remark"], fields):
        text = remark["name"]
    first, last = _reading(_COUNT_FIRST, text), _reading(_COUNT_LAST, text)
    if first and last and first[0] == last[0]:
        raise _two_ways(line, first[1], last[1])
    is_sure = True
    if readings := [each for each in (first, last) if each]:
        is_sure, match = max(readings, key=lambda each: each[0])
        text, fields["copies"] = match["name"], match["count"]
    if (remark := _REMARK.fullmatch(text)) and card_called(remark["name"]) and remark["remark"][0].islower():
        text, fields["text"] = remark["name"], remark["remark"]
    if readings and (_MARKED_COUNT.search(text) or (not is_sure and _NEXT_CARD.search(text))):
        raise malformed(
            "{value} seems to hold two counts. Give each card a line of its own, such as “4x Dagon”.",
            value=shown(line),
        )
    return fields | {"name": text.strip(" ,;:")}


def _reading(patterns: list[re.Pattern[str]], text: str) -> tuple[bool, re.Match[str]] | None:
    """Whether the count is beyond doubt, and the match."""
    found = ((index < 2, match) for index, each in enumerate(patterns) if (match := each.fullmatch(text)))
    return next(found, None)


def _without_tag(match: re.Match[str], fields: dict[str, str]) -> str:
    """Brackets hold a count, which stays, or words that we know, or else the name of a set."""
    if _ONLY_A_COUNT.fullmatch(match["inside"].strip()):
        return match[0]
    for part in match["inside"].split(","):
        _note(part.strip(), fields)
    return ""


def _note(text: str, fields: dict[str, str]) -> bool:
    """Keeps a word that gives the card's kind, star or effect, and tells whether it was one."""
    if word(text) in KIND_WORDS or word(text) in DEFENCE_WORDS:
        fields["kind"] = text
    elif word(text) in STAR_WORDS:
        fields["star"] = "yes"
    elif word(text) in EFFECT_WORDS:
        fields["effect"] = text
    else:
        return False
    return True


def _two_ways(line: str, first: re.Match[str], last: re.Match[str]) -> Refusal:
    return malformed(
        "{value} can be read two ways. Write {first} or {second}.",
        value=shown(line),
        first=shown(f"{first['count']}x {first['name']}"),
        second=shown(f"{last['count']}x {last['name']}"),
    )
