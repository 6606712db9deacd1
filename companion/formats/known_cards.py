"""The five cards that the rule sheets name, and our two catch-alls. None of them comes with a count."""

import unicodedata
from functools import lru_cache

from companion.engine.cards import Card

CTHULHU = Card("cthulhu", "cthulhu", "Cthulhu", 0)
COUNTERSPELL = Card(
    "counterspell", "counterspell", "Counterspell", 0, names={"fr": "Contre-sort", "de": "Gegenzauber"}
)
ELDER_SIGN = Card(
    "elder-sign", "elder_sign", "Elder Sign", 0, names={"fr": "Signe des Anciens", "de": "Älteres Zeichen"}
)
DAGON = Card("dagon", "action", "Dagon", 0, effect="draw")
STARGATE = Card("stargate", "event", "Stargate", 0, effect="draw", names={"de": "Sternentor"})
OTHER_CARD = Card(
    "other",
    "action",
    "Another card",
    0,
    star=True,
    catch_all=True,
    names={"fr": "Autre carte", "de": "Andere Karte"},
)
OTHER_EVENT = Card(
    "other-event",
    "event",
    "Another Event",
    0,
    catch_all=True,
    names={"fr": "Autre Événement", "de": "Anderes Ereignis"},
)

KNOWN_CARDS = (CTHULHU, COUNTERSPELL, ELDER_SIGN, DAGON, STARGATE, OTHER_CARD, OTHER_EVENT)


def folded(name: str) -> str:
    """A name without the differences that people do not mean: case, accents, spaces and hyphens."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(c for c in letters if not (unicodedata.combining(c) or c.isspace() or c in "-_‐‑–"))


_BY_NAME = {folded(name): card for card in KNOWN_CARDS for name in (card.name, *card.names.values())}


@lru_cache(maxsize=1024)
def known_card(name: str) -> Card | None:
    """The card that has this name in English, French or German."""
    return _BY_NAME.get(folded(name))


def name_in(language: str, card: Card) -> str:
    """The owner's name for the card in that language, else the rule sheets', else its only name."""
    if language in card.names:
        return card.names[language]
    known = known_card(card.name)
    return known.names.get(language, known.name) if known else card.name
