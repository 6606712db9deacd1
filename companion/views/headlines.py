"""What the table screen says above and below the drawn table."""

from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent, State
from companion.views.language import _, face_name, ngettext
from companion.views.sentences import ending_in_words


def headline(state: State, own: int | None, is_an_extra_turn: bool) -> str:
    """`own` is the seat that is called "you"."""
    name, is_own = state.name(state.waiting_on), state.waiting_on == own
    if state.outcome:
        if own is None or own not in (state.outcome.loser, state.outcome.winner):
            return ending_in_words(state)[0]
        return _("You lose") if own == state.outcome.loser else _("You win")
    if isinstance(state.interrupt, Awakening):
        return _("Cthulhu wants you") if is_own else _("Cthulhu wants {name}", name=name)
    if state.round:
        return _("Everyone draws") if state.round.does == "draw" else _("Everyone discards")
    if isinstance(state.interrupt, OpenEvent):
        return _event_name(state, state.interrupt)
    if state.phase == "discard":
        surplus = state.hands[state.waiting_on] - HAND_LIMIT
        if is_own:
            return ngettext("Discard {count} card", "Discard {count} cards", surplus)
        return ngettext("{name} discards {count} card", "{name} discards {count} cards", surplus, name=name)
    if is_an_extra_turn:
        return _("You play again") if is_own else _("{name} plays again", name=name)
    return _("Your turn") if is_own else _("{name}’s turn", name=name)


def explanation(state: State, own: int | None) -> str:
    """Why the turn is held up or the game is over, and what comes afterwards."""
    if state.outcome:
        if own is not None and own == state.outcome.loser:
            return _("Cthulhu took you, and that ends the game.")
        return ending_in_words(state)[1]
    match state.interrupt:
        case Awakening(drawer=drawer, facing=facing, passed=passed) if facing != drawer and not passed:
            cause = _("{name} drew it, and a green one attacks the next player.", name=state.name(drawer))
        case Awakening(drawer=drawer):
            cause = _("You drew it.") if drawer == own else _("{name} drew it.", name=state.name(drawer))
        case OpenEvent(face=face):
            cause = (face and state.setup.deck.by_id[face.card].text) or ""
        case None:
            return _("A turn ends with 6 cards at most.")
    return f"{cause} {_afterwards(state)}".strip()


def _event_name(state: State, event: OpenEvent) -> str:
    deck, face = state.setup.deck, event.face
    if face is None or (deck.by_id[face.card].catch_all and not face.label):
        return _("An Event")
    return face_name(deck, face)


def _afterwards(state: State) -> str:
    if len(state.interrupts) > 1:
        if isinstance(earlier := state.interrupts[-2], Awakening):
            return _("Afterwards {name} still faces Cthulhu.", name=state.name(earlier.facing))
        return _("Afterwards the Event that {name} drew goes on.", name=state.name(earlier.drawer))
    if state.turn_ending:
        return _("Afterwards {name}’s turn is over.", name=state.name(state.active))
    return _("Afterwards {name}’s turn goes on.", name=state.name(state.active))
