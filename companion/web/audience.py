"""Who is listening to each table, and the one message per language that a change becomes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
from gevent.event import Event

from companion.engine.refusal import Refusal
from companion.tables.service import LiveTable
from companion.web.language import speaking

STREAMS_PER_TABLE = 200
STREAMS_PER_STRANGER = 50
BACKLOG = 8

Parts = dict[str, str]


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


def event(data: dict[str, str]) -> bytes:
    return b"data:" + msgspec.json.encode(data) + b"\n\n"


@dataclass(eq=False)
class Listener:
    language: str
    stranger: str | None
    """The address of a listener who is not a member."""
    backlog: deque[bytes] = field(default_factory=lambda: deque(maxlen=BACKLOG))
    """When old messages fall out, the phone sees a gap in the stamps and fetches its page again."""
    woken: Event = field(default_factory=Event)
    ended: bool = False

    def send(self, message: bytes) -> None:
        self.backlog.append(message)
        self.woken.set()

    def end(self) -> None:
        self.ended = True
        self.woken.set()


@dataclass
class Audience:
    code: str
    stamp: str
    listeners: list[Listener] = field(default_factory=list)
    parts: dict[str, Parts] = field(default_factory=dict)
    """By language, the board as of `stamp`."""


class Audiences:
    def __init__(self, render: Callable[[LiveTable], Parts]) -> None:
        self._render = render
        self._by_table: dict[str, Audience] = {}

    @property
    def streams(self) -> int:
        return sum(len(audience.listeners) for audience in self._by_table.values())

    def require_room(self, live: LiveTable, stranger: str | None) -> None:
        """Spectators and members are counted apart, so spectators cannot crowd the players out."""
        audience = self._by_table.get(live.table.id)
        alike = (
            [each for each in audience.listeners if (each.stranger is None) == (stranger is None)]
            if audience
            else []
        )
        crowding = stranger and sum(each.stranger == stranger for each in alike) >= STREAMS_PER_STRANGER
        if len(alike) >= STREAMS_PER_TABLE or crowding:
            raise Refusal("rate_limited", "This table has too many open screens. Close some and try again.")

    def join(self, live: LiveTable, listener: Listener) -> None:
        audience = self._by_table.setdefault(live.table.id, Audience(live.table.code, live.stamp))
        audience.listeners.append(listener)
        if live.current and listener.language not in audience.parts:
            with speaking(listener.language):
                audience.parts[listener.language] = self._render(live)
        listener.send(event(situation(live)))

    def leave(self, table_id: str, listener: Listener) -> None:
        audience = self._by_table.get(table_id)
        if audience and listener in audience.listeners:
            audience.listeners.remove(listener)
            if not audience.listeners:
                del self._by_table[table_id]

    def tell(self, live: LiveTable) -> None:
        audience = self._by_table.get(live.table.id)
        if audience is None:
            return
        if live.deleted or live.table.code != audience.code:
            self._dismiss(live.table.id)
            return
        now, earlier, audience.parts = situation(live), audience.parts, {}
        # After a change to the table itself, what a phone may see can differ, so each fetches its own page.
        only_moves = audience.stamp.rpartition("/")[0] == live.stamp.rpartition("/")[0]
        messages: dict[str, bytes] = {}
        for listener in audience.listeners:
            if (language := listener.language) not in messages:
                update = {}
                if live.current:
                    with speaking(language):
                        parts = audience.parts[language] = self._render(live)
                    if only_moves and (old := earlier.get(language)):
                        changed = "".join(html for name, html in parts.items() if html != old.get(name))
                        update = {"from": audience.stamp, "html": changed}
                messages[language] = event(now | update)
            listener.send(messages[language])
        audience.stamp = live.stamp

    def dismiss_all(self) -> None:
        for table_id in list(self._by_table):
            self._dismiss(table_id)

    def _dismiss(self, table_id: str) -> None:
        """Phones connect again at once, and are checked again when they do."""
        for listener in self._by_table.pop(table_id).listeners:
            listener.end()
