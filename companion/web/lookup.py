"""Looking things up: the piles, the log, the rules, and the large display."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from flask import Blueprint, Response

from companion.engine.cards import Card, Face
from companion.engine.game import Game, Step
from companion.engine.setup import Deal, deal
from companion.engine.view import View, view_of
from companion.store.queries import StoredGame
from companion.web import buttons, rulings
from companion.web.board import Board
from companion.web.language import face_name
from companion.web.pages import go_to, page
from companion.web.qr import table_urls
from companion.web.visitor import visit
from companion.web.wording import told

blueprint = Blueprint("lookup", __name__)

LOG_LINES = 300


class PileRow(NamedTuple):
    name: str
    kind: str
    gone: int
    """Discarded or removed."""
    left: int | None
    """None for a card named during the game, whose copies nobody has counted."""
    chance: float | None


class LogLine(NamedTuple):
    number: int
    words: str
    logged_by: str | None


def pile_rows(game: Game, view: View, step: Step) -> list[PileRow]:
    deck, state = game.setup.deck, step.state
    gone = Counter((*state.discard, *state.removed))
    cards: list[Card] = [deck.cthulhu, deck.counterspell, deck.elder_sign]
    cards += sorted(deck.of_kind("action"), key=lambda card: card.catch_all)
    cards += sorted(deck.events, key=lambda card: card.catch_all)
    rows = []
    for card in (card for card in cards if state.copies[card.id]):
        for face in (face for face in game.named if face.card == card.id):
            rows.append(PileRow(face_name(deck, face), card.kind, gone[face], None, None))
        name, left, chance = (
            buttons.face_label(game, Face(card.id)),
            view.remaining[card.id],
            view.odds.next[card.id],
        )
        rows.append(PileRow(name, card.kind, gone[Face(card.id)], left, chance))
    return rows


def piles_values(game: Game, step: Step | None = None) -> dict[str, Any]:
    view, deck, step = view_of(game, step), game.setup.deck, step or game.head
    return {
        "view": view,
        "deck": deck,
        "names": game.setup.players,
        "rows": pile_rows(game, view, step),
        "discard": [face_name(deck, face) for face in step.state.discard],
        "removed": [face_name(deck, face) for face in step.state.removed],
    }


def log_line(stored: StoredGame, step: Step) -> LogLine:
    return LogLine(
        step.number, told(step), stored.entries[step.version - 1].logged_by if step.version else None
    )


@blueprint.get("/t/<code>/piles")
def piles(code: str) -> Response:
    here = visit(code)
    return (
        page("piles.html", here, **piles_values(here.live.current.game))
        if here.live.current
        else go_to(here.home)
    )


@blueprint.get("/t/<code>/log")
def log(code: str) -> Response:
    here = visit(code)
    if (stored := here.live.current) is None:
        return go_to(here.home)

    def lines(steps: Iterator[Step]) -> list[LogLine]:
        return [log_line(stored, step) for step in islice(steps, LOG_LINES)]

    standing, undone = lines(stored.game.head.back_to_deal()), lines(stored.game.redoable())
    return page(
        "log.html", here, standing=standing, undone=undone, stamp=stored.stamp, number=stored.heading.number
    )


@blueprint.get("/t/<code>/rules")
def rules(code: str) -> Response:
    here = visit(code)
    dealt: Deal | None = None
    chosen, deck = here.table.rules, here.table.deck
    if here.live.current and here.live.playing:
        setup = here.live.current.game.setup
        chosen, deck, dealt = setup.rules, setup.deck, deal(setup.deck, setup.rules, len(setup.players))
    return page("rules.html", here, rules=chosen, deck=deck, dealt=dealt, topics=rulings.reference(chosen))


@blueprint.get("/t/<code>/display")
def display(code: str) -> Response:
    here = visit(code)
    values = {}
    if here.live.current:
        board, game = Board(here.live), here.live.current.game
        values = {"board": board, "rows": pile_rows(game, board.view, game.head)}
    return page("display.html", here, address=table_urls(here.code)[0], **values)
