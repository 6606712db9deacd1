"""The discard pile, the removed Events, and what is left of each card."""

from collections import Counter
from typing import Any, NamedTuple

from companion.engine.cards import Card, Face, catch_all_among
from companion.engine.game import Game
from companion.engine.odds.chances import odds_of
from companion.engine.state import OpenEvent, State
from companion.views.cards import card_icon
from companion.views.language import _, card_name, face_name, ngettext

COPIES_OFFERED = 15


class PileRow(NamedTuple):
    card: Card
    name: str
    gone: int
    """Discarded, removed, or open as an Event."""
    left: int | None
    """None if nobody has said how many the box holds."""
    copies_to_offer: range = range(0)


class RemovedEvents(NamedTuple):
    cards: list[tuple[str, str]]
    """The name and icon of each."""
    in_game: int


def pile_rows(state: State, cards: tuple[Card, ...]) -> list[PileRow]:
    """Defences first and the unnamed cards last, leaving out what this game has none of."""
    open_events = (each.face for each in state.interrupts if isinstance(each, OpenEvent) and each.face)
    gone = Counter((*state.discard, *state.removed, *open_events))
    unnamed = catch_all_among(cards)
    rows = []
    for card in sorted(cards, key=lambda card: (not card.is_defence, card.catch_all)):
        labelled = (face for face in gone if face.card == card.id and face.label)
        rows += [PileRow(card, face_name(state.setup.deck, face), gone[face], None) for face in labelled]
        if not card.counted:
            seen = max(card.copies, state.copies[card.id])
            most = seen + (state.remaining[unnamed.id] if unnamed else 0)
            offered = range(max(1, seen), most + 1)[:COPIES_OFFERED]
            rows.append(PileRow(card, card_name(card), gone[Face(card.id)], None, offered))
        elif state.copies[card.id]:
            rows.append(PileRow(card, card_name(card), gone[Face(card.id)], state.remaining[card.id]))
    return rows


def unnamed_and_removed(state: State) -> int:
    """How many finished Events nobody named."""
    still_open = sum(isinstance(each, OpenEvent) and each.face is None for each in state.interrupts)
    return state.unnamed_events - still_open


def removed_events(state: State) -> RemovedEvents:
    deck = state.setup.deck
    cards = [
        (face_name(deck, face), card_icon(card)) if face.label or not card.catch_all else (_("Event"), "zap")
        for face in state.removed
        for card in [deck.by_id[face.card]]
    ]
    cards += [(_("Event"), "zap")] * unnamed_and_removed(state)
    still_open = sum(isinstance(each, OpenEvent) for each in state.interrupts)
    return RemovedEvents(cards, len(cards) + still_open + state.events_in_deck)


def pile_size_in_words(state: State) -> str:
    cards = len(state.discard) + state.unnamed_discards
    if state.knows_hands:
        return ngettext("{count} card", "{count} cards", cards)
    return ngettext("{count} card seen", "{count} cards seen", cards)


def pile_age_in_words(state: State) -> str:
    """How far the listed pile can be trusted. Empty if every card is logged."""
    if state.pile_counted == 0:
        return _("Counted this turn.")
    if state.knows_hands:
        return ""
    if state.pile_counted is None:
        return _("Only what was logged. The real pile may hold more.")
    return ngettext(
        "Counted {count} turn ago. The real pile may hold more by now.",
        "Counted {count} turns ago. The real pile may hold more by now.",
        state.pile_counted,
    )


def pile_summary(state: State) -> dict[str, Any]:
    deck = state.setup.deck
    return {
        "rows": pile_rows(state, deck.hand_cards),
        "event_rows": pile_rows(state, deck.events),
        "removed": removed_events(state),
        "pile_size": pile_size_in_words(state),
        "pile_age": pile_age_in_words(state),
    }


def piles_values(game: Game, shows_odds: bool) -> dict[str, Any]:
    state, deck = game.state, game.setup.deck
    return pile_summary(state) | {
        "state": state,
        "deck": deck,
        "odds": odds_of(state, game.head.belief) if shows_odds and not state.outcome else None,
        "discard": [face_name(deck, face) for face in state.discard],
    }
