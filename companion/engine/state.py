"""Everything public about a game at one moment."""

from typing import Literal

from msgspec import Struct, field

from companion.engine.cards import Face
from companion.engine.facts import Fact
from companion.engine.look import Look, Pile
from companion.engine.refusal import malformed
from companion.engine.setup import DEALT_AT_RANDOM, Logging, Setup, deal

Phase = Literal["turn", "cthulhu", "event", "discard", "over"]
MAX_PILE = 500


class Awakening(Struct, frozen=True, tag=True):
    drawer: int
    facing: int
    passed: tuple[int, ...] = ()
    """Who played an Elder Sign against it, in order, with repeats (U2)."""


class OpenEvent(Struct, frozen=True, tag=True):
    drawer: int
    face: Face | None
    """None until someone says which Event it is."""


class Round(Struct, frozen=True):
    """A card makes every player draw, or discard, once."""

    does: Literal["draw", "discard"]
    waiting: tuple[int, ...]
    depth: int
    """How many of the open interrupts are older than it. A further one holds it up."""


class Guess(Struct, frozen=True, array_like=True):
    """Something that may have changed the deck otherwise than the app has it."""

    about: Literal["turn", "round", "effect"]
    seat: int | None = None
    """Whose draw was assumed."""


class Outcome(Struct, frozen=True):
    reason: Literal["first_loser", "last_survivor", "others_left", "abandoned"]
    loser: int | None = None
    winner: int | None = None


class State(Struct, frozen=True):
    setup: Setup
    copies: dict[str, int]
    remaining: dict[str, int]
    """Copies that are not discarded, removed or open as an Event."""
    deck: int
    hands: tuple[int, ...]
    active: int
    direction: int = 1
    discard: tuple[Face, ...] = ()
    removed: tuple[Face, ...] = ()
    out: tuple[int, ...] = ()
    set_aside: int = 0
    """Cards that left the game face down with the seats that are out."""
    interrupts: tuple[Awakening | OpenEvent, ...] = ()
    turn_ending: bool = False
    """The turn ends as soon as no interrupt is open and the hand is within the limit."""
    stacked: int = 0
    """How many cards from the top may be in an order that someone chose."""
    outcome: Outcome | None = None
    logging: Logging = "all"
    turn: int = 0
    """How many turns have ended."""
    chosen_next: int | None = field(default=None, name="next")
    """The seat that a card has made the next to play."""
    rounds: tuple[Round, ...] = ()
    over_limit: tuple[int, ...] = ()
    """Seats whose turn was caught up with too many cards in hand, and that still hold too many."""
    unnamed_discards: int = 0
    """Cards on the pile that `discard` does not list. They still count as `remaining`."""
    unnamed_events: int = 0
    """Events that were drawn, open or finished, and never named. They too count as `remaining`."""
    pile_counted_in: int | None = field(default=None, name="pile_counted")
    """The turn in which the real pile was last counted."""
    pile: Pile = ()
    """The cards of `discard` and `unnamed_discards`, with who reported each. Only pile.py changes them."""
    look: Look = Look()
    deck_counted: bool = False
    """Whether someone has set the deck's count in this game."""
    box_changes: int = 0
    """How many `box` moves the game has had."""
    merged: dict[str, str] = {}
    """For each card that the box no longer has, the one that it became."""
    guesses: tuple[Guess, ...] = ()
    """Those that were made since the deck was last counted, and not confirmed."""
    unlogged_seats: tuple[int, ...] = ()
    """The seats whose latest turn nobody logged. While one is up, the table may be ahead of the app."""
    facts: tuple[Fact, ...] = ()
    """What the move that led here did."""

    @property
    def interrupt(self) -> Awakening | OpenEvent | None:
        return self.interrupts[-1] if self.interrupts else None

    @property
    def phase(self) -> Phase:
        if self.outcome:
            return "over"
        if self.interrupts:
            return "cthulhu" if isinstance(self.interrupt, Awakening) else "event"
        return "discard" if self.turn_ending and not self.rounds else "turn"

    @property
    def round(self) -> Round | None:
        """The round that is under way, unless Cthulhu or an Event holds it up."""
        return self.rounds[-1] if self.rounds and self.rounds[-1].depth >= len(self.interrupts) else None

    @property
    def up_next(self) -> int:
        return self.seat_after(self.active) if self.chosen_next is None else self.chosen_next

    @property
    def guessed_draws(self) -> int:
        return sum(guess.about == "turn" for guess in self.guesses)

    @property
    def is_a_guess(self) -> bool:
        """Whether the deck's count, and so the odds, may be wrong for all that was logged."""
        # At a table that misses draws, an open Event may have caused some, or been over for a while.
        may_be_behind = self.active in self.unlogged_seats or (self.unlogged_seats and self.phase == "event")
        return bool(self.guesses or (may_be_behind and not self.outcome))

    @property
    def knows_hands(self) -> bool:
        return self.logging == "all"

    @property
    def cards_on_pile(self) -> int:
        return len(self.discard) + self.unnamed_discards

    @property
    def pile_is_whole(self) -> bool:
        return self.knows_hands and not self.unnamed_discards

    @property
    def removed_unnamed(self) -> int:
        """How many finished Events nobody named."""
        still_open = sum(isinstance(each, OpenEvent) and each.face is None for each in self.interrupts)
        return self.unnamed_events - still_open

    @property
    def waiting_on(self) -> int:
        match self.interrupt:
            case Awakening(facing=seat) | OpenEvent(drawer=seat):
                return seat
        return self.active

    @property
    def is_last_pass(self) -> bool:
        """One more Elder Sign, and everyone has fended this Cthulhu off (R7)."""
        awake = self.interrupt
        return isinstance(awake, Awakening) and set(self.seats_in) <= {*awake.passed, awake.facing}

    @property
    def seats_in(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(len(self.hands)) if seat not in self.out)

    @property
    def cthulhus_in_deck(self) -> int:
        awake = sum(isinstance(interrupt, Awakening) for interrupt in self.interrupts)
        return self.copies[self.setup.deck.cthulhu.id] - awake

    @property
    def events_in_deck(self) -> int:
        return sum(self.remaining[card.id] for card in self.setup.deck.events) - self.unnamed_events

    @property
    def hand_cards_in_deck(self) -> int:
        return self.deck - self.cthulhus_in_deck - self.events_in_deck

    @property
    def unaccounted(self) -> int:
        """Cards of this game that no count holds. Below zero, the counts hold more than the game has."""
        if not self.knows_hands:
            return 0
        unseen = sum(self.remaining[card.id] for card in self.setup.deck.hand_cards)
        return unseen - self.hand_cards_in_deck - sum(self.hands) - self.set_aside - self.unnamed_discards

    def seat_after(self, seat: int) -> int:
        seats = len(self.hands)
        following = ((seat + step * self.direction) % seats for step in range(1, seats + 1))
        return next(other for other in following if other not in self.out)

    def seats_from(self, seat: int) -> list[int]:
        """Those that are in, clockwise from that seat."""
        return sorted(self.seats_in, key=lambda other: (other - seat) % len(self.hands))

    def name(self, seat: int) -> str:
        return self.setup.players[seat]


def opening_state(setup: Setup) -> State:
    players = len(setup.players)
    dealt = deal(setup.deck, setup.rules, players)
    if not 0 <= setup.first < players:
        raise malformed("The first player must be one of the seats 0 to {last}.", last=players - 1)
    hands = (DEALT_AT_RANDOM + 1,) * players
    return State(
        setup, dealt.copies, dealt.copies, dealt.deck, hands, setup.first, logging=setup.rules.logging
    )
