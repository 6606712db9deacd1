"""Moves and endings in plain sentences."""

from companion.engine.cards import Face
from companion.engine.facts import AllFendedOff, Moved, Passed, Rearranged
from companion.engine.game import Game, Step
from companion.engine.moves import Move
from companion.engine.state import State
from companion.views.language import _, face_name, ngettext


def told(step: Step) -> str:
    if step.move is None or step.previous is None:
        return _("The cards are dealt, and {name} starts.", name=step.state.name(step.state.active))
    words = move_in_words(step.move, step.previous.state, step.state)
    if AllFendedOff() in step.state.facts:
        return words + " " + _("Everyone has fended it off, so it is shuffled back.")
    if step.move.type in ("lose", "leave") and not step.state.outcome:
        if step.state.deck > step.previous.state.deck:
            return words + " " + _("Set that hand aside, and shuffle Cthulhu back.")
        return words + " " + _("Set that hand aside.")
    return words


def latest_news(game: Game, move: Move) -> str:
    """What the latest move did, also if it was an undo or a redo."""
    if move.type in ("undo", "rewind") and game.undone:
        return _("Taken back: {move}", move=told(game.undone.step))
    if move.type in ("redo", "forward"):
        return _("Put back: {move}", move=told(game.head))
    return told(game.head)


def _card_in_words(state: State, face: Face) -> str:
    card = state.setup.deck.by_id[face.card]
    if card.catch_all and not face.label:
        return _("an Event") if card.kind == "event" else _("a card")
    return face_name(state.setup.deck, face)


def move_in_words(move: Move, before: State, after: State) -> str:
    name = "" if move.seat is None else before.name(move.seat)
    card = _card_in_words(before, Face(move.card, move.label)) if move.card else _("a card")
    other = before.name(move.to) if isinstance(move.to, int) else ""
    match move.type:
        case "end_turn" if move.card is None:
            return _("{name} drew and ended the turn.", name=name)
        case "end_turn" | "draw":
            return _("{name} drew {card}.", name=name, card=card)
        case "skip":
            return _("{name} ended the turn without a draw.", name=name)
        case "play":
            return _("{name} played {card}.", name=name, card=card)
        case "discard":
            return _("{name} discarded {card}.", name=name, card=card)
        case "counter":
            return _("{name} used a Counterspell. Shuffle Cthulhu back.", name=name)
        case "pass" if AllFendedOff() in after.facts:
            return _("{name} played an Elder Sign.", name=name)
        case "pass":
            target = next(fact.to for fact in after.facts if isinstance(fact, Passed))
            return _(
                "{name} passed Cthulhu to {other} with an Elder Sign.", name=name, other=before.name(target)
            )
        case "lose":
            return _("{name} had no defence against Cthulhu.", name=name)
        case "resolve":
            return _("The table finished {card}.", card=_card_in_words(after, after.removed[-1]))
        case "transfer":
            return _transfer_in_words(move, before, card, other)
        case "swap":
            return _("{name} and {other} swapped hands.", name=name, other=other)
        case "reverse":
            return _("The turn order changed direction.")
        case "shuffle":
            return _("The deck was shuffled.")
        case "rearrange":
            count = next(fact.count for fact in after.facts if isinstance(fact, Rearranged))
            return ngettext(
                "{name} chose the top card of the deck.",
                "{name} reordered the top {count} cards.",
                count,
                name=name,
            )
        case "leave":
            return _("{name} left the game.", name=name)
        case "abandon":
            return _("The game was abandoned.")
        case "catch_up":
            return ngettext(
                "Caught up to {name}’s turn with {count} ordinary draw.",
                "Caught up to {name}’s turn with {count} ordinary draws.",
                sum(isinstance(fact, Moved) for fact in after.facts),
                name=name,
            )
    return _correction_in_words(move, before, after)


def _correction_in_words(move: Move, before: State, after: State) -> str:
    if move.active is not None:
        return _("The counts were corrected, and {name} began a turn.", name=after.name(move.active))
    counts = [
        (_("Deck"), before.deck, after.deck),
        *zip(after.setup.players, before.hands, after.hands, strict=True),
    ]
    changes = [f"{what} {old} → {new}" for what, old, new in counts if old != new]
    # The board has room for two, and a part of a correction would mislead.
    if 0 < len(changes) <= 2 and before.remaining == after.remaining:
        return _("Corrected: {changes}.", changes=", ".join(changes))
    return _("The counts were corrected.")


def _transfer_in_words(move: Move, state: State, card: str, receiver: str) -> str:
    if isinstance(move.source, int):
        giver = state.name(move.source)
        if receiver:
            return _("{name} got {card} from {other}.", name=receiver, card=card, other=giver)
        return _("{name} put {card} into the deck.", name=giver, card=card)
    if receiver:
        return _("{name} took {card} from the discard pile.", name=receiver, card=card)
    return _("The deck got {card} from the discard pile.", card=card)


def ending_in_words(state: State) -> tuple[str, str]:
    """Who lost or won, and why."""
    outcome = state.outcome
    if outcome and outcome.loser is not None:
        name = state.name(outcome.loser)
        return _("{name} loses", name=name), _("Cthulhu took {name}, and that ends the game.", name=name)
    if outcome and outcome.winner is not None:
        last = state.name(state.out[-1])
        if outcome.reason == "others_left":
            why = _("{name} left, and nobody else is still in.", name=last)
        else:
            why = _("Cthulhu took {name}, and nobody else is still in.", name=last)
        return _("{name} wins", name=state.name(outcome.winner)), why
    return _("Game abandoned"), _("Nobody won or lost.")
