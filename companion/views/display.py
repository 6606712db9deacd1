"""What a television shows beside the drawn table."""

from typing import Any

from companion.tables.learning import taught
from companion.tables.service import LiveTable
from companion.views.piles import pile_summary
from companion.views.sentences import told

ROWS_IN_A_COLUMN = 10
MOST_ROWS = 30


def display_values(live: LiveTable) -> dict[str, Any]:
    """A television cannot be scrolled, so of a larger deck it lists the cards of which most are gone."""
    game = taught(live)
    values = pile_summary(game.state)
    rows = values["event_rows"] + values["rows"]
    kept = sorted(rows, key=lambda row: -row.gone)[:MOST_ROWS]
    for name in ("event_rows", "rows"):
        values[name] = [row for row in values[name] if row in kept]
    return values | {
        "last": told(game.head),
        "is_crowded": len(rows) > ROWS_IN_A_COLUMN,
        "left_out": len(rows) - len(kept),
    }
