"""When two reports may be of one thing. Only the player can say whether they are."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.engine.catch_up import is_up, seats_before
from companion.engine.facts import Moved
from companion.engine.game import Step
from companion.engine.moves import Move
from companion.engine.state import State
from companion.store.games import StoredGame
from companion.tables.lines import entry_of

DRAWS = ("end_turn", "draw")
# Two people may fill in the details of these differently.
_ALIKE_BY_TYPE = ("everyone", "rearrange", "resize", "next_turn")
_EFFECTS = (*_ALIKE_BY_TYPE, "play", "skip", "shuffle", "reverse", "swap", "transfer", "pass_cards")
_LATER_TURNS = 2
_MOST_STEPS = 100
# No table gets round that quickly, so the same draw again is most likely a finger that was unsure.
_TAPPED_AGAIN_SECONDS = 5


class EarlierReport(NamedTuple):
    step: Step
    moves: tuple[Move, ...] = ()
    """What to log if the player says that was it. Their report takes the place of a guess."""

    @property
    def is_a_round(self) -> bool:
        """Everyone had to draw, and this seat's card was taken to be safe."""
        return self.step.move is not None and self.step.move.type == "finish_round"


def kind_drawn(state: State, draw: Move) -> Literal["safe", "event", "cthulhu"]:
    if draw.card == state.setup.deck.cthulhu.id:
        return "cthulhu"
    return "event" if draw.card or draw.event else "safe"


def is_the_same(state: State, one: Move, other: Move) -> bool:
    if one.type in DRAWS and other.type in DRAWS:
        kind = kind_drawn(state, one)
        is_alike = (one.seat, kind) == (other.seat, kind_drawn(state, other))
        return is_alike and (kind != "safe" or one.type == other.type)
    return replace(one, seats=None, guess=False) == replace(other, seats=None, guess=False)


def _recent_steps(head: Step) -> Iterator[tuple[Step, Move, State]]:
    """Newest first, with the position before each, until two later turns have been logged."""
    logged_turns: list[int] = []
    for step in head.back_to_deal():
        if step.move is None or step.previous is None or head.number - step.number > _MOST_STEPS:
            return
        before = step.previous.state
        if sum(turn > before.turn for turn in logged_turns) >= _LATER_TURNS:
            return
        yield step, step.move, before
        if step.move.type in ("end_turn", "skip"):
            logged_turns.append(before.turn)


def earlier_reports(stored: StoredGame, phone: str | None, meant: Move) -> list[EarlierReport]:
    """What the log already holds that this move may be a second report of, newest first."""
    if meant.type in DRAWS:
        return [] if meant.earlier else list(_earlier_draws(stored, phone, meant))
    head = stored.game.head
    # The same button is there again for the next player, or for a second Cthulhu.
    if meant.type in ("counter", "lose", "skip") and head.move and head.move.type == meant.type:
        return [EarlierReport(head)] if entry_of(stored, head).phone != phone else []
    for step, move, _before in _recent_steps(head) if meant.type in _EFFECTS else ():
        is_alike = move.type in _ALIKE_BY_TYPE and (move.type, move.does) == (meant.type, meant.does)
        if (is_alike or move == meant) and entry_of(stored, step).phone != phone:
            return [EarlierReport(step)]
    return []


def others_effect(stored: StoredGame, phone: str | None) -> EarlierReport | None:
    """The latest effect that another phone logged, while it may still be reported again."""
    for step, move, _before in _recent_steps(stored.game.head):
        if move.type in _EFFECTS and move.type != "play":
            return EarlierReport(step) if entry_of(stored, step).phone != phone else None
    return None


def _earlier_draws(stored: StoredGame, phone: str | None, meant: Move) -> Iterator[EarlierReport]:
    now, seat = stored.game.state, meant.seat or 0
    kind, is_their_turn = kind_drawn(now, meant), is_up(now, seat)
    was_counted, confirmed = False, Counter[bool]()
    for step, move, before in _recent_steps(stored.game.head):
        entry = entry_of(stored, step)
        if move.type in DRAWS and move.seat == seat:
            confirmed[move.in_round] += move.earlier
            if is_their_turn and move.type == "end_turn":  # That was their turn before this one.
                return
            if entry.phone == phone and not move.earlier:
                is_fresh = step is stored.game.head and time.time() - (entry.at or 0) < _TAPPED_AGAIN_SECONDS
                if is_fresh and move == meant and move.type == "end_turn":
                    yield EarlierReport(step)
                return
            # The three buttons send any draw as a closing one, but a forced one is said on purpose.
            is_alike = is_the_same(now, move, meant) or is_the_same(now, move, replace(meant, type="draw"))
            if is_alike and entry.phone != phone:
                yield EarlierReport(step)
                return
        elif move.type in ("catch_up", "finish_round") and Moved("deck", seat, None) in step.state.facts:
            is_a_round = move.type == "finish_round"
            # An assumed closing draw is neither the next one nor one that a card forced.
            if not is_a_round and (is_their_turn or meant.type == "draw"):
                return
            if is_their_turn and now.turn > before.turn + 1:  # Another turn has ended since that round.
                return
            if confirmed[is_a_round]:
                confirmed[is_a_round] -= 1
                continue
            if (kind == "cthulhu" and was_counted) or (
                kind == "safe" and is_a_round and entry.phone == phone
            ):
                return
            ends_the_turn = kind != "safe" and is_their_turn and before.turn == now.turn
            in_its_place = replace(
                meant, type="end_turn" if ends_the_turn else "draw", earlier=True, in_round=is_a_round
            )
            yield EarlierReport(step, (in_its_place,))
            if not is_a_round:
                return
        elif move.type in ("correct", "repair"):
            was_counted = was_counted or move.deck is not None
            passed_over = seats_before(before, move.active) if move.active is not None else []
            if kind == "safe" and seat in passed_over and not is_their_turn:
                yield EarlierReport(step)
                return
