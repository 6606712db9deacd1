"""A game is its set-up and its moves, as a chain of immutable steps. Undo and redo move a pointer."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse, takewhile

from msgspec import Struct
from msgspec.structs import replace

from companion.engine import referee
from companion.engine.cards import MAX_KINDS, Face
from companion.engine.facts import Defenceless
from companion.engine.moves import HISTORY_MOVES, RULES, Move
from companion.engine.odds.belief import Belief, belief_after, opening_belief
from companion.engine.refusal import Refusal, malformed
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
    """Its line in the log: how many moves stand, up to and including this one."""
    version: int = 0
    """The game's version just after this move was first logged."""
    named: tuple[Face, ...] = ()
    beaten: tuple[int, ...] = ()
    """The seats that have lost to Cthulhu so far."""
    undo_to: "Step | None" = None
    """`previous`, except after an `amend`, whose undo brings the old lines back."""
    depth: int = 0
    """How many undos lead back to the deal."""
    shortcut: "Step | None" = None
    """A jump pointer along `undo_to`, with which any rewind takes logarithmic time."""

    def __repr__(self) -> str:
        # The default follows all three pointers, which takes exponential time and memory.
        return f"Step({self.number}, {self.move})"

    def back_to_deal(self) -> Iterator["Step"]:
        step: Step | None = self
        while step:
            yield step
            step = step.previous

    def undone_to(self, depth: int) -> "Step":
        step = self
        while step.undo_to and step.shortcut and step.depth > depth:
            step = step.shortcut if step.shortcut.depth >= depth else step.undo_to
        return step


class Game(Struct, frozen=True, eq=False):
    opening: Setup
    """The set-up as it was dealt, which a record starts from."""
    head: Step
    tip: Step
    """Where redoing everything would lead."""
    version: int = 0
    replayed: int = 0
    """How many steps all amendments have made."""

    @property
    def state(self) -> State:
        return self.head.state

    @property
    def setup(self) -> Setup:
        """With the cards that were named since the deal."""
        return self.head.state.setup

    @property
    def named(self) -> tuple[Face, ...]:
        """Catch-all cards that got a label. One that was undone stays for as long as it can be redone."""
        return self.tip.named

    def steps(self) -> list[Step]:
        """The deal and the standing moves, oldest first."""
        return list(self.head.back_to_deal())[::-1]

    def undoable(self) -> Iterator[Step]:
        step = self.head
        while step.undo_to:
            yield step
            step = step.undo_to

    def redoable(self) -> Iterator[Step]:
        return map(self.tip.undone_to, range(self.head.depth + 1, self.tip.depth + 1))


class Line(Struct, frozen=True):
    """A move that an amendment played, with its result and the version that first logged it."""

    move: Move
    state: State
    version: int


def new_game(setup: Setup) -> Game:
    return game_from(opening_state(setup))


def game_from(opening: State) -> Game:
    deal = Step(opening, opening_belief(opening))
    return Game(opening.setup, deal, deal)


def play(game: Game, move: Move) -> Game:
    if game.version >= MAX_MOVES:
        raise _too_many_moves()
    if move.type in HISTORY_MOVES:
        return travelled(game, move)
    if move.type == "amend":
        lines, misfits = amendment(game, move)
        if len(misfits) > (move.count or 0):
            raise Refusal("does_not_fit", "With that change, some later moves would no longer fit.")
        return amended(game, move, lines)
    return advanced(game, move, referee.apply(game.state, move))


def tried(game: Game, moves: Sequence[Move]) -> Game | Refusal:
    """The game after all of these moves, or why it cannot take them."""
    try:
        for move in moves:
            game = play(game, move)
    except Refusal as refusal:
        return refusal
    return game


def advanced(game: Game, move: Move, state: State) -> Game:
    """The game after a move whose result is already known."""
    head = _step_after(game.head, Line(move, state, game.version + 1), undo_to=game.head)
    return replace(game, head=head, tip=head, version=game.version + 1)


def travelled(game: Game, move: Move) -> Game:
    """The game after `undo`, `redo`, `rewind` or `forward`."""
    depth = game.head.depth + (move.count or 1) * (-1 if move.type in ("undo", "rewind") else 1)
    if depth < 0:
        raise Refusal("nothing_to_undo", "There is no earlier move to take back.")
    if depth > game.tip.depth:
        raise Refusal("nothing_to_redo", "There is no later move to put back.")
    return replace(game, head=game.tip.undone_to(depth), version=game.version + 1)


def step_before(game: Game, line: int | None) -> Step:
    for step in game.head.back_to_deal():
        if step.number == line and step.previous and step.move and step.move.type != "amend":
            return step.previous
    raise Refusal("no_line", "The log has no line {line} to change.", line=line)


def amendment(game: Game, move: Move) -> tuple[list[Line], list[Step]]:
    """The log from the changed line on, and the later steps that no longer fit it."""
    base = step_before(game, move.line)
    changed, *later = list(takewhile(lambda step: step is not base, game.head.back_to_deal()))[::-1]
    if any(each.type not in RULES for each in move.moves or ()):
        raise malformed("A line can only be changed to moves that happen at the table.")
    if game.replayed + len(later) >= MAX_MOVES:
        raise _too_many_moves()
    lines, misfits = list[Line](), list[Step]()

    def play_line(move: Move, version: int) -> None:
        lines.append(Line(move, referee.apply(lines[-1].state if lines else base.state, move), version))

    def play_again(step: Step, version: int) -> None:
        try:
            if step.move and step.move.type != "amend":
                play_line(step.move, version)
        except Refusal:
            misfits.append(step)

    # Cards that were named later come first, so that the changed line can be one of them.
    for step in filter(_names_a_card, later):
        play_again(step, changed.version)
    for each in move.moves or ():
        play_line(each, changed.version)
    for step in filterfalse(_names_a_card, later):
        play_again(step, step.version)
    return lines, misfits


def _names_a_card(step: Step) -> bool:
    return step.move is not None and step.move.type == "define" and not step.move.label


def amended(game: Game, move: Move, lines: Sequence[Line]) -> Game:
    """The game after an `amend` whose lines are already known."""
    step = step_before(game, move.line)
    for line in lines:
        step = _step_after(step, line, undo_to=step)
    head = _step_after(step, Line(move, replace(step.state, facts=()), game.version + 1), undo_to=game.head)
    return Game(game.opening, head, head, game.version + 1, game.replayed + len(lines))


def _step_after(previous: Step, line: Line, undo_to: Step) -> Step:
    move, state, named = line.move, line.state, previous.named
    if move.label and move.type not in ("transfer", "define") and len(named) < MAX_KINDS:
        face = Face(move.card or state.removed[-1].card, move.label)
        named = named if face in named else (*named, face)
    beaten = previous.beaten + tuple([fact.seat for fact in state.facts if isinstance(fact, Defenceless)])
    near = undo_to.shortcut or undo_to
    far = near.shortcut or near
    shortcut = far if undo_to.depth - near.depth == near.depth - far.depth else undo_to
    belief, number = belief_after(previous.belief, previous.state, state), previous.number + 1
    return Step(
        state,
        belief,
        move,
        previous,
        number,
        line.version,
        named,
        beaten,
        undo_to,
        undo_to.depth + 1,
        shortcut,
    )


def _too_many_moves() -> Refusal:
    return Refusal("too_many_moves", "A game holds at most {most} moves. Start a new one.", most=MAX_MOVES)
