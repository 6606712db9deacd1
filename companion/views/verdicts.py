"""The referee's cases. Each is played in a trial, and the verdict is read from what the engine did."""

from typing import NamedTuple

from companion.engine.facts import Shuffled
from companion.engine.state import Awakening
from companion.engine.view import view_of
from companion.views.language import _, ngettext
from companion.views.rulings import why
from companion.views.trial import ACROSS, NEXT, ON_TURN, PREVIOUS, SEATS, Trial


class Verdict(NamedTuple):
    findings: tuple[str, ...]
    """Keys of `_finding_in_words`, in the order in which they are said."""
    rule: str
    discards: int = 0

    @property
    def words(self) -> str:
        said = _finding_in_words(self.discards)
        return " ".join(said[finding] for finding in self.findings)


def _finding_in_words(discards: int) -> dict[str, str]:
    return {
        "yes": _("Yes, that is allowed."),
        "no": _("No, that is not allowed."),
        "drawer-answers": _("Whoever drew it must answer."),
        "next-answers": _("The next player must answer."),
        "chosen-answers": _("They choose who must answer next."),
        "still-awake": _("Cthulhu is still awake."),
        "shuffled-back": _("Shuffle Cthulhu back."),
        "event-removed": _("The Event leaves the game."),
        "new-cthulhu-first": _("Answer the new Cthulhu first."),
        "new-event-first": _("Do the new Event first."),
        "then-cthulhu": _("Then go back to the earlier Cthulhu."),
        "then-event": _("Then finish the earlier Event."),
        "game-lost": _("They lose the game."),
        "out": _("They are out."),
        "turn-over": _("The turn is over."),
        "turn-goes-on": _("The turn goes on."),
        "draw-owed": _("They still draw a card."),
        "keep-all": _("Keep them all."),
        "discard": ngettext("Discard {count} card.", "Discard {count} cards.", discards),
    }


def _allowed(allowed: bool, rule: str) -> Verdict:
    return Verdict(("yes" if allowed else "no",), rule)


def _aftermath(trial: Trial, rule: str | None = None) -> Verdict:
    """Where the case has left the game. The rule is the one that "Why?" would give, unless one is named."""
    state = trial.state
    rule = rule or why(trial.game.head).number
    if state.outcome:
        return Verdict(("game-lost",), rule)
    happened = {
        "out": bool(state.out),
        "still-awake": isinstance(state.interrupt, Awakening),
        "shuffled-back": any(Shuffled() in step.state.facts for step in trial.game.steps()),
        "event-removed": bool(state.removed),
        "turn-over": state.active != ON_TURN,
        "turn-goes-on": state.active == ON_TURN and not state.interrupts,
    }
    return Verdict(tuple(finding for finding, holds in happened.items() if holds), rule)


def _drawer(who: str) -> int:
    return ON_TURN if who == "on-turn" else NEXT


def _settle(trial: Trial) -> None:
    if isinstance(trial.state.interrupt, Awakening):
        trial.play("counter", trial.facing)
    else:
        trial.play("resolve")


def cthulhu(trial: Trial, who: str, then: str) -> Verdict:
    trial.play("draw", _drawer(who), "cthulhu")
    facing = trial.facing
    match then:
        case "who":
            finding = "drawer-answers" if facing == _drawer(who) else "next-answers"
            return Verdict((finding,), why(trial.game.head).number)
        case "elder-sign":
            targets = [seat for seat in SEATS if trial.allows("pass", facing, to=seat)]
            only_next = targets == [trial.state.seat_after(facing)]
            return Verdict(("next-answers" if only_next else "chosen-answers",), "R6")
        case "counterspell":
            trial.play("counter", facing)
        case "everyone":
            for _seat in SEATS:
                trial.play("pass", trial.facing)
        case _:
            trial.play("lose", facing)
    return _aftermath(trial)


def defence(trial: Trial, claim: str) -> Verdict:
    trial.play("draw", ON_TURN, "cthulhu")
    first = trial.facing
    match claim:
        case "for-another":
            return _allowed(trial.allows("counter", PREVIOUS), "R4")
        case "discard":
            return _allowed(trial.allows("discard", first, "cthulhu"), "R4")
        case "place":
            trial.play("counter", first)
            return _allowed(Shuffled() not in trial.state.facts, "R5")
    trial.play("pass", first)
    match claim:
        case "counter-passed":
            return _allowed(trial.allows("counter", trial.facing), "R4")
        case "back":
            return _allowed(trial.allows("pass", trial.facing, to=first), "U2")
    for _seat in SEATS[2:]:  # With the first, that is all but one.
        trial.play("pass", trial.facing)
    return _aftermath(trial, "U1")


def event(trial: Trial, who: str, then: str) -> Verdict:
    trial.play("draw", _drawer(who), "event")
    if then == "keep":
        return _allowed(trial.allows("end_turn", ON_TURN), "R10")
    if then == "cthulhu":
        trial.play("draw", _drawer(who), "cthulhu")
        _settle(trial)
    _settle(trial)
    return _aftermath(trial)


def two_at_once(trial: Trial, earlier: str, later: str) -> Verdict:
    trial.play("draw", ON_TURN, earlier)
    trial.play("draw", ACROSS, later)
    rule, first = why(trial.game.head).number, trial.state.phase
    _settle(trial)
    return Verdict((f"new-{first}-first", f"then-{trial.state.phase}"), rule)


def hand_limit(trial: Trial, when: str, held: str) -> Verdict:
    holder, cards = (ACROSS if when == "waiting" else ON_TURN), int(held)
    trial.hold(holder, cards - 1 if when == "end" else cards)
    if when in ("end", "waiting"):
        trial.play("end_turn", ON_TURN)
    elif when == "event":
        trial.play("draw", ON_TURN, "event")
        _settle(trial)
    while trial.state.phase == "discard":
        trial.play("discard", trial.facing, "plain")
    discards = cards - trial.state.hands[holder]
    return Verdict(("discard" if discards else "keep-all",), "R11", discards)


def last_card(trial: Trial, use: str) -> Verdict:
    holder = ON_TURN
    if use == "defend":
        trial.play("draw", ON_TURN, "cthulhu")
        holder = trial.facing
    trial.hold(holder, 1)
    match use:
        case "take":
            return _allowed(trial.allows("transfer", source=holder, to=ACROSS), "U11")
        case "defend":
            return _allowed(trial.allows("counter", holder), "R12")
    return _allowed(trial.allows("play" if use == "play" else "discard", holder, "plain"), "R12")


def star(trial: Trial, card: str, when: str) -> Verdict:
    if when in ("cthulhu", "event"):
        trial.play("draw", ON_TURN, when)
    elif when == "drawn":
        trial.play("end_turn", ON_TURN)
    return _allowed(trial.allows("play", ACROSS if when == "waiting" else ON_TURN, card), "R3")


def turn(trial: Trial, claim: str) -> Verdict:
    if claim == "nothing":
        return _allowed(trial.allows("end_turn", ON_TURN), "R2")
    trial.play("play", ON_TURN, "plain")
    match claim:
        case "several":
            return _allowed(trial.allows("play", ON_TURN, "plain"), "R2")
        case "look":
            return _allowed("plain" in view_of(trial.game).discard, "R13")
        case "skip":
            trial.play("skip", ON_TURN)
            return _aftermath(trial)
        case "leave":
            trial.play("leave", ACROSS)
            return _aftermath(trial)
        case "drew":
            trial.play("draw", ON_TURN)
    return Verdict(("draw-owed" if trial.allows("end_turn", ON_TURN) else "turn-over",), "R2")
