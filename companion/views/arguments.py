"""What the referee asks, and which case the answers lead to."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.engine.setup import Rules
from companion.tables.presets import rule_sheets
from companion.views import verdicts
from companion.views.language import _
from companion.views.rulings import rulings
from companion.views.trial import Trial
from companion.views.verdicts import Verdict


class Question(NamedTuple):
    name: str
    words: str
    answers: dict[str, str]


class Topic(NamedTuple):
    title: str
    icon: str
    case: Callable[..., Verdict]
    questions: tuple[Question, ...]
    """Two at most, so that a verdict is four taps from the front page."""

    def verdict(self, rules: Rules, answers: Sequence[str]) -> Verdict:
        return self.case(Trial(rules), *answers)


def topics() -> dict[str, Topic]:
    who = Question("who", _("Who drew it?"), {"on-turn": _("The player on turn"), "other": _("Someone else")})
    interrupts = {"cthulhu": _("Cthulhu"), "event": _("An Event")}
    return {
        "cthulhu": Topic(_("Cthulhu"), "skull", verdicts.cthulhu, (
            who,
            Question("then", _("And then?"), {
                "who": _("Who answers?"), "counterspell": _("Counterspell"), "elder-sign": _("Elder Sign"),
                "everyone": _("Everyone passed it"), "lose": _("No defence"),
            }),
        )),
        "event": Topic(_("An Event"), "zap", verdicts.event, (
            who,
            Question("then", _("And then?"), {
                "done": _("It is done"), "keep": _("Keep it for later?"),
                "cthulhu": _("It drew Cthulhu, who was countered"),
            }),
        )),
        "defence": Topic(_("A defence"), "shield", verdicts.defence, (
            Question("claim", _("What is the question?"), {
                "back": _("Pass Cthulhu straight back?"), "counter-passed": _("Counter a passed Cthulhu?"),
                "for-another": _("Defend someone else?"), "place": _("Choose its place in the deck?"),
                "discard": _("Discard Cthulhu?"), "all-but-one": _("All but one have passed it"),
            }),
        )),
        "two": Topic(_("Two at once"), "layers", verdicts.two_at_once, (
            Question("earlier", _("What came first?"), interrupts),
            Question("later", _("What came up in the middle of it?"), interrupts),
        )),
        "hand": Topic(_("Hand limit"), "hand", verdicts.hand_limit, (
            Question("when", _("When?"), {
                "end": _("After my draw"), "during": _("During my turn"),
                "waiting": _("On another’s turn"), "event": _("An Event ended my turn"),
            }),
            Question("held", _("How many cards in hand?"), {cards: cards for cards in "6789"}),
        )),
        "last": Topic(_("The last card"), "hourglass", verdicts.last_card, (
            Question("use", _("What is the question?"), {
                "play": _("Play it?"), "discard": _("Discard it?"),
                "defend": _("Defend with it?"), "take": _("Take it from someone?"),
            }),
        )),
        "star": Topic(_("A star card"), "star", verdicts.star, (
            Question("card", _("Which card is played?"), {
                "star": _("With a star"), "plain": _("Without a star"),
            }),
            Question("when", _("When?"), {
                "during": _("During my turn"), "drawn": _("After my draw"), "waiting": _("On another’s turn"),
                "cthulhu": _("Cthulhu is awake"), "event": _("During an Event"),
            }),
        )),
        "turn": Topic(_("A turn"), "rotate-cw", verdicts.turn, (
            Question("claim", _("What is the question?"), {
                "several": _("Play several cards?"), "nothing": _("Play no card?"),
                "drew": _("A card made them draw"), "cut-short": _("A card ends the turn"),
                "skip": _("A card says not to draw"), "look": _("Look through the discards?"),
                "leave": _("Another player has to go"),
            }),
        )),
    }  # fmt: skip


class Option(NamedTuple):
    """One way to play, among those of its question."""

    words: str
    fields: Mapping[str, object]

    def holds(self, rules: Rules) -> bool:
        return self.applied(rules) == rules

    def applied(self, rules: Rules) -> Rules:
        return replace(rules, **self.fields)


def options() -> dict[str, dict[str, Option]]:
    """By the name and the value that each has in an address."""
    sheets = {
        edition: {"elder_sign": sheet.elder_sign, "keep_last_card": sheet.keep_last_card}
        for edition, sheet in rule_sheets().items()
    }
    return {
        "edition": {
            "fr": Option(_("French rules"), sheets["fr"]),
            "de": Option(_("German rules"), sheets["de"]),
        },
        "variant": {
            "red": Option(_("Red Cthulhus"), {"variant": "red"}),
            "green": Option(_("Green Cthulhus"), {"variant": "green"}),
        },
        "ending": {
            "first_loser": Option(_("One loser"), {"ending": "first_loser"}),
            "last_survivor": Option(_("Last survivor"), {"ending": "last_survivor"}),
        },
    }


def verdicts_otherwise(topic: Topic, rules: Rules, answers: Sequence[str]) -> list[tuple[str, Verdict]]:
    """Each option that would change the verdict, so that nobody has to set the rules before asking."""
    ours = topic.verdict(rules, answers).findings
    others = (each for group in options().values() for each in group.values() if not each.holds(rules))
    tried = ((option.words, topic.verdict(option.applied(rules), answers)) for option in others)
    return [(words, verdict) for words, verdict in tried if verdict.findings != ours]


def hearing(rules: Rules, asked: Mapping[str, str]) -> dict[str, Any]:
    """What the referee's screen shows. An answer that is not on offer counts as not given."""
    every = topics()
    values: dict[str, Any] = {"rules": rules, "options": options(), "topics": every, "verdict": None}
    if not (topic := every.get(asked.get("topic", ""))):
        return values | {"topic": None, "given": {}}
    answers = {
        each.name: asked[each.name] for each in topic.questions if asked.get(each.name) in each.answers
    }
    if len(answers) == len(topic.questions):
        verdict = topic.verdict(rules, [*answers.values()])
        otherwise = verdicts_otherwise(topic, rules, [*answers.values()])
        values |= {"verdict": verdict, "ruling": rulings(rules)[verdict.rule], "otherwise": otherwise}
    return values | {"topic": topic, "given": {"topic": asked["topic"], **answers}}
