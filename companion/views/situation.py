"""Where a table stands, in the few values that scripts and styles act on."""

from typing import Literal

from companion.tables.service import LiveTable

Role = Literal["mine", "waiting", "keeper", "watcher"]
"""The game awaits this phone; another phone; a seat that this phone logs for; or this phone cannot log."""


def situation(live: LiveTable) -> dict[str, str]:
    """The same for every phone, so `roles` has one for each seat. The page carries it as data attributes."""
    if not live.current:
        return {"stamp": live.stamp, "phase": "lobby", "waiting": "", "roles": ""}
    state, roles = live.current.game.state, " ".join(_seat_roles(live))
    return {"stamp": live.stamp, "phase": state.phase, "waiting": str(state.waiting_on), "roles": roles}


def role_of(live: LiveTable, phone: str | None) -> Role:
    if phone not in live.table.members:
        return "watcher"
    seat = live.seat_number(phone)
    return "keeper" if seat is None else _seat_roles(live)[seat]


def _seat_roles(live: LiveTable) -> list[Role]:
    stored = live.require_game()
    awaited = stored.heading.seats[stored.game.state.waiting_on]
    has_phone = any(seat.phone for seat in live.table.seats if seat.id == awaited.id)
    others: Role = "waiting" if has_phone else "keeper"
    return ["mine" if seat is awaited else others for seat in stored.heading.seats]
