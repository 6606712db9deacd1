"""The sheets that slide over the table for the rarer moves, by address. Each asks one question."""

from collections.abc import Callable

from companion.views.sheets import cards, effects, lines, seats
from companion.views.sheets.question import Asked, Sheet

SHEETS: dict[str, Callable[[Asked], Sheet]] = {
    "effect": effects.effect_sheet,
    "swap": lambda asked: effects.follow_up_sheet(asked, "swap"),
    "rearrange": lambda asked: effects.follow_up_sheet(asked, "reorder"),
    "who": effects.who_sheet,
    "draw": effects.draw_sheet,
    "transfer": effects.transfer_sheet,
    "cards": cards.cards_sheet,
    "name-event": cards.event_sheet,
    "seat": seats.seat_sheet,
    "turn": seats.turn_sheet,
    "fix": seats.fix_sheet,
    "line": lines.line_sheet,
}
