"""A seeded table with a real shuffled deck and real hands. It shares no code with the engine.

table = SimulatedTable(seed=1, players=4, rules={"variant": "green"})
record = table.record()
while move := table.next_move():
    ...  # table.counts() is what the view must now say

These are the moves that really happen. simulated_scorekeeper.py says which of them people log, and how.
"""

import random
from dataclasses import dataclass, field
from itertools import product

NAMES = ("North", "East", "South", "West", "Above", "Below")
DEFAULT_RULES = {
    "elder_sign": "any",
    "keep_last_card": True,
    "variant": "red",
    "cthulhus": 2,
    "ending": "first_loser",
}
EVERY_RULE_OPTION = [
    dict(zip(DEFAULT_RULES, values, strict=True))
    for values in product(
        ("any", "next"), (True, False), ("red", "green"), (1, 2, 3), ("first_loser", "last_survivor")
    )
]
EFFECTS = ("draw", "transfer", "swap", "peek", "shuffle", "reverse", "skip", "end_turn")
BOX_ACTIONS = {
    "undertow": ("draw", 6),
    "pickpocket": ("transfer", 5),
    "spyglass": ("peek", 5),
    "lull": ("skip", 5),
    "jinx": (None, 5),
    "whirlpool": ("shuffle", 4),
    "riptide": ("reorder", 4),
    "trawl": ("bottom_draw", 4),
    "barter": ("swap", 3),
    "second-wind": ("extra_turn", 3),
    "doldrums": ("pass_over", 3),
    "salvage": ("take_back", 3),
}
BOX_EVENTS = {"flood": ("all_draw", 3), "storm": ("all_discard", 2), "current": ("pass_cards", 2)}
BOX_STARS = ("jinx", "whirlpool")


@dataclass(frozen=True)
class Style:
    plays: float
    """The chance of playing one more card before the closing draw."""
    sign_first: float
    """The chance of spending the Elder Sign when both defences are in hand."""
    keeps_defences: float
    """The chance of taking care that no defence is discarded or given away."""


STYLES = {
    "signs_first": Style(plays=0.35, sign_first=1.0, keeps_defences=1.0),
    "counterspell_first": Style(plays=0.6, sign_first=0.0, keeps_defences=1.0),
    "careless": Style(plays=0.45, sign_first=0.5, keeps_defences=0.0),
    "hoarder": Style(plays=0.25, sign_first=0.3, keeps_defences=0.7),
}


def card(card_id, kind, copies, **more):
    return {"id": card_id, "kind": kind, "name": card_id.replace("-", " ").title(), "copies": copies, **more}


def made_up_deck(kinds=10):
    """Six fixed entries, and actions that take the effects in turn. The catch-all can have any effect."""
    actions = [
        card(f"trick-{n}", "action", max(1, 24 // (kinds - 6)), effect=EFFECTS[n % 8], star=n % 3 == 0)
        for n in range(kinds - 6)
    ]
    cards = [
        card("cthulhu", "cthulhu", 4),
        card("counterspell", "counterspell", 6),
        card("elder-sign", "elder_sign", 10),
        card("stargate", "event", 3, effect="draw"),
        card("other-event", "event", 3, catch_all=True),
        card("other", "action", 24, star=True, catch_all=True),
    ]
    return {"name": "Made up for tests", "cards": cards + actions}


def made_up_box(mixed_by=None):
    """75 cards of the sorts that reviews describe. A seed mixes up which card has which effect."""
    kinds = BOX_ACTIONS | BOX_EVENTS
    effects = [effect for effect, _ in kinds.values()]
    if mixed_by is not None:
        effects = random.Random(mixed_by).sample([*effects, "reverse", "end_turn"], len(effects))
    cards = [
        card("cthulhu", "cthulhu", 4),
        card("counterspell", "counterspell", 6),
        card("elder-sign", "elder_sign", 8),
    ]
    for (name, (_, copies)), effect in zip(kinds.items(), effects, strict=True):
        more = ({"effect": effect} if effect else {}) | ({"star": True} if name in BOX_STARS else {})
        cards.append(card(name, "event" if name in BOX_EVENTS else "action", copies, **more))
    return {"name": "A made-up box", "cards": cards}


@dataclass(eq=False)
class _Open:
    """A Cthulhu that `seat` faces, or an Event that it drew."""

    card: str
    seat: int
    passed: set = field(default_factory=set)


@dataclass(eq=False)
class _Round:
    does: str
    waiting: list
    began_inside: list
    """The Cthulhus and Events that were open by then. Any other one holds the round up."""


class SimulatedTable:
    """`pile` (top card last), `hands`, `discard` and `removed` hold the true card ids.

    With `oddities`, a theft is sometimes a gift or goes into the deck, a look sometimes reorders, and
    passing over a player cancels an earlier change of turn order.
    """

    def __init__(
        self, seed, players=4, rules=None, style="signs_first", deck=None, leaving=0.002, oddities=True
    ):
        self.random, self.style, self.leaving = random.Random(seed), STYLES[style], leaving
        self.oddities, self.rounds, self.turns = oddities, [], 0
        self.rules, self.deck = DEFAULT_RULES | (rules or {}), deck or made_up_deck()
        self.cards = {entry["id"]: entry for entry in self.deck["cards"]}
        ids = {entry["kind"]: entry["id"] for entry in self.deck["cards"]}
        self.cthulhu, self.counterspell, self.sign = ids["cthulhu"], ids["counterspell"], ids["elder_sign"]
        self.pile = self._copies("action", "elder_sign")
        self.random.shuffle(self.pile)
        self.hands = [[self.counterspell, *(self.pile.pop() for _ in range(4))] for _ in range(players)]
        self.pile += self._copies("event") + [self.cthulhu] * self.rules["cthulhus"]
        self.random.shuffle(self.pile)
        self.first = self.active = self.random.randrange(players)
        self.discard, self.removed, self.out, self.set_aside, self.moves = [], [], [], [], []
        self.open, self.direction, self.turn_ending = [], 1, False
        self.loser = self.winner = self._effect = self._chosen_next = None
        self.cause = None
        """If the last move was an effect: the card that caused it, and who played or drew that."""

    def record(self):
        """The set-up, and the moves made so far."""
        return {
            "format": 1,
            "deck": self.deck,
            "rules": self.rules,
            "players": list(NAMES[: len(self.hands)]),
            "first": self.first,
            "moves": list(self.moves),
        }

    def counts(self):
        """The truth about these fields of the view."""
        return {
            "phase": self.phase,
            "active": None if self.over else self.active,
            "waiting_on": None if self.over else self.open[-1].seat if self.open else self.active,
            "deck": len(self.pile),
            "hands": [len(hand) for hand in self.hands],
            "discard": list(self.discard),
            "removed": list(self.removed),
            "out": list(self.out),
            "loser": self.loser,
            "winner": self.winner,
        }

    def next_move(self):
        """Makes one move with the real cards and returns it. None once the game is over."""
        if self.over:
            return None
        move = self._follow_up() or self._part_in_round() or self._out_of_turn() or self._expected_move()
        return self._made(move)

    def discard_to_the_limit(self):
        """At once, before anybody can play a star card."""
        while self.phase == "discard":
            self._made(self._expected_move())

    def _made(self, move):
        self._settle()
        self.moves.append(move)
        return move

    def __iter__(self):
        return iter(self.next_move, None)

    @property
    def over(self):
        return self.loser is not None or self.winner is not None

    @property
    def phase(self):
        if self.over:
            return "over"
        if self.open:
            return "cthulhu" if self.open[-1].card == self.cthulhu else "event"
        return "discard" if self.turn_ending and not self.rounds else "turn"

    @property
    def round(self):
        """The round in which everyone draws or discards, unless something holds it up."""
        under_way = self.rounds and all(each in self.rounds[-1].began_inside for each in self.open)
        return self.rounds[-1] if under_way and not self.over else None

    @property
    def up_next(self):
        return self._after(self.active) if self._chosen_next is None else self._chosen_next

    @property
    def seats_in(self):
        return [seat for seat in range(len(self.hands)) if seat not in self.out]

    def can_defend(self, seat):
        return self.counterspell in self.hands[seat] or self.sign in self.hands[seat]

    def _copies(self, *kinds):
        return [c["id"] for c in self.deck["cards"] if c["kind"] in kinds for _ in range(c["copies"])]

    def _chance(self, chance):
        return self.random.random() < chance

    def _after(self, seat):
        seat = (seat + self.direction) % len(self.hands)
        return self._after(seat) if seat in self.out else seat

    def _other(self, seat):
        return self.random.choice([other for other in self.seats_in if other != seat])

    def _actions(self, seat):
        return [held for held in self.hands[seat] if self.cards[held]["kind"] == "action"]

    def _spare_card(self, seat):
        care = self.style.keeps_defences
        careful = self._chance(care) if 0 < care < 1 else care
        return self.random.choice((careful and self._actions(seat)) or self.hands[seat])

    def _settle(self):
        if self.over:
            return
        while self.phase == "cthulhu" and self.open[-1].passed.issuperset(self.seats_in):
            self._shuffle_back(self.open[-1])
        for each in self.rounds:
            each.waiting = [seat for seat in each.waiting if seat not in self.out]
        self.rounds = [each for each in self.rounds if each.waiting]
        if self.phase == "discard" and len(self.hands[self.active]) <= 6:
            self.active, self.turn_ending, self._chosen_next = self.up_next, False, None
            self.turns += 1

    def _shuffle_back(self, awake):
        self.open = [each for each in self.open if each is not awake]
        self.pile.append(self.cthulhu)
        self.random.shuffle(self.pile)

    def _expected_move(self):
        if self.phase == "cthulhu":
            return self._answer(self.open[-1])
        if self.phase == "event":
            self.removed.append(self.open.pop().card)
            return {"type": "resolve"}
        if self.phase == "discard":
            return self._lay_down("discard", self.active, self._spare_card(self.active))
        if (actions := self._actions(self.active)) and self._chance(self.style.plays):
            return self._lay_down("play", self.active, self.random.choice(actions))
        self.turn_ending = True
        return self._draw("end_turn", self.active)

    def _part_in_round(self):
        if not self.round:
            return None
        does, seat = self.round.does, self.round.waiting.pop(0)
        return (
            self._draw("draw", seat) if does == "draw" else self._lay_down(does, seat, self._spare_card(seat))
        )

    def _out_of_turn(self):
        seat = self.random.choice(self.seats_in)
        if self._chance(self.leaving):
            return self._put_out("leave", seat)
        if self._chance(self.style.plays / 4):
            stars = [held for held in self._actions(seat) if self.cards[held].get("star")]
            return self._lay_down("play", seat, self.random.choice(stars)) if stars else None
        return None

    def _answer(self, awake):
        seat, hand = awake.seat, self.hands[awake.seat]
        if self.sign in hand and (self.counterspell not in hand or self._chance(self.style.sign_first)):
            self._lay_down("pass", seat, self.sign)
            awake.passed.add(seat)
            awake.seat = self._other(seat) if self.rules["elder_sign"] == "any" else self._after(seat)
            return {"type": "pass", "seat": seat, "to": awake.seat}
        if self.counterspell in hand:
            self._lay_down("counter", seat, self.counterspell)
            self._shuffle_back(awake)
            return {"type": "counter", "seat": seat}
        if self.rules["ending"] == "last_survivor":
            return self._put_out("lose", seat)
        self.loser = seat
        return {"type": "lose", "seat": seat}

    def _put_out(self, move_type, seat):
        self.set_aside += self.hands[seat]
        self.hands[seat] = []
        self.out.append(seat)
        self._chosen_next = None if self._chosen_next == seat else self._chosen_next
        self.turn_ending |= seat == self.active
        for awake in [each for each in self.open if each.card == self.cthulhu and each.seat == seat]:
            self._shuffle_back(awake)
        if len(self.seats_in) == 1:
            self.winner = self.seats_in[0]
        return {"type": move_type, "seat": seat}

    def _lay_down(self, move_type, seat, held):
        self.hands[seat].remove(held)
        self.discard.append(held)
        if move_type == "play":
            self._cause_effect(seat, held)
        return {"type": move_type, "seat": seat, "card": held}

    def _draw(self, move_type, seat, bottom=False):
        top = self.pile.pop(0 if bottom else -1)
        move = {"type": move_type, "seat": seat} | ({"bottom": True} if bottom else {})
        if self.cards[top]["kind"] not in ("cthulhu", "event"):
            self.hands[seat].append(top)
            return move
        self.turn_ending |= seat == self.active
        green = top == self.cthulhu and self.rules["variant"] == "green"
        self.open.append(_Open(top, self._after(seat) if green else seat))
        self._cause_effect(seat, top)
        return move | {"card": top}

    def _cause_effect(self, seat, card_id):
        effect = self.cards[card_id].get("effect")
        if self.cards[card_id].get("catch_all"):
            effect = self.random.choice((*EFFECTS, "discard", None, None, None))
        self._effect = effect and (effect, card_id, seat)

    def _follow_up(self):
        """The move that the last card's effect causes, if it can happen now."""
        (effect, card_id, seat), self._effect = self._effect or (None, None, None), None
        move = self._take_effect(effect, seat)
        self.cause = move and (card_id, seat)
        return move

    def _take_effect(self, effect, seat):
        on_turn = self.phase == "turn" and seat == self.active and not self.rounds
        match effect:
            case "draw" if self.pile:
                drawer = self.random.choice(self.seats_in) if self.oddities else self._other(seat)
                return self._draw("draw", drawer)
            case "transfer":
                return self._transfer(*self._some_transfer(seat, self._other(seat)))
            case "take_back":
                return self._transfer("discard", seat, seen=True)
            case "swap":
                other = self._other(seat)
                self.hands[seat], self.hands[other] = self.hands[other], self.hands[seat]
                return {"type": "swap", "seat": seat, "to": other}
            case "peek" | "reorder" if len(self.pile) >= 3 and (
                effect == "reorder" or (self.oddities and self._chance(0.5))
            ):
                self.pile[-3:] = sorted(self.pile[-3:], key=lambda top: top != self.cthulhu)
                return {"type": "rearrange", "seat": seat, "count": 3}
            case "shuffle":
                self.random.shuffle(self.pile)
                return {"type": "shuffle"}
            case "reverse":
                self.direction *= -1
                return {"type": "reverse"}
            case "discard" if len(self.hands[other := self._other(seat)]) > self.rules["keep_last_card"]:
                return self._lay_down("discard", other, self._spare_card(other))
            case "skip" | "end_turn" | "bottom_draw" if on_turn:
                self.turn_ending = True
                if effect == "skip":
                    return {"type": "skip", "seat": seat}
                return self._draw("end_turn", seat, bottom=effect == "bottom_draw")
            case "extra_turn" | "pass_over":
                passed_over = self._after(self.active) if self.oddities else self.up_next
                self._chosen_next = seat if effect == "extra_turn" else self._after(passed_over)
                return {"type": "next_turn", "seat": self._chosen_next}
            case "pass_cards":
                return self._pass_cards(self.random.choice((1, -1)))
            case "all_draw" if len(self.pile) >= len(self.seats_in):
                return self._begin_round("draw", seat, self.seats_in)
            case "all_discard":
                able = [
                    each for each in self.seats_in if len(self.hands[each]) > self.rules["keep_last_card"]
                ]
                return self._begin_round("discard", seat, able)
        return None

    def _begin_round(self, does, first, seats):
        in_order = sorted(seats, key=lambda seat: (seat - first) * self.direction % len(self.hands))
        self.rounds.append(_Round(does, in_order, list(self.open)))
        return {"type": "everyone", "does": does}

    def _pass_cards(self, step):
        seats = self.seats_in
        given = {seat: self._spare_card(seat) for seat in seats if self.hands[seat]}
        for seat, held in given.items():
            self.hands[seat].remove(held)
            self.hands[seats[(seats.index(seat) + step) % len(seats)]].append(held)
        return {"type": "pass_cards", "step": step}

    def _some_transfer(self, seat, other):
        """Mostly a blind theft. Else a gift that all see, a card from the pile, or one into the deck."""
        if not self.oddities:
            return other, seat, False
        return self.random.choice(
            [(other, seat, False)] * 7
            + [(seat, other, True), ("discard", seat, True)]
            + [self.random.choice([(seat, "deck", False), (seat, "deck", True), ("discard", "deck", True)])]
        )

    def _transfer(self, source, target, seen):
        cards = self.discard if source == "discard" else self.hands[source]
        if not cards:
            return None
        moved = self._spare_card(source) if seen and source != "discard" else self.random.choice(cards)
        del cards[len(cards) - 1 - cards[::-1].index(moved)]
        if target == "deck":
            self.pile.insert(self.random.randint(0, len(self.pile)), moved)
        else:
            self.hands[target].append(moved)
        return {"type": "transfer", "from": source, "to": target} | ({"card": moved} if seen else {})
