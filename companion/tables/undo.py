"""How far Undo and Redo go: all that one tap logged, and the whole of a round that is finished."""

from collections.abc import Iterator
from itertools import groupby

from companion.engine.game import Step
from companion.engine.moves import Move
from companion.store.queries import StoredGame


def _taps(stored: StoredGame, steps: Iterator[Step]) -> Iterator[list[Step]]:
    by_key = groupby(steps, key=lambda step: stored.entries[step.version - 1].key or step.version)
    return (list(tap) for _key, tap in by_key)


def _rounds_open(step: Step | None) -> int:
    return len(step.state.rounds) if step else 0


def undo_move(stored: StoredGame) -> Move | None:
    head, count = stored.game.head, 0
    for tap in _taps(stored, stored.game.undoable()):
        count += len(tap)
        ended_a_round = _rounds_open(tap[-1].undo_to) > _rounds_open(head)
        if not ended_a_round or (head.move and head.move.type in ("amend", "repair", "leave", "lose")):
            break
    return Move("rewind", count=count) if count > 1 else Move("undo") if count else None


def redo_move(stored: StoredGame) -> Move | None:
    sizes = []
    for tap in _taps(stored, stored.game.redoable()):
        sizes.append(len(tap))
        if _rounds_open(tap[-1]) <= _rounds_open(stored.game.head):
            break
    else:  # The round was never finished.
        del sizes[1:]
    return Move("forward", count=sum(sizes)) if sum(sizes) > 1 else Move("redo") if sizes else None
