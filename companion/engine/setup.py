"""The choices made before a game, and the deal that follows from them (R1)."""

from typing import Literal

from msgspec import Struct

from companion.engine.cards import Deck
from companion.engine.refusal import malformed

MIN_PLAYERS = 3
MAX_PLAYERS = 6
DEALT_AT_RANDOM = 4
HAND_LIMIT = 6

Logging = Literal["all", "draws"]


class Rules(Struct, frozen=True):
    """The defaults are the French sheet's."""

    elder_sign: Literal["any", "next"] = "any"
    keep_last_card: bool = True
    variant: Literal["red", "green"] = "red"
    cthulhus: int = 2
    ending: Literal["first_loser", "last_survivor"] = "first_loser"
    logging: Logging = "all"


class Setup(Struct, frozen=True):
    deck: Deck
    rules: Rules
    players: tuple[str, ...]
    first: int = 0


class Deal(Struct, frozen=True):
    copies: dict[str, int]
    """The cards that take part: spare Counterspells and Cthulhus stay in the box."""
    deck: int


def deal(deck: Deck, rules: Rules, players: int) -> Deal:
    """What this box gives these players, or why it cannot be dealt."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise malformed("The game needs 3 to 6 players, and there are {players}.", players=players)
    if rules.cthulhus < 1:
        raise malformed("A game needs at least one Cthulhu.")
    if rules.cthulhus > deck.cthulhu.copies:
        raise malformed(
            "The rules ask for {needed} × Cthulhu, but the box holds {held}.",
            needed=rules.cthulhus,
            held=deck.cthulhu.copies,
        )
    if deck.counterspell.copies < players:
        raise malformed(
            "{players} players need a Counterspell each, but the box holds {held}.",
            players=players,
            held=deck.counterspell.copies,
        )
    dealable = sum(card.copies for card in deck.hand_cards) - deck.counterspell.copies
    if dealable < DEALT_AT_RANDOM * players:
        raise malformed(
            "{players} players need {needed} cards besides their Counterspells, but the box holds {held}.",
            players=players,
            needed=DEALT_AT_RANDOM * players,
            held=dealable,
        )
    copies = {card.id: card.copies for card in deck.cards}
    copies[deck.cthulhu.id] = rules.cthulhus
    copies[deck.counterspell.id] = players
    return Deal(copies, sum(copies.values()) - (DEALT_AT_RANDOM + 1) * players)
