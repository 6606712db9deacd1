"""What cards do, as data: each effect says which moves may follow it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from companion.engine.cards import Card, Effect
from companion.engine.facts import Revealed
from companion.engine.game import Step
from companion.engine.moves import Move
from companion.engine.state import OpenEvent, State

_MOST_REORDERED = 5
# These only say which card it was, so what the card does is still to come.
_NAMING = ("define", "identify")
_WITHOUT_A_CHOICE: tuple[Effect, ...] = ("skip", "shuffle", "reverse", "extra_turn", "pass_over")
ROUNDS: dict[Effect | None, Literal["draw", "discard"]] = {"all_draw": "draw", "all_discard": "discard"}


def _others(state: State, actor: int) -> list[int]:
    return [seat for seat in state.seats_from(actor) if seat != actor]


def _on_the_pile(state: State) -> list[str]:
    """From the top, but the card just played comes last. A pile that is not logged whole may hold any."""
    logged = [face.card for face in (*state.discard[-2::-1], *state.discard[-1:])]
    unlogged = [
        card.id for card in state.setup.deck.hand_cards if state.remaining[card.id] or not card.counted
    ]
    return list(dict.fromkeys(logged if state.pile_is_whole else logged + unlogged))


FOLLOW_UPS: dict[Effect, Callable[[State, int], list[Move]]] = {
    "draw": lambda state, actor: [Move("draw", seat) for seat in (*_others(state, actor), actor)],
    "transfer": lambda state, actor: [Move("transfer", source=s, to=actor) for s in _others(state, actor)],
    "swap": lambda state, actor: [Move("swap", actor, to=seat) for seat in _others(state, actor)],
    "peek": lambda state, actor: [],  # What was seen goes into private notes.
    "shuffle": lambda state, actor: [Move("shuffle")],
    "reverse": lambda state, actor: [Move("reverse")],
    "skip": lambda state, actor: [Move("skip", state.active)],
    "end_turn": lambda state, actor: [],  # Its draw is logged like any other.
    "reorder": lambda state, actor: [
        *(Move("rearrange", actor, count=count) for count in range(2, _MOST_REORDERED + 1)),
        Move("rearrange", actor),
    ],
    "extra_turn": lambda state, actor: [Move("next_turn", actor)],
    "pass_over": lambda state, actor: [Move("next_turn", state.seat_after(state.up_next))],
    "bottom_draw": lambda state, actor: [
        Move("end_turn" if (state.phase, state.active) == ("turn", actor) else "draw", actor, bottom=True)
    ],
    "take_back": lambda state, actor: [
        Move("transfer", card=card, source="discard", to=actor) for card in _on_the_pile(state)
    ],
    "pass_cards": lambda state, actor: [Move("pass_cards", step=1), Move("pass_cards", step=-1)],
    "all_draw": lambda state, actor: [Move("everyone", does="draw")],
    "all_discard": lambda state, actor: [Move("everyone", does="discard")],
}


class Cause(NamedTuple):
    """The card that was just played, or the open Event. `card` is None for an Event with no name."""

    card: Card | None
    actor: int
    line: int

    @property
    def effect(self) -> Effect | None:
        return self.card.effect if self.card else None


def latest_cause(head: Step) -> Cause | None:
    """The card whose effect would be logged next."""
    step, state = head, head.state
    while step.move and step.previous and step.move.type in _NAMING:
        step = step.previous
    move, cards = step.move, state.setup.deck.by_id
    if move is None or state.outcome:
        return None
    if move.type == "play" and move.card and move.seat is not None and not move.earlier:
        return Cause(cards[move.card], move.seat, step.number)
    if isinstance(event := state.interrupt, OpenEvent) and not state.round:
        card = cards[event.face.card] if event.face else None
        # An Event can make people draw again and again. Whatever else it does, it does once.
        just_drawn = any(isinstance(fact, Revealed) for fact in step.state.facts)
        if just_drawn or (card and card.effect == "draw"):
            return Cause(card, event.drawer, step.number)
    return None


def effect_shown_by(move: Move, state: State, actor: int) -> Effect | None:
    """The effect of which this move is a follow-up."""
    if move.bottom:
        return "bottom_draw"
    if move.type == "transfer":
        return "take_back" if move.source == "discard" else "transfer"
    if move.type in ("draw", "rearrange"):
        return "draw" if move.type == "draw" else "reorder"
    return next((effect for effect, moves in FOLLOW_UPS.items() if move in moves(state, actor)), None)


def in_one_tap(head: Step, move: Move) -> list[Move]:
    """A follow-up with what goes without saying: a round where nothing special happens, an Event's end."""
    state, cause = head.state, latest_cause(head)
    moves = [move, Move("finish_round")] if move.type == "everyone" else [move]
    by_a_played_card = cause is not None and cause.card is not None and cause.card.is_hand_card
    if isinstance(state.interrupt, OpenEvent) and not by_a_played_card and move.type != "draw":
        moves.append(Move("resolve"))
    return moves


def with_its_effect(state: State, play: Move) -> list[Move]:
    """A card, and what it does if that leaves nothing to choose."""
    effect = state.setup.deck.by_id[play.card or ""].effect
    if play.type != "play" or play.seat is None or effect not in _WITHOUT_A_CHOICE:
        return [play]
    return [play, *FOLLOW_UPS[effect](state, play.seat)]


def others_drawing(head: Step) -> list[Move]:
    """Once someone has drawn in an open Event, it may be that everyone had to: the rest, and its end."""
    state, drawn = head.state, set[int | None]()
    if not isinstance(state.interrupt, OpenEvent):
        return []
    for step in head.back_to_deal():
        if step.move is None or step.previous is None:
            return []
        if (depth := len(step.previous.state.interrupts)) < len(state.interrupts):
            break
        if depth > len(state.interrupts):
            continue
        if step.move.type == "everyone":
            return []
        if step.move.type == "draw":
            drawn.add(step.move.seat)
    rest = [Move("draw", seat) for seat in state.seats_in if seat not in drawn]
    return [*rest, Move("resolve")] if drawn and rest else []


def round_asked_for(head: Step) -> Literal["draw", "discard"] | None:
    """What everyone has to do, in a round that is under way or that the latest card is about to open."""
    if head.state.round:
        return head.state.round.does
    cause = latest_cause(head)
    return ROUNDS.get(cause.effect) if cause else None


def within_its_round(head: Step, move: Move) -> list[Move]:
    """A single draw or discard opens the round that it belongs to."""
    does = round_asked_for(head)
    return [Move("everyone", does=does), move] if does == move.type and not head.state.round else [move]
