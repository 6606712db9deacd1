"""A game is its set-up and its moves. Undo and redo cost the same at any length."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from companion.engine import referee
from companion.engine.cards import MAX_KINDS, Face
from companion.engine.moves import HISTORY_MOVES, Move
from companion.engine.odds.belief import Belief, belief_after, opening_belief
from companion.engine.refusal import Refusal
from companion.engine.setup import Setup
from companion.engine.state import State, opening_state

MAX_MOVES = 10_000


class Step(Struct, frozen=True, eq=False, weakref=True):
    """A move with the position that it led to. The deal is a step without a move."""

    state: State
    belief: Belief
    move: Move | None = None
    previous: "Step | None" = None
    number: int = 0
    """How many moves stand, up to and including this one."""
    version: int = 0
    """The game's version just after this move was first logged."""
    named: tuple[Face, ...] = ()

    def back_to_deal(self) -> Iterator["Step"]:
        step: Step | None = self
        while step:
            yield step
            step = step.previous


class Undone(Struct, frozen=True, eq=False):
    """A stack of steps that can be redone."""

    step: Step
    later: "Undone | None"


class Game(Struct, frozen=True, eq=False):
    head: Step
    undone: Undone | None = None
    version: int = 0
    named: tuple[Face, ...] = ()
    """Catch-all cards that got a label. One that was undone stays for as long as it can be redone."""

    @property
    def state(self) -> State:
        return self.head.state

    @property
    def setup(self) -> Setup:
        return self.head.state.setup

    def steps(self) -> list[Step]:
        """The deal and the standing moves, oldest first."""
        return list(self.head.back_to_deal())[::-1]

    def redoable(self) -> Iterator[Step]:
        undone = self.undone
        while undone:
            yield undone.step
            undone = undone.later


def new_game(setup: Setup) -> Game:
    return game_from(opening_state(setup))


def game_from(opening: State) -> Game:
    return Game(Step(opening, opening_belief(opening)))


def play(game: Game, move: Move) -> Game:
    if game.version >= MAX_MOVES:
        raise Refusal("too_many_moves", "A game holds at most {most} moves. Start a new one.", most=MAX_MOVES)
    if move.type in HISTORY_MOVES:
        return travelled(game, move)
    return advanced(game, move, referee.apply(game.state, move))


def advanced(game: Game, move: Move, state: State) -> Game:
    """The game after a move whose result is already known."""
    belief = belief_after(game.head.belief, game.state, state)
    named = game.head.named
    if move.label and move.type != "transfer" and len(named) < MAX_KINDS:
        face = Face(move.card or state.removed[-1].card, move.label)
        named = named if face in named else (*named, face)
    head = Step(state, belief, move, game.head, game.head.number + 1, game.version + 1, named)
    return Game(head, None, game.version + 1, named)


def travelled(game: Game, move: Move) -> Game:
    """The game after `undo`, `redo`, `rewind` or `forward`."""
    head, undone = game.head, game.undone
    for _ in range(move.count or 1):
        if move.type in ("undo", "rewind"):
            if head.previous is None:
                raise Refusal("nothing_to_undo", "There is no earlier move to take back.")
            head, undone = head.previous, Undone(head, undone)
        else:
            if undone is None:
                raise Refusal("nothing_to_redo", "There is no later move to put back.")
            head, undone = undone.step, undone.later
    return replace(game, head=head, undone=undone, version=game.version + 1)
