"""Every path through the referee, against what the rule sheets and our rulings lead a reader to expect."""

import re
from itertools import product
from pathlib import Path

import pytest

from companion.engine import game
from companion.engine.setup import Rules
from companion.views import arguments, rulings, trial
from tests.engine.support import game_after, record

OPTIONS = list(product(("fr", "de"), ("red", "green"), ("first_loser", "last_survivor")))


def expected(edition, variant, ending):
    """For each path: what is found, and who says so. Written from the sheets, without the engine."""
    french, green, survivor = edition == "fr", variant == "green", ending == "last_survivor"
    answers = f"next-answers {'fr' if french else 'house'}" if green else "drawer-answers both"
    passes = "chosen-answers fr" if french else "next-answers de"
    last = "fr" if french else "ours"
    return {
        "cthulhu on-turn who": answers,
        "cthulhu other who": answers,
        "cthulhu on-turn counterspell": f"shuffled-back turn-over {'ours' if green else 'both'}",
        "cthulhu other counterspell": "shuffled-back turn-goes-on ours",
        "cthulhu on-turn elder-sign": passes,
        "cthulhu other elder-sign": passes,
        "cthulhu on-turn everyone": "shuffled-back turn-over ours",
        "cthulhu other everyone": "shuffled-back turn-goes-on both",
        "cthulhu on-turn lose": "out shuffled-back turn-over house" if survivor else "game-lost both",
        "cthulhu other lose": "out shuffled-back turn-goes-on house" if survivor else "game-lost both",
        "event on-turn done": "event-removed turn-over both",
        "event other done": "event-removed turn-goes-on ours",
        "event on-turn keep": "no both",
        "event other keep": "no both",
        "event on-turn cthulhu": "shuffled-back event-removed turn-over both",
        "event other cthulhu": "shuffled-back event-removed turn-goes-on ours",
        "defence back": "yes ours" if french else "no de",
        "defence counter-passed": "yes both",
        "defence for-another": "no both",
        "defence place": "no de",
        "defence discard": "no both",
        "defence all-but-one": "still-awake ours",
        "two cthulhu cthulhu": "new-cthulhu-first then-cthulhu ours",
        "two cthulhu event": "new-event-first then-cthulhu ours",
        "two event cthulhu": "new-cthulhu-first then-event ours",
        "two event event": "new-event-first then-event ours",
        **{f"hand {when} {held}": "keep-all both" for when in ("during", "waiting") for held in "6789"},
        "hand end 6": "keep-all both",
        "hand event 6": "keep-all both",
        **{f"hand {when} {held}": "discard both" for when in ("end", "event") for held in "789"},
        "last play": f"yes {last}",
        "last defend": f"yes {last}",
        "last discard": "no fr" if french else "yes ours",
        "last take": "yes ours",
        **{f"star star {when}": "yes both" for when in ("during", "drawn", "waiting", "cthulhu", "event")},
        "star plain during": "yes both",
        **{f"star plain {when}": "no both" for when in ("drawn", "waiting", "cthulhu", "event")},
        "turn several": "yes both",
        "turn nothing": "yes both",
        "turn drew": "draw-owed both",
        "turn cut-short": "draw-owed both",
        "turn skip": "turn-over ours",
        "turn look": "yes both",
        "turn leave": "out turn-goes-on ours",
    }


def said(page):
    (verdict,) = page.find(id="verdict")
    (source,) = (each.attrs["data-source"] for each in page.elements if "data-source" in each.attrs)
    return f"{verdict.attrs['data-findings']} {source}"


def follow(phone, page, link_id):
    return phone.request("GET", page.find("a", id=link_id)[0].attrs["href"])


@pytest.mark.parametrize("options", OPTIONS, ids="-".join)
def test_every_path_gives_the_expected_verdict_and_source_within_three_taps(host, options):
    phone, found = host.phone(), {}
    start = phone.open("/referee?edition={}&variant={}&ending={}".format(*options))
    for name, topic in arguments.topics().items():
        assert len(topic.questions) <= 2
        pages = {name: follow(phone, start, f"topic-{name}")}
        for question in topic.questions:
            assert not any(page.find(id="verdict") for page in pages.values())
            pages = {
                f"{path} {answer}": follow(phone, page, f"{question.name}-{answer}")
                for path, page in pages.items()
                for answer in question.answers
            }
        found |= {path: said(page) for path, page in pages.items()}
    assert found == expected(*options)


def test_every_verdict_comes_from_the_engine(monkeypatch):
    played = []
    monkeypatch.setattr(trial, "play", lambda *move: played.append(move) or game.play(*move))
    for topic in arguments.topics().values():
        for answers in product(*(question.answers for question in topic.questions)):
            played.clear()
            topic.verdict(Rules(), answers)
            assert played, answers


@pytest.mark.parametrize(("when", "held"), [*product(("end", "event"), (7, 8, 9))])
def test_the_hand_limit_says_how_many_cards_go(when, held):
    assert arguments.topics()["hand"].verdict(Rules(), (when, str(held))).discards == held - 6


def test_options_that_would_change_the_verdict_are_told_with_it():
    def otherwise(topic, *answers):
        found = arguments.verdicts_otherwise(arguments.topics()[topic], Rules(), answers)
        return [(option, verdict.findings[0]) for option, verdict in found]

    assert otherwise("last", "discard") == [("German rules", "yes")]
    assert otherwise("cthulhu", "other", "who") == [("Green Cthulhus", "next-answers")]
    assert otherwise("cthulhu", "other", "lose") == [("Last survivor", "out")]
    assert otherwise("last", "play") == []


def test_the_rules_follow_the_table_or_else_the_language_and_nothing_is_stored(host):
    asked = "/referee?topic=last&use=discard"
    table = host.table(record(elder_sign="next", keep_last_card=False, cthulhus=1, logging="draws"))
    before = host.dump()
    assert said(table.visitor().open(asked)) == said(host.phone(language="de").open(asked)) == "yes ours"
    assert said(table.visitor().open(f"{asked}&edition=fr")) == said(host.phone().open(asked)) == "no fr"
    assert table.visitor().open("/referee?topic=two&earlier=cthulhu&later=cthulhu").find(id="verdict")
    assert host.dump() == before


@pytest.mark.parametrize("query", ["topic=x", "topic=hand&when=end&held=99", "topic=last&edition=x&code=1"])
def test_an_answer_that_is_not_on_offer_is_asked_again(host, query):
    page = host.phone().open(f"/referee?{query}")
    assert (page.status, page.find(id="verdict")) == (200, [])


def test_the_question_that_is_still_open_is_pointed_out(host):
    def hints(query):
        return [each.words for each in host.phone().open(f"/referee?{query}").find(id="missing-answer")]

    (hint,) = hints("topic=cthulhu&then=elder-sign")
    assert arguments.topics()["cthulhu"].questions[0].words in hint
    assert hints("topic=cthulhu") == hints("topic=last") == hints("topic=cthulhu&then=lose&who=other") == []


@pytest.mark.parametrize("edition", ["fr", "de"])
def test_handing_cthulhu_back_is_answered_by_the_rule_about_that(host, edition):
    page = host.phone().open(f"/referee?topic=defence&claim=back&edition={edition}")
    assert page.find(id="verdict")[0].attrs["data-rule"] == "U2"


CTHULHU = "end_turn 0 cthulhu"
ALL_PASS = ("pass 1 2", "pass 2 0", "pass 0 1")


@pytest.mark.parametrize(
    ("rule", "moves", "options"),
    [
        ("R2", [], {}),
        ("R2", ["end_turn 0"], {}),
        ("U9", ["skip 0"], {}),
        ("U9", ["next_turn 2"], {}),
        ("U9", [{"type": "everyone", "does": "draw"}], {}),
        ("R4", [{"type": "everyone", "does": "draw"}, "draw 1 cthulhu"], {}),
        ("R4", [CTHULHU], {}),
        ("R14", [CTHULHU], {"variant": "green"}),
        ("R6", [CTHULHU, "pass 0 1"], {}),
        ("U2", [CTHULHU, "pass 0 1", "pass 1 0"], {}),
        ("R8", [CTHULHU, "counter 0"], {}),
        ("U6", [CTHULHU, "counter 1"], {"variant": "green"}),
        ("U12", ["draw 1 cthulhu", "counter 1"], {}),
        ("R7", ["draw 1 cthulhu", *ALL_PASS], {}),
        ("U10", [CTHULHU, "pass 0 1", *ALL_PASS[:2]], {}),
        ("R9", [CTHULHU, "lose 0"], {}),
        ("U7", [CTHULHU, "lose 0"], {"ending": "last_survivor"}),
        ("U8", ["leave 1"], {}),
        ("R10", ["end_turn 0 stargate"], {}),
        ("R10", ["end_turn 0 stargate", "resolve"], {}),
        ("U4", ["draw 1 stargate"], {}),
        ("U5", ["end_turn 0 stargate", "draw 1 cthulhu"], {}),
        ("R11", ["draw 0", "end_turn 0"], {}),
    ],
)
def test_why_gives_the_one_rule_that_applies(rule, moves, options):
    assert rulings.why(game_after(*moves, **options).head).number == rule


def test_why_opens_over_the_table(table):
    table.creator.log(CTHULHU)
    assert [each.attrs["data-rule"] for each in table.visitor().open("/do/why").find(id="verdict")] == ["R4"]


def test_the_rules_page_teaches_first_and_then_lists_every_rule(host):
    ids = [each.attrs["id"] for each in host.phone().open("/rules").elements if "id" in each.attrs]
    parts = ["goal", "a-turn", "a-cthulhu", "reference"]
    assert [each for each in ids if each in parts] == parts
    assert {f"rule-{number}" for number in rulings.rulings(Rules())} <= set(ids)


def test_the_manual_and_the_screens_have_the_same_rules():
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    assert set(re.findall(r"(?m)^\| ([RU]\d+) ", manual)) == {
        "R1",
        *rulings.rulings(Rules()),
    }  # R1 is the deal.
