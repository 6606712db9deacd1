"""A table's deck and its running game teach each other, so that a named card is a card everywhere at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from companion.engine.cards import Card, Deck, Effect, Face, checked_deck
from companion.engine.effects import effect_shown_by, latest_cause
from companion.engine.game import Game
from companion.engine.moves import RULES, Move
from companion.engine.odds.belief import belief_after
from companion.engine.refusal import Refusal
from companion.engine.state import OpenEvent, State
from companion.formats.decks.card_ids import new_card_id
from companion.formats.known_cards import known_card
from companion.store.model import Table
from companion.store.queries import StoredGame
from companion.tables.box_lessons import lessons_of
from companion.tables.deck_edits import card_named, find_card, without_card
from companion.tables.service import LiveTable


def newly_named(name: str, catch_all: Card, *decks: Deck) -> Card:
    """One copy has been seen. It has no star until the table says so."""
    known = known_card(name)
    name, effect = (known.name, known.effect) if known else (name, None)
    card_id = new_card_id(name, {card.id: card for deck in decks for card in deck.cards})
    return Card(card_id, catch_all.kind, name, 1, effect=effect, counted=False)


def _lessons(live: LiveTable) -> Iterator[tuple[Move, State]]:
    state = (game := live.require_game().game).state
    for move in _differences(game, live.table.deck):
        with suppress(Refusal):  # The game has no unnamed cards of that kind.
            state = RULES["define"](replace(state, facts=()), move)
            yield move, state


def lessons_for_the_game(live: LiveTable) -> list[Move]:
    """The `define` moves that would bring the game up to the table's deck. The next tap logs them."""
    return [move for move, _state in _lessons(live)] if live.playing else []


def taught(live: LiveTable) -> Game:
    """The game as screens show it, also once it is over: it knows those cards, with no line for them."""
    game = live.require_game().game
    state, belief = game.state, game.head.belief
    for _move, after in _lessons(live):
        state, belief = after, belief_after(belief, state, after)
    if state is game.state:
        return game
    head = replace(game.head, state=replace(state, facts=game.state.facts), belief=belief)
    return replace(game, head=head, tip=head if game.tip is game.head else game.tip)


def _differences(game: Game, box: Deck) -> Iterator[Move]:
    deck = game.setup.deck
    if box.name != deck.name and box.total != deck.total:  # Another box altogether.
        box = deck
    for card in box.cards if box != deck else ():
        old = deck.by_id.get(card.id)
        if old is None:
            if card_named(deck, card.name) is None:
                yield Move("define", entry=card)
        elif replace(card, copies=old.copies, counted=old.counted or card.counted) != old:
            yield Move("define", entry=card)
    for face in _labelled(game):
        label, catch_all = face.label or "", deck.by_id[face.card]
        card = card_named(box, label) or card_named(deck, label) or newly_named(label, catch_all, deck, box)
        deck = deck.with_card(card)
        if card.kind == catch_all.kind and not card.catch_all:
            yield Move("define", entry=card, label=label)


def _labelled(game: Game) -> list[Face]:
    """A record may name a card by a label on the catch-all."""
    state = game.state
    open_events = (each.face for each in state.interrupts if isinstance(each, OpenEvent))
    in_view = {*state.discard, *state.removed, *open_events} if game.named else set()
    return [face for face in game.named if face in in_view]


def without_mistyped_cards(table: Table, game: Game, moves: Sequence[Move]) -> Table:
    """A name that was undone is forgotten with the next move, unless that move is of the same card."""
    deck = table.deck
    for step in game.redoable():
        card = deck.by_id.get(step.move.entry.id) if step.move and step.move.entry else None
        if card and not (card.counted or card.id in game.state.copies or card.id in _cards_in(moves)):
            deck = without_card(deck, card.id)
    return table if deck is table.deck else replace(table, deck=deck)


def _cards_in(moves: Sequence[Move]) -> set[str | None]:
    return {each.card for move in moves for each in (move, *(move.moves or ()))} | {
        card for move in moves for card in (*(move.discard or ()), *(move.removed or ()))
    }


def with_lesson_of(table: Table, stored: StoredGame, move: Move) -> Table:
    """What the table keeps of a move that is about to be logged."""
    if move.entry:
        return _with_card_of_the_game(table, move.entry)
    cause = latest_cause(stored.game.head)
    if cause and cause.card and not cause.effect:
        return with_effect_seen(table, stored, effect_shown_by(move, stored.game.state, cause.actor))
    return table


def with_effect_seen(table: Table, stored: StoredGame, effect: Effect | None) -> Table:
    """The second time that an effect follows the card just played, it is that card's."""
    cause = latest_cause(stored.game.head)
    card = table.deck.by_id.get(cause.card.id) if cause and cause.card else None
    if effect is None or cause is None or card is None or card.effect or card.catch_all or card.is_defence:
        return table
    seen, now = dict(table.effects_seen), (stored.heading.number, cause.line)
    earlier = seen.pop(card.id, None)
    # At the same line or a later one, the first time must have been undone.
    if earlier and earlier[0] == effect and earlier[1:] < now:
        return replace(table, deck=table.deck.with_card(replace(card, effect=effect)), effects_seen=seen)
    return replace(table, effects_seen=seen | {card.id: (effect, *now)})


def _with_card_of_the_game(table: Table, card: Card) -> Table:
    old = table.deck.by_id.get(card.id)
    if old is None and card_named(table.deck, card.name):
        return table
    if old and (old.kind, old.catch_all) != (card.kind, card.catch_all):
        return table
    if old and (old.counted or not card.counted):
        card = replace(card, copies=old.copies, counted=old.counted)
    try:
        return table if card == old else replace(table, deck=_out_of_the_unnamed(table.deck, card))
    except Refusal:  # The deck was edited, and has no room for it. The game still knows it.
        return table


def _out_of_the_unnamed(deck: Deck, card: Card) -> Deck:
    """The deck with that card, whose further copies come out of the catch-all."""
    old, unnamed = deck.by_id.get(card.id), deck.catch_all_for(card)
    if more := card.copies - (old.copies if old else 0):
        if unnamed is None or unnamed.copies < more:
            most = card.copies - more + (unnamed.copies if unnamed else 0)
            raise Refusal("bad_count", "The box can hold at most {most} × {card}.", most=most, card=card)
        deck = deck.with_card(replace(unnamed, copies=unnamed.copies - more))
    return checked_deck(deck.with_card(card))


def with_copies_given(live: LiveTable, card_id: str, copies: int) -> Table:
    """The box holds that many of a card that was named in play."""
    table = live.table
    if (
        live.current
        and card_id not in table.deck.by_id
        and (shown := taught(live)).setup.deck.by_id.get(card_id)
    ):
        table = _with_card_of_the_game(table, shown.setup.deck.by_id[card_id])
    card = find_card(table.deck, card_id)
    if card.catch_all or card.is_defence or card.kind == "cthulhu":
        raise Refusal("wrong_kind", "Change the copies of {card} under “Cards in the box”.", card=card)
    return replace(table, deck=_out_of_the_unnamed(table.deck, replace(card, copies=copies, counted=True)))


def with_lessons_of_last_game(table: Table, stored: StoredGame | None) -> Table:
    """For the start of the next: which cards were played most, and the copies that were seen."""
    if stored is None:
        return table
    game = stored.game
    for card in lessons_of(stored, table).cards:
        if unnamed := table.deck.catch_all_for(card):
            named = newly_named(card.name, unnamed, table.deck)
            table = _with_card_of_the_game(table, replace(named, copies=max(1, card.copies)))
    for card in table.deck.cards:
        seen = game.state.copies.get(card.id, 0) - game.state.remaining.get(card.id, 0)
        if not card.counted and (unnamed := table.deck.catch_all_for(card)) and seen > card.copies:
            copies = min(seen, card.copies + unnamed.copies)
            table = replace(table, deck=_out_of_the_unnamed(table.deck, replace(card, copies=copies)))
    if stored.heading.number <= table.games_learnt_from:  # The start after it was taken back.
        return table
    moves = (step.move for step in game.head.back_to_deal() if step.move)
    plays = Counter(move.card for move in moves if move.type in ("play", "discard"))
    # Older games count for less and less, so that the quick cards follow the table's habits.
    counts = {
        card.id: table.card_plays.get(card.id, 0) * 3 // 4 + 4 * plays[card.id] for card in table.deck.cards
    }
    played = {card_id: count for card_id, count in counts.items() if count}
    return replace(table, card_plays=played, games_learnt_from=stored.heading.number)
