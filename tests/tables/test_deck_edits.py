from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from companion.engine.cards import EFFECTS, MAX_COPIES, MAX_KINDS, MAX_TEXT, Card, Deck
from companion.engine.refusal import Refusal
from companion.formats.decks.files import read_deck, write_csv, write_json
from companion.formats.decks.json_deck import MAX_LANGUAGES
from companion.formats.known_cards import name_in
from companion.tables.deck_edits import (
    editable_fields,
    with_edited_card,
    with_learned_cards,
    with_more_copies,
    with_new_card,
    without_card,
)
from companion.tables.presets import counted_deck, practice_deck
from tests.formats.samples import DECK, NAMES, examples, texts

COUNTED = counted_deck(elder_signs=6, counterspells=6, events=4, others=30)


def action(name, copies=1, **more):
    return Card("", "action", name, copies, **more)


def edited(deck, card_id, typed, opened_on=None):
    was = editable_fields((opened_on or deck).by_id[card_id])
    return with_edited_card(deck, card_id, was, was | typed)


def refused(edit, *arguments, **options):
    with pytest.raises(Refusal) as caught:
        edit(*arguments, **options)
    return caught.value.code


@pytest.mark.parametrize("name", ["DAGON", "cœur-brise", "Sternentor", "contre sort"])
def test_a_name_is_taken_in_any_spelling_or_language(name):
    assert refused(with_new_card, DECK, action(name), from_catch_all=False) == "name_taken"


@pytest.mark.parametrize("field", ["name", "name:fr"])
def test_no_two_cards_get_the_same_name_on_any_phone(field):
    assert refused(edited, practice_deck(), "card-b", {field: "carte a"}) == "name_taken"


def test_a_card_can_be_respelled():
    assert edited(DECK, "coeur-brise", {"name": "Cœur Brisé"}).by_id["coeur-brise"].name == "Cœur Brisé"


def test_a_renamed_card_sheds_the_rule_sheets_names_but_keeps_the_owners():
    deck = edited(DECK, "elder-sign", {"name": "Sigil", "name:de": "Siegel"})
    names = [name_in(language, deck.elder_sign) for language in ("en", "fr", "de")]
    assert names == ["Sigil", "Sigil", "Siegel"]


@pytest.mark.parametrize(("name", "in_french"), [("Tide", "Tide"), ("FOG", "Brume")])
def test_translations_go_with_the_old_name_but_stay_through_a_respelling(name, in_french):
    deck = with_new_card(COUNTED, action("Fog", names={"fr": "Brume"}), from_catch_all=False)
    assert name_in("fr", edited(deck, "fog", {"name": name}).by_id["fog"]) == in_french


def test_a_removed_catch_all_can_be_put_back():
    deck = with_new_card(without_card(COUNTED, "other"), action("Autre carte", 30), from_catch_all=False)
    assert replace(deck.by_id["other"], name="Another card") == COUNTED.by_id["other"]


@pytest.mark.parametrize("card_id", ["cthulhu", "counterspell", "elder-sign"])
def test_cthulhu_and_the_defences_stay_in_the_deck(card_id):
    assert refused(without_card, DECK, card_id) == "wrong_kind"
    assert refused(edited, DECK, card_id, {"kind": "action"}) == "malformed"


@pytest.mark.parametrize(("card_id", "more"), [("cthulhu", -2), ("dagon", -9), ("dagon", MAX_COPIES)])
def test_copies_stay_within_their_limits(card_id, more):
    assert refused(with_more_copies, DECK, card_id, more) == "malformed"


def test_the_editor_keeps_to_the_limits_of_a_file():
    more = tuple(Card(f"c{n}", "action", f"C{n}", 1) for n in range(MAX_KINDS - len(DECK.cards)))
    full = Deck("", DECK.cards + more)
    assert refused(with_new_card, full, action("Last"), from_catch_all=False) == "malformed"
    polyglot = edited(DECK, "dagon", {f"name:x{letter}": "D" for letter in "abcdefghij"[:MAX_LANGUAGES]})
    assert refused(edited, polyglot, "dagon", {"name:en": "D"}) == "malformed"


def test_the_same_change_made_twice_is_no_conflict():
    once = edited(DECK, "dagon", {"text": "Draw"})
    assert edited(once, "dagon", {"text": "Draw"}, opened_on=DECK) == once


def test_learning_takes_from_the_catch_all_of_the_cards_own_kind():
    deck = with_learned_cards(COUNTED, [action("Fog", 5), Card("", "event", "Tide", 4), action("Slip", 0)])
    copies = {card.id: card.copies for card in deck.cards[3:]}
    assert copies == {"other": 25, "other-event": 0, "fog": 5, "tide": 4}


def test_two_learned_cards_cannot_share_a_name():
    assert refused(with_learned_cards, COUNTED, [action("Fog"), action("fog")]) == "name_taken"


_KINDS = st.sampled_from(["action", "event"])
_FIELDS = {
    "icon": st.sampled_from(["", "key"]),
    "star": st.booleans(),
    "effect": st.sampled_from([None, *EFFECTS]),
    "text": texts(MAX_TEXT),
}
_NEW_CARDS = st.builds(Card, id=st.just(""), kind=_KINDS, name=NAMES, copies=st.integers(0, 3), **_FIELDS)
_TYPED = st.fixed_dictionaries(
    {},
    optional={
        "name": NAMES,
        "copies": st.none() | st.integers(0, 9),
        "kind": _KINDS,
        "name:en": NAMES,
        "name:fr": st.none() | NAMES,
        **_FIELDS,
    },
)


@examples(120)
@given(st.sampled_from([COUNTED, DECK, practice_deck()]), st.data())
def test_whatever_the_editor_accepts_survives_export_and_import(deck, data):
    for _ in range(4):
        card_id = data.draw(st.sampled_from(list(deck.by_id)))
        with suppress(Refusal):
            match data.draw(st.sampled_from(["add", "edit", "edit", "remove"])):
                case "add":
                    deck = with_new_card(deck, data.draw(_NEW_CARDS), from_catch_all=data.draw(st.booleans()))
                case "edit":
                    deck = edited(deck, card_id, data.draw(_TYPED))
                case "remove":
                    deck = without_card(deck, card_id)
    for file in (write_csv(deck), write_csv(deck, ";"), write_json(deck)):
        assert read_deck(file) == deck
