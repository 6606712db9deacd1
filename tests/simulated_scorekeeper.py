"""What people log of a simulated table's game. Like the table, it shares no code with the engine.

keeper = Scorekeeper(SimulatedTable(1, deck=made_up_box()), "draws")
record = keeper.record()
for moves in keeper:
    ...  # once these are logged, keeper.counts() is what the view must say
"""

import random
from dataclasses import dataclass

from tests.simulated_table import card

# Besides these, just draws logs a card that goes into the deck.
LOGGED_IN_JUST_DRAWS = (
    "end_turn",
    "draw",
    "counter",
    "pass",
    "lose",
    "resolve",
    "skip",
    "next_turn",
    "reverse",
    "leave",
)
CATCH_ALLS = {"action": "other", "event": "other-event"}


@dataclass(frozen=True)
class Habits:
    """Each number is a chance."""

    logs_a_play: float = 0.0
    """In just draws: that a play is logged all the same, with its effect."""
    leaves_unnamed: float = 0.0
    """That an Event or a discard is logged without saying which card it was."""
    gives_copies: float = 0.0
    """That a card is counted when it is first named."""
    counts_the_pile: float = 0.0
    switches_to_draws: float = 0.0
    hurries_rounds: bool = False
    """Only a round's Cthulhus and Events are logged singly, so counts lag behind until it ends."""


STRICT = Habits()
HURRIED = Habits(hurries_rounds=True)
LOOSE = Habits(logs_a_play=0.2, leaves_unnamed=0.5, gives_copies=0.5, counts_the_pile=0.02)


class Scorekeeper:
    """With `four_piles`, the app starts with no card's name but the defences'."""

    def __init__(self, table, logging="all", habits=STRICT, four_piles=False):
        self.table, self.logging, self.habits = table, logging, habits
        self.random = random.Random(str(table.pile))
        deck = _in_four_piles(table.deck) if four_piles else table.deck
        self._opening = table.record() | {
            "deck": deck,
            "rules": table.rules | {"logging": logging},
            "moves": [],
        }
        self.named = {entry["id"] for entry in deck["cards"]}
        self.counted = set(self.named)
        self.moves, self.unlogged = [], []
        self._logs_the_effect = False
        self._unfinished = []

    def record(self):
        return self._opening | {"moves": list(self.moves)}

    def counts(self):
        """The truth about those fields of the view that this level of logging promises."""
        table = self.table
        kinds = [table.cards[each]["kind"] for each in table.pile]
        counts = table.counts() | {
            "logging": self.logging,
            "up_next": None if table.over else table.up_next,
            "cthulhus_in_deck": kinds.count("cthulhu"),
            "events_in_deck": kinds.count("event"),
        }
        vague = ("discard", "removed", "hands") if self.logging == "draws" else ("discard", "removed")
        return {name: value for name, value in counts.items() if name not in vague}

    @property
    def lags(self):
        return bool(self._unfinished)

    def ids_for(self, true_card):
        """The entries of the app's deck under which this card may be counted."""
        if true_card in self.counted:
            return {true_card}
        return {CATCH_ALLS[self.table.cards[true_card]["kind"]]} | ({true_card} & self.named)

    def __iter__(self):
        """Lists of moves. `unlogged` holds what else happened since the list before."""
        while not self.table.over:
            if not self.table.round:
                moves = self._logged(self.table.next_move())
            else:
                moves = self._hurried_round() if self.habits.hurries_rounds else self._round()
            moves += self._finishing()
            if self.logging == "all" and not self.table.over and self._chance(self.habits.switches_to_draws):
                self.logging = "draws"
                moves.append({"type": "draws_only"})
            if self.logging == "draws":
                self.table.discard_to_the_limit()
            if not self.table.over and self._chance(self.habits.counts_the_pile):
                moves += self._naming(*self.table.discard)
                moves.append({"type": "count_pile", "discard": list(self.table.discard)})
            if moves:
                self.moves += moves
                yield moves
                self.unlogged = []

    def _chance(self, chance):
        return self.random.random() < chance

    def _round(self):
        """Up to its next exception, or to its end. Those to whom nothing special happened take one move."""
        table, current, moves, plain = self.table, self.table.round, [], []
        while table.round is current and not (moves and current.does == "draw"):
            move = table.next_move()
            if "card" not in move or (current.does == "discard" and self._chance(self.habits.leaves_unnamed)):
                plain.append(move)
            else:
                moves += self._naming_or_not(move)
        if current.does == "draw" and moves:
            return plain + moves
        return moves + [{"type": "finish_round"}] * bool(plain)

    def _hurried_round(self):
        current, move = self.table.round, self.table.next_move()
        if current.does == "draw" and "card" in move:
            return [move]
        if current not in self._unfinished:
            self._unfinished.append(current)
        return []

    def _finishing(self):
        """For each hurried round that is over, and that no Cthulhu or Event holds up."""
        moves, table = [], self.table
        while self._unfinished and not table.over:
            last = self._unfinished[-1]
            if last.waiting or any(each not in last.began_inside for each in table.open):
                break
            moves.append({"type": "finish_round"})
            self._unfinished.pop()
        return moves

    def _logged(self, move):
        if self.logging == "all":
            return self._naming_or_not(move)
        if move["type"] == "play":
            logs = self._logs_the_effect = self._chance(self.habits.logs_a_play)
        else:
            logs = (
                move["type"] in LOGGED_IN_JUST_DRAWS or move.get("to") == "deck" or move.get("does") == "draw"
            )
            logs |= bool(self.table.cause) and self._logs_the_effect and move["type"] != "everyone"
        if logs:
            return self._naming_or_not(move)
        self.unlogged.append(move)
        while self.table.round and self.table.round.does == "discard":
            self.unlogged.append(self.table.next_move())
        return []

    def _naming_or_not(self, move):
        if "card" not in move:
            return [move]
        vague = {name: value for name, value in move.items() if name != "card"}
        if self.table.cards[move["card"]]["kind"] == "event" and self._chance(self.habits.leaves_unnamed):
            return [vague | {"event": True}]
        if move["type"] == "discard" and self._chance(self.habits.leaves_unnamed):
            return [vague | {"type": "discard_unnamed"}]
        return [*self._naming(move["card"]), move]

    def _naming(self, *cards):
        moves = []
        for new in (each for each in cards if each not in self.named):
            self.named.add(new)
            entry = self.table.cards[new]
            if self._chance(self.habits.gives_copies):
                self.counted.add(new)
            else:
                entry = entry | {"copies": 0, "counted": False}
            moves.append({"type": "define", "entry": entry})
        return moves


def _in_four_piles(deck):
    def copies(kind):
        return sum(entry["copies"] for entry in deck["cards"] if entry["kind"] == kind)

    cards = [entry for entry in deck["cards"] if entry["kind"] not in CATCH_ALLS]
    cards.append(card("other", "action", copies("action"), star=True, catch_all=True))
    cards.append(card("other-event", "event", copies("event"), catch_all=True))
    return deck | {"cards": cards}
