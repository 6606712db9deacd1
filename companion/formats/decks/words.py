"""The English, French and German words that a deck list may use."""

import re
from collections.abc import Mapping
from typing import TypeVar

from companion.engine.cards import EFFECTS, Effect, Kind
from companion.formats.known_cards import folded

Meaning = TypeVar("Meaning")

_PUNCTUATION = re.compile(r"\(s\)|[.:?!*#'’()\u200b\ufe0f\ufeff]")


def word(cell: str) -> str:
    """The form in which a cell is looked up."""
    return _PUNCTUATION.sub("", folded(cell)) or cell


def _meanings(spellings: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {word(each): meaning for meaning, words in spellings.items() for each in words.split(", ")}


HEADINGS: dict[str, str] = _meanings(
    {
        "name": "name, names, card name, nom, noms, nom de la carte, nom de carte, Kartenname",
        "kind": "kind, type, card kind, card type, type de carte, Art, Typ, Kartenart, Kartentyp",
        "copies": "copies, count, quantity, qty, number of copies, quantité, qté, exemplaires, "
        "nombre d'exemplaires, Anzahl, Anz, Menge, Exemplare, Kopien, Stück, Stückzahl",
        "star": "star, stars, starred, star card, étoile, étoiles, étoilée, carte étoile, "
        "Stern, Sterne, Sternkarte, ★, ⭐",
        "id": "id",
        "catch_all": "catch_all, fourre-tout, Sammelkarte",
        "effect": "effect, effet, Effekt, Wirkung",
        "text": "text, reminder, texte, rappel, Kartentext",
        "deck_name": "deck_name, nom du paquet, Deckname",
    }
)
# These could mean something else, so they count only for a column that has no plainer heading.
VAGUE_HEADINGS: dict[str, str] = _meanings(
    {
        "name": "card, title, carte, titre, Karte, Titel, Bezeichnung",
        "kind": "category, catégorie, genre, sorte, Kategorie",
        "copies": "number, amount, nombre, nb, Zahl",
    }
)
KIND_WORDS: dict[str, Kind] = _meanings(
    {
        "cthulhu": "Cthulhu, Cthulhus",
        "counterspell": "Counterspell, Counterspells, Contre-sort, Contre-sorts, Gegenzauber",
        "elder_sign": "Elder Sign, Elder Signs, Signe des Anciens, Signes des Anciens, "
        "Älteres Zeichen, Ältere Zeichen, Aelteres Zeichen",
        "event": "event, events, event card, événement, événements, carte événement, "
        "Ereignis, Ereignisse, Ereigniskarte",
        "action": "action, actions, action card, carte action, Aktion, Aktionen, Aktionskarte",
    }
)
# The deck page calls both defences this, so the card's name has to tell them apart.
DEFENCE_WORDS = {word(each) for each in ("defence", "defense", "défense", "Abwehr")}
EFFECT_WORDS: dict[str, Effect] = _meanings(
    {
        "draw": "draw, piocher, pioche, ziehen",
        "transfer": "transfer, transfert, Übergabe",
        "swap": "swap, échanger, échange, tauschen",
        "peek": "peek, regarder, ansehen",
        "shuffle": "shuffle, mélanger, mischen",
        "reverse": "reverse, inverser, umkehren",
        "skip": "skip, passer, aussetzen",
        "end_turn": "end_turn, fin du tour, Zugende",
    }
) | {word(effect): effect for effect in EFFECTS}
FLAG_WORDS: dict[str, bool] = _meanings(
    {
        True: "true, t, yes, y, vrai, v, oui, o, wahr, w, ja, j, on, x, ×, *, ★, ⭐, ✓, ✔, ☑, ✅, "
        "star, étoile, Stern, =TRUE(), =VRAI(), =WAHR()",
        False: "false, f, no, n, faux, non, falsch, nein, off, -, –, —, ☐, =FALSE(), =FAUX(), =FALSCH()",
    }
)
TOTAL = re.compile(
    "(?:grand|nombre)?(?:totals?|totaux|sum|somme|summe|gesamt|insgesamt)"
    "(?:summe|zahl|anzahl|general|cards|copies|(?:des?)?cartes|karten)?"
    r"(?:=?(?P<count>[0-9]{1,9})(?:cards|cartes|karten)?)?"
)
