"""What a television shows beside the drawn table."""

from typing import Any

from companion.tables.learning import taught
from companion.tables.service import LiveTable
from companion.views.piles import pile_summary, unnamed_and_removed
from companion.views.sentences import told

ROWS_IN_A_COLUMN = 10
MOST_ROWS = 30


def display_values(live: LiveTable) -> dict[str, Any]:
    """A television cannot be scrolled, so of a larger deck it lists the cards of which most are gone."""
    game = taught(live)
    values = pile_summary(game.state)
    # Any Event that nobody named may have been the catch-all, so its own count would mislead.
    values["event_rows"] = [row for row in values["event_rows"] if not row.card.catch_all or row.left is None]
    rows = values["event_rows"] + values["rows"]
    kept = sorted(rows, key=lambda row: -row.gone)[:MOST_ROWS]
    for name in ("event_rows", "rows"):
        values[name] = [row for row in values[name] if row in kept]
    return values | {
        "unnamed_events": unnamed_and_removed(game.state) if values["event_rows"] else 0,
        "last": told(game.head),
        "is_crowded": len(rows) > ROWS_IN_A_COLUMN,
        "left_out": len(rows) - len(kept),
    }
