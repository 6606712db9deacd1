"""A tap that was made on an older screen is judged by what it meant, against what was logged since."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from companion.engine.facts import Moved
from companion.engine.game import Game, Step, tried
from companion.engine.moves import HISTORY_MOVES, Move, MoveType
from companion.engine.recovery import inserted_before
from companion.engine.state import State
from companion.store.queries import StoredGame

_REWRITES = (*HISTORY_MOVES, "amend")
_CORRECTIONS: tuple[MoveType, ...] = ("correct", "repair", "count_pile")
_CLOSES_A_TURN = ("end_turn", "skip", "catch_up")
_ORDER_MATTERS = ("swap", "pass_cards", "shuffle", "rearrange")
# These mean the same whenever they arrive.
_TIMELESS = ("identify", "draws_only", "leave", "abandon", "catch_up", "amend")
# Two different moves of one group, by one seat in one turn, may be two accounts of the same thing.
_GROUPS: tuple[tuple[MoveType, ...], ...] = (
    ("end_turn", "skip"),
    ("counter", "pass", "lose"),
    ("discard", "discard_unnamed"),
    _CORRECTIONS,
)


class Judgement(NamedTuple):
    verdict: Literal["already_there", "goes_in", "ask"]
    moves: Sequence[Move] = ()
    """What to log, or what could be offered."""
    step: Step | None = None
    """The line that says the same, or that may be another account of it."""


def meaning_of(moves: Sequence[Move]) -> Move:
    """The move that a tap is about. The others prepare it or finish it."""
    preparing = ("define", "repair", "correct", "catch_up", "everyone")
    return next((move for move in moves if move.type not in preparing), moves[-1])


class LateTap:
    """`seen` is the version on the screen. `own_keys` are the same phone's taps since then."""

    def __init__(self, stored: StoredGame, seen: int, own_keys: Collection[str], meant: Move) -> None:
        self._game = game = stored.game
        self._logged = [entry.move for entry in stored.entries[seen:]]
        self._by_others = [entry.move for entry in stored.entries[seen:] if entry.key not in own_keys]
        self._settled = [stored.late_taps[key] for key in own_keys if key in stored.late_taps]
        newer = list(takewhile(lambda step: step.version > seen, game.head.back_to_deal()))[::-1]
        self._turn = _turn_meant([(step.previous or step).state for step in newer] + [game.state], meant)
        self._since = [step for step in newer if stored.entries[step.version - 1].key not in own_keys]
        turn = [step for step in self._since if _turn_of(step) == self._turn]
        closing = next((step for step in turn if step.move and step.move.type in _CLOSES_A_TURN), None)
        self._same_turn = turn[: turn.index(closing) + 1] if closing else turn
        self._unexplained = [s for s in self._same_turn if not any(_says(s, m) for m in self._settled)]
        """Lines of that turn which the same phone has not tapped too, at least not before this tap."""
        later = (step for step in self._unexplained if step.move and step.move.type in _ORDER_MATTERS)
        self._goes_before = next(later, closing)

    def judged_as_a_difference(self, moves: Sequence[Move]) -> Judgement:
        """For moves that were worked out from the game as it is now. Two people may mend the same count."""
        rival = next((step for step in self._since if step.move and step.move.type in _CORRECTIONS), None)
        return Judgement("ask" if rival else "goes_in", moves, rival)

    def judged(self, moves: Sequence[Move], lessons: Sequence[Move], asked_at: int | None) -> Judgement:
        """`asked_at` is the version at which the player was asked about this tap, and stood by it."""
        meant = meaning_of(moves)
        if meant.type in _REWRITES and self._logged == [meant]:
            return Judgement("already_there")
        if meant.type in HISTORY_MOVES:  # It was aimed at the line that was last then.
            return Judgement("ask")
        if not self._by_others:
            return Judgement("goes_in", moves)
        lines = self._since if meant.type in _TIMELESS or asked_at else self._same_turn
        twins = [step for step in lines if step.version > (asked_at or 0) and _says(step, meant)]
        if len(twins) > self._settled.count(meant):
            rest = moves[moves.index(meant) + 1 :]  # Such as a card's effect, which they may have left out.
            judgement = self.judged(rest, lessons, asked_at) if rest else Judgement("already_there")
            return judgement if judgement.verdict != "already_there" else judgement._replace(step=twins[-1])

        plain = [move for move in moves if move is meant or not self._is_outdated(move)]
        fitting = self._fitted_in(plain, lessons)
        was_rewritten = any(move.type in _REWRITES for move in self._by_others)
        if meant.type == "amend" and was_rewritten:  # Its line may have another number now.
            return Judgement("ask")
        if asked_at:
            return Judgement("goes_in", fitting or plain)
        rival = self._rival_of(meant)
        is_possible = isinstance(tried(self._game, [*lessons, *(fitting or plain)]), Game)
        is_clear = not (rival or was_rewritten or meant.type in _CORRECTIONS or len(plain) < len(moves))
        if is_clear and fitting and is_possible:
            return Judgement("goes_in", fitting)
        return Judgement("ask", plain if is_possible else (), rival)

    def _rival_of(self, meant: Move) -> Step | None:
        same_turn, unexplained = set(self._same_turn), set(self._unexplained)
        for step in self._since:
            if step in same_turn:
                if step in unexplained and _rivals(step, meant):
                    return step
            elif step.move == meant and _turn_of(step) <= self._turn + 1 and meant.type not in _TIMELESS:
                return step  # Someone may have logged it just after the closing draw.
        return None

    def _is_outdated(self, move: Move) -> bool:
        """A move that only prepared the one that was meant, for a position that is gone."""
        if move.type == "everyone":
            return any(_says(step, move) for step in self._same_turn)
        return move.type in (*_CORRECTIONS, "catch_up")

    def _fitted_in(self, moves: Sequence[Move], lessons: Sequence[Move]) -> list[Move]:
        """The moves within the turn in which they were made, or none if that would change later lines."""
        if meaning_of(moves).type in _TIMELESS:
            return list(moves)
        is_same_turn = self._game.state.turn == self._turn
        if self._goes_before is None or (is_same_turn and meaning_of(moves).type in _CLOSES_A_TURN):
            return list(moves) if is_same_turn else []
        names = [move for move in moves if move.type == "define"]
        fitting = [*names, inserted_before(self._goes_before, [move for move in moves if move not in names])]
        after = tried(self._game, [*lessons, *fitting])
        is_harmless = isinstance(after, Game) and _draws_caught_up(after) == _draws_caught_up(self._game)
        return fitting if is_harmless else list(moves) if is_same_turn else []


def _turn_meant(states: Sequence[State], move: Move) -> int:
    """That of the screen. But a player who is cut off plays their own next turn on somebody else's screen."""
    card = states[-1].setup.deck.by_id.get(move.card or "")
    needs_the_turn = move.type in ("end_turn", "skip") or (move.type == "play" and not (card and card.star))
    own_turns = (state.turn for state in states if needs_the_turn and state.active == move.seat)
    return next(own_turns, states[0].turn)


def _turn_of(step: Step) -> int:
    return (step.previous or step).state.turn


def _draws_caught_up(game: Game) -> int:
    steps = game.head.back_to_deal()
    return sum(len(step.state.facts) for step in steps if step.move and step.move.type == "catch_up")


def _says(step: Step, move: Move) -> bool:
    """Whether that line already holds what the move says."""
    logged, before = step.move, step.previous
    if logged is None or before is None:
        return False
    if move.type == "catch_up":  # Sent again now, it would add a whole round.
        return logged == move or (step.state.turn > before.state.turn and step.state.active == move.seat)
    is_safe_draw = move.card is None and not move.event
    if is_safe_draw and (move.type, logged.type) in (("end_turn", "catch_up"), ("draw", "finish_round")):
        return Moved("deck", move.seat or 0, None) in step.state.facts
    if move.event and (logged.type, logged.seat) == (move.type, move.seat):
        return logged.event or any(card.id == logged.card for card in step.state.setup.deck.events)
    return logged == move


def _rivals(step: Step, move: Move) -> bool:
    """Whether that line may be another account of what the move says."""
    logged, cards = step.move, step.state.setup.deck.by_id
    if logged is None or move.type in _TIMELESS:
        return False
    if logged.type == "catch_up":
        return move.type in ("end_turn", "skip")
    if (logged.seat, logged.source) != (move.seat, move.source):
        return False
    if move.type == "play":  # People play several cards in a turn, but one may have been logged with no name.
        is_vague = any(card in cards and cards[card].catch_all for card in (logged.card, move.card))
        return logged.type == "discard_unnamed" or (logged.type == "play" and is_vague)
    return logged.type in next((group for group in _GROUPS if move.type in group), (move.type,))
