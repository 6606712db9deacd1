"""The rules in our own words, for one table's options. The reference and every "Why?" draw on these."""

from typing import NamedTuple

from companion.engine.setup import Rules
from companion.engine.state import Awakening, State
from companion.views.language import _


class Point(NamedTuple):
    text: str
    ours: bool = False
    """The rule sheets are silent on this, and it is our ruling."""


def points(rules: Rules) -> dict[str, Point]:
    """By the numbers of docs/rules.md. Those that these options do not use are left out."""
    anyone = rules.elder_sign == "any"
    every = {
        "R2": _("On your turn, play as many cards as you like, then draw one. Even a card that cuts your turn short leaves you that draw."),
        "R3": _("A card with a star can be played by anyone, at any moment."),
        "R4": _("A drawn Cthulhu must be answered on the spot, whatever made you draw. It never goes to a hand or to the discard pile."),
        "R5": _("A Counterspell puts Cthulhu back into the deck, which is then shuffled."),
        "R6": _("An Elder Sign hands Cthulhu to any other player that you choose.") if anyone else _("An Elder Sign hands Cthulhu to the next player."),
        "R7": _("Once everyone has fended Cthulhu off, it is shuffled back into the deck."),
        "R8": _("If the player on turn drew Cthulhu, that turn is over. If someone else drew it, the turn carries on."),
        "R9": _("Whoever faces Cthulhu with no defence loses."),
        "R10": _("A drawn Event happens at once and ends the turn. It then leaves the game, instead of joining the discard pile. Its effect can make someone draw Cthulhu."),
        "R11": _("When your turn ends, you may keep 6 cards at most. Discard the rest."),
        "R12": _("Your last card can be played, but never discarded."),
        "R13": _("The discard pile and the removed Events are open to everyone, at any time."),
        "R14": _("A green Cthulhu spares whoever drew it, and attacks the next player."),
        "U1": _("“Everyone” means that each player still in has played an Elder Sign against this very Cthulhu."),
        "U2": _("Cthulhu can be handed back to someone who has already passed it on."),
        "U3": _("A turn that Cthulhu or an Event ends has no further draw. The hand limit still applies."),
        "U4": _("An Event drawn out of turn happens, and then the turn carries on."),
        "U5": _("If Cthulhu or an Event comes up in the middle of another, settle the latest first. A turn ends only when none is open."),
        "U6": _("Drawing a green Cthulhu on your turn still ends that turn, and does not count as fending it off."),
        "U7": _("The first player to lose ends the game.") if rules.ending == "first_loser" else _("Whoever loses is out: their hand is set aside unseen, and Cthulhu is shuffled back. The last player in wins."),
        "U8": _("A player who has to go is out without losing. When only one player is left, the game is over."),
        "U9": _("The text on a card beats these rules. That is how a turn can end without a draw."),
    }  # fmt: skip
    green = rules.variant == "green"
    used = {"R12": rules.keep_last_card, "R14": green, "U6": green, "U2": anyone}
    return {key: Point(text, key.startswith("U")) for key, text in every.items() if used.get(key, True)}


def _chosen(rules: Rules, keys: str) -> list[Point]:
    every = points(rules)
    return [every[key] for key in keys.split() if key in every]


def reference(rules: Rules) -> list[tuple[str, list[Point]]]:
    topics = (
        (_("A turn"), "R2 R13 U9"),
        (_("Cthulhu"), "R4 R5 R6 U2 R7 U1 R8 U3 R9"),
        (_("Green Cthulhus"), "R14 U6"),
        (_("Events"), "R10 U4 U5"),
        (_("Hand limit"), "R11 R12"),
        (_("Star cards"), "R3"),
        (_("The end"), "U7 U8"),
    )
    return [(title, chosen) for title, keys in topics if (chosen := _chosen(rules, keys))]


def why(state: State) -> list[Point]:
    """The points that decide what is on the screen now."""
    nested = " U5" if len(state.interrupts) > 1 else ""
    ends = " U3" if state.turn_ending else ""
    if state.outcome:
        keys = {"others_left": "U8", "abandoned": ""}.get(state.outcome.reason, "R9 U7")
    elif isinstance(state.interrupt, Awakening):
        keys = f"R14 U6 R4 R5 R6 U2 R7 U1 R8{ends}{nested} R9 U7"
    elif state.interrupt:
        keys = f"R10{'' if state.interrupt.drawer == state.active else ' U4'}{ends}{nested}"
    else:
        keys = "R11 R12" if state.turn_ending else "R2 R3 U9"
    return _chosen(state.setup.rules, keys)
