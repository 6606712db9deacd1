"""Where a table stands, in the few values that scripts and styles act on."""

from companion.tables.service import LiveTable


def situation(live: LiveTable) -> dict[str, str]:
    """What the script and the stylesheet need to know. The page carries it too, as data attributes."""
    found = {"stamp": live.stamp, "phase": "lobby", "waiting": "", "attended": ""}
    if live.current:
        state = live.current.game.state
        seat_id = live.current.heading.seats[state.waiting_on].id
        attended = any(seat.phone for seat in live.table.seats if seat.id == seat_id)
        found |= {
            "phase": state.phase,
            "waiting": str(state.waiting_on),
            "attended": "yes" if attended else "",
        }
    return found
