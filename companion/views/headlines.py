"""What the table screen says above and below the drawn table."""

from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent, State
from companion.views.language import _, face_name, ngettext
from companion.views.sentences import ending_in_words


def headline(state: State, is_an_extra_turn: bool) -> tuple[str, str]:
    """As the others read it, and as the player whom the table waits for does."""
    name = state.name(state.waiting_on)
    if state.outcome:
        words = ending_in_words(state)[0]
    elif isinstance(state.interrupt, Awakening):
        return _("Cthulhu wants {name}", name=name), _("Cthulhu wants you")
    elif state.round:
        words = _("Everyone draws") if state.round.does == "draw" else _("Everyone discards")
    elif isinstance(state.interrupt, OpenEvent):
        words = _event_name(state, state.interrupt)
    elif state.phase == "discard":
        surplus = state.hands[state.waiting_on] - HAND_LIMIT
        return (
            ngettext("{name} discards {count} card", "{name} discards {count} cards", surplus, name=name),
            ngettext("Discard {count} card", "Discard {count} cards", surplus),
        )
    elif is_an_extra_turn:
        return _("{name} plays again", name=name), _("You play again")
    else:
        return _("{name}’s turn", name=name), _("Your turn")
    return words, words


def explanation(state: State) -> str:
    """Why the turn is held up or the game is over, and what comes afterwards."""
    if state.outcome:
        return ending_in_words(state)[1]
    match state.interrupt:
        case Awakening(drawer=drawer, facing=facing, passed=passed) if facing != drawer and not passed:
            cause = _("{name} drew it, and a green one attacks the next player.", name=state.name(drawer))
        case Awakening(passed=passed) if not passed:
            cause = _("Defend, or lose.")
        case Awakening(drawer=drawer):
            cause = _("{name} drew it.", name=state.name(drawer))
        case OpenEvent(drawer=drawer, face=face):
            reminder = face and state.setup.deck.by_id[face.card].text
            cause = reminder or _("{name} drew it. Do what the card says.", name=state.name(drawer))
        case None:
            return _("A turn ends with 6 cards at most.")
    return f"{cause} {_afterwards(state)}"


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
