"""Deck lists as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from companion.engine.cards import EFFECTS, Card
from companion.formats.decks.files import read_deck, read_listing
from companion.formats.known_cards import OTHER_CARD, OTHER_EVENT
from companion.languages import LANGUAGES
from companion.views.cards import effect_name
from companion.views.language import speaking
from tests.formats.samples import DECK, ROWS, assert_deck_or_refusal, examples, refusal_of, table, with_cards

SHAPES = [
    "{n} {name}", "{n}x {name}", "{n} x {name}", "{n}X {name}", "{n}× {name}", "{n} × {name}", "{n}×{name}",
    "x{n} {name}", "({n}) {name}", "[{n}] {name}", "{n}: {name}", "{n} - {name}", "{n}\t{name}", "{n},{name}",
    "{name} {n}", "{name} x{n}", "{name} x {n}", "{name} ×{n}", "{name} {n}x", "{name}: {n}", "{name}:{n}",
    "{name} : {n}", "{name} ({n})", "{name} [{n}]", "{name} (x{n})", "{name} - {n}", "{name} = {n}",
    "{name}, {n}", "{name};{n}", "{name} .... {n}", "{name}: {n} cards", "{name} ({n} Karten)",
    "{name}: x{n}", "{n} {name} (DWC)", "{n} {name} (DWC) 12", "{n}x {name} [Core Set]", "{name} (DWC) x{n}",
    "{n} {name} #7", "{name} x{n} (2nd print)", "{n}x **{name}**", "| {name} | {n} |",
    "{name} -> {n}", "{name}…{n}", "{n} {name} // to check", "{n} {name} (DWC) 12 *F*",
]  # fmt: skip
BULLETS = ["", "- ", "* ", "• ", "  ", "– ", "- [ ] "]
SINGLES = "2 Cthulhu\n7 Counterspell\n5 Elder Sign\n"
TYPED = SINGLES + "\nEvents:\n3 Stargate\n\nActions:\n8 Dagon\n20 Cœur brisé ★\n"


def typed(shapes):
    lines = [
        shape.format(n=card.copies, name=card.name + " ★" * card.star)
        for shape, card in zip(shapes, DECK.cards, strict=True)
    ]
    return "\n".join([*lines[:3], "", "Events:", lines[3], "Actions:", *lines[4:]])


@pytest.mark.parametrize("shape", SHAPES)
def test_a_count_stands_before_or_behind_its_name(shape):
    assert read_deck(typed([shape] * 6)) == DECK


@examples(100)
@given(st.lists(st.tuples(st.sampled_from(BULLETS), st.sampled_from(SHAPES)), min_size=6, max_size=6))
def test_each_line_may_have_a_shape_and_a_bullet_of_its_own(shapes):
    assert read_deck(typed(map("".join, shapes))) == DECK


SAME_DECK = {
    **{
        heading: TYPED.replace("Events:", heading)
        for heading in ("EVENTS", "## Events", "[Events]", "**Events**", "// Events", "== Ereignisse ==")
    },
    **{
        heading: TYPED.replace("Actions:", heading)
        for heading in ("Wesen", "Cartes action :", "Actions (28)", "Actions: 28", "28 action cards:")
    },
    **{
        title: f"{title}\n\n{TYPED}"
        for title in ("Our box", "# Our box", "Box of 2024", "Don’t Wake Up Cthulhu! (45 cards)", "45 cards")
    },
    "a heading and its cards on one line": TYPED.replace("Events:\n", "Events: ").replace("n\n20", "n, 20"),
    "cards on one line": TYPED.replace(SINGLES, "2 Cthulhus, 7 Counterspells, 5 Elder Signs."),
    "a heading for the defences": TYPED.replace("7 C", "Defences:\n7 C"),
    "defences among the actions": TYPED.replace("5 Elder Sign\n", "").replace("8 D", "5 Elder Sign\n8 D"),
    "a heading for star cards": TYPED.replace("20 Cœur brisé ★", "Star cards:\n20 Cœur brisé"),
    "kinds in brackets": SINGLES + "3 Stargate (Event)\n8 Dagon - action\n20 Cœur brisé (action, star)",
    "an asterisk for a star": TYPED.replace(" ★", "*"),
    "articles": TYPED.replace("Elder Sign", "Le Signe des Anciens").replace("Stargate", "The Stargate"),
    "a word for cards": TYPED.replace("Cthulhu", "cartes Cthulhu").replace("Dagon", "Dagon-Karten"),
    "a heading of the owner's with its sum": TYPED.replace("Actions:", "Creatures (28)"),
    "Spanish": TYPED.replace("Counterspell", "cartas de Contrahechizo").replace("Events:", "Eventos (3)"),
    **{
        total: TYPED + total
        for total in ("45 cards total", "45 cards in all", "45 cartes au total", "45 Karten insgesamt")
    },
    "a subtotal": TYPED.replace("3 Stargate", "3 Stargate\nSubtotal: 3"),
    "an article in a heading": TYPED.replace("Events:", "Les Événements :").replace("Actions:", "Die Wesen:"),
    "a word processor's bullets": "".join(f"\uf0b7\t{line}\n" for line in TYPED.splitlines()),
    "a set's code": TYPED.replace("Dagon", "Dagon DWC-012"),
    "Spanish units": TYPED.replace("8 Dagon", "Dagon 8 uds."),
    "a bare total": TYPED + "45",
    "red and green Cthulhus": TYPED.replace("2 Cthulhu", "1 Cthulhu (red)\n1 Cthulhu (green)"),
    "a numbered list": TYPED.replace("2 C", "1. 2x C").replace("7 Counterspell", "2) Counterspell: 7"),
    "dashes with no space": "".join(f"-{line}\n" for line in TYPED.splitlines()),
    "a comment and a total": TYPED.replace("8 D", "# 2 to check\n8 D") + "-----\nTotal: 45 cards\nOn Sunday",
    "a line a card": "".join(f"{card.name}{' ★' * card.star}\n" * card.copies for card in DECK.cards),
}


@pytest.mark.parametrize("text", SAME_DECK.values(), ids=SAME_DECK)
def test_an_ordinary_variation_gives_the_same_deck(text):
    assert set(map(repr, read_deck(text).cards)) == set(map(repr, DECK.cards))


@pytest.mark.parametrize(
    ("line", "name", "copies"),
    [
        ("4x Card 2", "Card 2", 4),
        ("3 Wishes x2", "3 Wishes", 2),
        ("Card 2: 4", "Card 2", 4),
        ("4x Room 13 Door", "Room 13 Door", 4),
        ("4 Draw 2 cards now", "Draw 2 cards now", 4),
        ("4 Xothian", "Xothian", 4),
        ("Sphinx 4", "Sphinx", 4),
        ("4 The Fog", "The Fog", 4),
        ("4 Fog, the Great", "Fog, the Great", 4),
        ("4 Dagon: The Return", "Dagon: The Return", 4),
    ],
)
def test_a_name_keeps_what_only_looks_like_a_count_or_a_remark(line, name, copies):
    card = read_deck(TYPED + line).cards[-1]
    assert (card.name, card.copies) == (name, copies)


@pytest.mark.parametrize("lines", ["6 Events\n30 other cards", "Events: 6\nActions: 30"])
def test_a_count_for_a_whole_kind_is_its_catch_all(lines):
    assert read_deck(SINGLES + lines).cards[3:] == (
        replace(OTHER_EVENT, copies=6),
        replace(OTHER_CARD, copies=30),
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_effect_may_be_called_what_the_deck_page_calls_it(language):
    for effect in EFFECTS:
        with speaking(language):
            line = f"2 Fog ({effect_name(effect)})"
        assert read_deck(TYPED + line) == with_cards(Card("fog", "action", "Fog", 2, effect=effect))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("4 Card 2", 'Write "4x Card 2" or "2x 4 Card"'),
        ("4x Fog x2", "two ways"),
        ("4 Fog (2)", "two ways"),
        ("2.5 Fog", 'not "2.5"'),
        ("2,5 Fog", 'not "2,5"'),
        ("Fog 2,5", 'not "2,5"'),
        ("2-3 Fog", 'not "2-3"'),
        ("-1 Fog", 'not "-1"'),
        ("1. Fog", "needs its copies"),
        ("Fog", "needs its copies"),
        ("2 Stargate", "stands under another heading"),
        ("Events (5)\n2 Tide", "add up to 2"),
        ("Total 44", "add up to 45"),
        ("44 cards in total", "add up to 45"),
        ("Fog x3 - draw 2", "two counts"),
        ("Fog (3): draw 2", "two counts"),
        ("2 Fog and 3 Mist", "two counts"),
        ("2 Fog,3 Mist", "two counts"),
        ("2x Fog + 3x Mist", "two counts"),
    ],
)
def test_a_line_that_cannot_be_read_one_way_is_refused_with_its_number(lines, cause):
    sentence = refusal_of(read_deck, TYPED + lines)
    assert sentence.startswith("Line 11: ")
    assert cause in sentence


def test_counts_on_lines_of_their_own_are_not_taken_for_cards():
    text = "Cthulhu\n4\nCounterspell\n6\nElder Sign\n6"
    assert refusal_of(read_deck, text).startswith('Line 1: "Cthulhu" needs its copies')


def test_cells_with_no_heading_may_hold_one_number_only():
    assert refusal_of(read_deck, "1,Cthulhu,2\n2,Dagon,4").startswith('Line 1: It is not clear what "2" is')


def test_a_card_of_unknown_kind_is_a_question_or_is_refused_by_name():
    text = SINGLES + "2 Fog\n3 Dagon\nEvents:\n1 Tide\nPromos:\n1 Mist"
    assert read_listing(text).without_kind == {"fog": 4, "mist": 9}
    assert refusal_of(read_deck, text).startswith('Line 4: "Fog" needs a kind')


def test_a_heading_for_events_does_not_reach_past_the_defences():
    assert read_listing("Events:\n2 Fog\n\n" + SINGLES + "30 Mist").without_kind == {"mist": 7}


_OWN_NAMES = st.lists(
    st.sampled_from(["Fog", "Marée", "R’lyeh", "Größe", "Señal", "of", "Deep-One"]), min_size=1, max_size=3
).map(" ".join)
_OWN_CARDS = st.tuples(_OWN_NAMES, st.sampled_from(["event", "action"]), st.integers(1, 12), st.booleans())


@examples(60)
@given(
    st.lists(_OWN_CARDS, max_size=4, unique_by=lambda card: card[0]),
    st.sampled_from(SHAPES),
    st.sampled_from(",;\t"),
)
def test_any_box_reads_alike_typed_with_no_heading_and_a_row_a_card(own, shape, separator):
    singles = [(card.name, card.kind, card.copies, False) for card in DECK.cards[:3]]
    rows = [[name, kind, str(n), "yes" * star] for name, kind, n, star in singles + own]
    deck = read_deck(table([ROWS[0], *rows]))
    assert [(card.name, card.kind, card.copies, card.star) for card in deck.cards] == singles + own
    lines = (f"{kind}s:\n{shape.format(n=n, name=name + ' ★' * star)}\n" for name, kind, n, star in own)
    assert read_deck(SINGLES + "".join(lines)) == deck
    assert read_deck(table(rows, separator)) == deck
    one_each = [[name, kind, star] for name, kind, n, star in rows for _ in range(int(n))]
    assert read_deck(table([["name", "kind", "star"], *one_each], separator)) == deck


PIECES = [
    *'0247x×:,;.-()[]#*★|\t"\n\n ',
    "Events",
    "Wesen",
    "Dagon",
    "Fog",
    "Total",
    "cards",
    "the ",
    "name",
    "٣",
]


@examples(200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.booleans())
def test_any_typed_line_gives_a_deck_or_a_refusal(line, is_first):
    assert_deck_or_refusal(f"{line}\n{TYPED}" if is_first else TYPED + line)
