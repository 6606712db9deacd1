"""Editing a deck on a phone, and learning cards from a game."""

import pytest

from companion.engine.cards import EFFECTS, Card
from companion.formats.decks.json_deck import deck_to_json
from companion.tables.presets import counted_deck
from companion.views.cards import ICON_CHOICES
from companion.views.language import _, speaking
from tests.engine.support import as_json, record
from tests.web.support import HTMX

COUNTS = {"elder_signs": "6", "counterspells": "6", "events": "4", "others": "30"}


@pytest.fixture
def lobby(host):
    return host.lobby("North", "East", "South", **COUNTS)


@pytest.fixture
def north(lobby):
    return lobby.phones[0]


def cards(table):
    return table.stored.deck.by_id


def add(phone, name, **fields):
    return phone.post("/deck", {"name": name, "copies": "3", "kind": "action", **fields})


def form_of(phone, card_id):
    return phone.open("/deck/card", query_string={"id": card_id})


def start(table):
    north = table.phones[0]
    north.post("/rules", {"first": table.stored.seats[0].id})
    assert north.post("/start").status == 200
    assert table.view["active"] == 0


def save(phone, page, **typed):
    """The card's form as it opened, with these changes. A browser also sends what each list shows."""
    chosen, name = {}, None
    for each in page.elements:
        name = each.attrs["name"] if each.tag == "select" else name
        if each.tag == "option" and "selected" in each.attrs:
            chosen[name] = each.attrs["value"]
    with speaking(page.find("html")[0].attrs["lang"]):
        return phone.press(page, _("Save"), **chosen | typed)


def copies(table):
    return {card.id: card.copies for card in table.stored.deck.cards[3:]}


def test_a_new_card_adds_to_the_total_unless_it_was_already_counted(lobby, north):
    assert "51 cards in the box" in add(north, " Deep   One ", star="on", effect="peek").words
    assert "51 cards in the box" in add(north, "Tide", kind="event", counted="on").words
    assert cards(lobby)["deep-one"] == Card("deep-one", "action", "Deep One", 3, star=True, effect="peek")
    assert (cards(lobby)["tide"].kind, cards(lobby)["other-event"].copies) == ("event", 1)


def test_every_field_of_a_card_can_be_changed(lobby, north):
    add(north, "Fog")
    typed = {"name": "Mist", "copies": "7", "kind": "event", "star": "on", "effect": "swap", "text": "Trade"}
    save(north, form_of(north, "fog"), **typed, icon="ghost", **{"name:fr": "Brume"})
    mist = Card("fog", "event", "Mist", 7, True, False, "swap", "Trade", {"fr": "Brume"}, icon="ghost")
    assert cards(lobby)["fog"] == mist
    assert "Brume" in lobby.visitor(language="fr").open("/deck").words
    assert "Mist" in lobby.visitor(language="de").open("/deck").words


def test_a_star_an_effect_and_a_translation_can_be_taken_away(lobby, north):
    add(north, "Fog", star="on", effect="swap")
    save(north, form_of(north, "fog"), **{"name:fr": "Brume"})
    save(north, form_of(north, "fog"), star=None, effect="", **{"name:fr": ""})
    assert cards(lobby)["fog"] == Card("fog", "action", "Fog", 3)


def test_saving_an_untouched_form_changes_nothing(lobby, north):
    add(north, "Qui\xa0?", text="«\xa0Piochez\xa0!\xa0»", effect="draw")
    before = lobby.stored
    for card_id in cards(lobby):
        assert save(north, form_of(north, card_id)).status == 200
    assert lobby.stored == before
    assert cards(lobby)["qui"].text == "«\xa0Piochez\xa0!\xa0»"


def test_the_form_offers_every_effect_and_every_picture_by_name(lobby, north):
    page = north.open("/deck/add")
    assert [each.attrs["value"] for each in page.find("option")] == ["", *EFFECTS]
    pictures = page.find("input", name="icon")[1:]
    assert [each.attrs["value"] for each in pictures if each.attrs["aria-label"]] == list(ICON_CHOICES)
    north.press(page, "Add", name="Fog", effect="all_draw", icon="crown")
    assert cards(lobby)["fog"] == Card("fog", "action", "Fog", 1, effect="all_draw", icon="crown")
    assert "i-crown" in north.open("/deck").text.partition('id="card-fog"')[2]
    assert add(north, "Mist", icon="teapot").refusal == "malformed"


def test_a_card_with_no_count_takes_its_copies_from_the_unnamed_ones_when_it_gets_one(lobby, north):
    add(north, "Fog", copies="")
    save(north, form_of(north, "fog"), text="Trade")
    assert cards(lobby)["fog"] == Card("fog", "action", "Fog", 0, text="Trade", counted=False)
    assert not north.open("/deck").find("button", name="more", value="fog")
    assert save(north, form_of(north, "fog"), copies="31").refusal == "bad_count"
    save(north, form_of(north, "fog"), copies="4")
    assert cards(lobby)["fog"].counted
    assert copies(lobby) == {"other": 26, "other-event": 4, "fog": 4}


@pytest.mark.parametrize("card_id", ["other", "counterspell"])
def test_a_card_that_no_unnamed_cards_stand_behind_needs_its_count(north, card_id):
    assert save(north, form_of(north, card_id), copies="").refusal == "malformed"


@pytest.mark.parametrize(("answer", "unnamed"), [("Keep its copies", 30), ("Take its copies", 27)])
def test_a_removed_cards_copies_are_unnamed_again_unless_the_owner_says_otherwise(
    lobby, north, answer, unnamed
):
    add(north, "Fog", counted="on")
    north.press(form_of(north, "fog"), answer)
    assert copies(lobby) == {"other": unnamed, "other-event": 4}


def test_a_catch_all_can_be_removed_and_the_deck_renamed(lobby, north):
    north.press(form_of(north, "other-event"), "Take its copies")
    page = north.post("/deck", {"deck_name": "Attic box"})
    assert "Attic box 44 cards in the box" in page.words
    assert "other-event" not in cards(lobby)


def test_a_french_phone_edits_the_french_name_and_the_other_languages_follow(lobby, north):
    north.environ["HTTP_ACCEPT_LANGUAGE"] = "fr"
    page = form_of(north, "elder-sign")
    assert page.find("input", name="name")[0].attrs["value"] == "Signe des Anciens"
    save(north, page, copies="7")
    assert cards(lobby)["elder-sign"] == Card("elder-sign", "elder_sign", "Elder Sign", 7)
    save(north, form_of(north, "elder-sign"), name="Sceau")
    assert "Sceau" in lobby.visitor(language="de").open("/deck").words


@pytest.mark.parametrize(
    ("form", "code", "named"),
    [
        ({"name": " ", "copies": "1"}, "malformed", "name"),
        ({"name": "Fog", "copies": "2.5"}, "malformed", "2.5"),
        ({"name": "Fog", "copies": "1000"}, "malformed", "999"),
        ({"name": "F" * 81, "copies": "1"}, "malformed", "80"),
        ({"name": "F\x00g", "copies": "1"}, "malformed", "u0000"),
        ({"name": "Fog", "copies": "1", "kind": "cthulhu"}, "malformed", "cthulhu"),
        ({"name": "Gegenzauber", "copies": "1"}, "name_taken", "Counterspell"),
        ({"name": "Fog", "copies": "31", "counted": "on"}, "bad_count", "30"),
        ({"more": "fog"}, "unknown_card", "card"),
        ({"remove": "cthulhu"}, "wrong_kind", "Cthulhu"),
    ],
)
def test_a_refused_edit_says_why_and_leaves_the_page_and_the_deck(lobby, north, form, code, named):
    before = lobby.stored
    reply = north.post("/deck", form, headers=HTMX)
    assert (reply.refusal, reply.response.headers["HX-Retarget"]) == (code, "#notice")
    assert named in reply.words
    assert lobby.stored == before


def test_a_spectator_can_look_but_not_edit(lobby):
    before, watcher = lobby.stored, lobby.visitor()
    assert "48 cards in the box" in watcher.open("/deck").words
    for path in ("/deck", "/deck/card", "/deck/learn", "/deck/import"):
        assert watcher.post(path, {"more": "other"}).status == 403
    assert lobby.stored == before


def test_a_cards_words_stay_text(north):
    markup = """<img src=x>"'&amp;"""
    add(north, markup, text=markup)
    for page in (north.open("/deck"), form_of(north, "img-src-x-amp")):
        assert markup in page.words
        assert not page.find("img", src="x")


def test_two_people_who_edit_at_once_lose_nothing(lobby):
    north, east, south = lobby.phones
    add(north, "Fog")
    norths, easts = form_of(north, "fog"), form_of(east, "fog")
    south.post("/deck", {"more": "fog"})
    east.post("/deck", {"more": "fog"})
    add(south, "Tide")
    save(north, norths, name="Mist", star="on")
    save(east, easts, text="Trade", effect="swap")
    assert cards(lobby)["fog"] == Card("fog", "action", "Mist", 5, star=True, effect="swap", text="Trade")
    assert "tide" in cards(lobby)


def test_the_later_of_two_changes_to_one_field_is_told_and_overwrites_nothing(lobby):
    north, east, _south = lobby.phones
    norths, easts = form_of(north, "other"), form_of(east, "other")
    save(north, norths, copies="31")
    assert save(east, easts, copies="32", text="Lost?").refusal == "stale"
    assert (cards(lobby)["other"].copies, cards(lobby)["other"].text) == (31, "")
    north.post("/deck", {"remove": "other"})
    assert save(east, easts, text="Gone").refusal == "unknown_card"


@pytest.mark.parametrize("moves", [(), ("end_turn 0 cthulhu", "lose 0")])
def test_editing_changes_no_count_or_record_of_a_running_or_finished_game(host, lobby, north, moves):
    start(lobby)
    north.log("play 0 other", *moves)

    def game():
        return lobby.view, north.open("/games/1/record.json").json, north.open("/games/1/steps?step=1").words

    before = game()
    save(north, form_of(north, "other"), name="Renamed", copies="40")
    north.post("/deck", {"remove": "other-event"})
    host.restart()
    assert (cards(lobby)["other"].name, "other-event" in cards(lobby)) == ("Renamed", False)
    assert game() == before


def test_a_card_named_in_play_can_be_counted_and_removed_without_changing_the_total(lobby, north):
    start(lobby)
    north.tap({"type": "play", "seat": 0, "card": "other", "label": ""}, label="Fog")
    assert (cards(lobby)["fog"].counted, copies(lobby)["other"]) == (False, 29)
    save(north, form_of(north, "fog"), copies="4")
    assert copies(lobby) == {"other": 26, "other-event": 4, "fog": 4}
    north.post("/deck", {"remove": "fog"})
    north.log("end_turn 0")
    assert copies(lobby) == {"other": 30, "other-event": 4}


def test_a_count_that_the_game_corrected_waits_through_a_rematch_and_is_taken_once(lobby, north):
    start(lobby)
    north.log({"type": "repair", "copies": {"elder-sign": 7}, "deck": lobby.view["deck"] + 1}, "abandon")
    north.post("/start")
    assert north.open("/deck").find("a", id="lessons")
    offer = north.open("/deck/learn")
    for _again in range(2):
        north.press(offer, "Save")
    assert cards(lobby)["elder-sign"].copies == 7
    assert not north.open("/deck").find("a", id="lessons")


@pytest.fixture
def labelled(host):
    """A table whose imported game names cards by labels."""
    deck = counted_deck(**{name: int(count) for name, count in COUNTS.items()})
    moves = ("play 0 other Fog", "play 0 other Fog", "play 0 other Dagon", "end_turn 0 other-event")
    moves += ("resolve Tide", "end_turn 1 cthulhu", "lose 1")
    return host.table(record() | {"deck": deck_to_json(deck), "moves": list(map(as_json, moves))})


def test_the_labels_of_a_record_move_into_the_deck(labelled):
    north = labelled.phones[0]
    north.press(north.open("/deck/learn"), "Save", **{"1-copies": "5"})
    assert copies(labelled) == {"other": 23, "other-event": 3, "fog": 2, "dagon": 5, "tide": 1}
    assert cards(labelled)["dagon"].effect == "draw"
    assert not north.open("/deck").find("a", id="lessons")


def test_a_label_that_was_respelt_or_left_out_is_not_offered_again(labelled):
    north = labelled.phones[0]
    north.press(north.open("/deck/learn"), "Save", **{"0-name": "Mist", "2-copies": "0"})
    assert list(copies(labelled)) == ["other", "other-event", "mist", "dagon"]
    assert not north.open("/deck").find("a", id="lessons")


def test_learning_too_many_copies_is_refused_whole(labelled):
    north, before = labelled.phones[0], labelled.stored
    assert north.press(north.open("/deck/learn"), "Save", **{"1-copies": "29"}).refusal == "bad_count"
    assert labelled.stored == before


def test_two_people_who_accept_the_labels_add_each_once(labelled):
    north, east, _south = labelled.phones
    norths, easts = north.open("/deck/learn"), east.open("/deck/learn")
    north.press(norths, "Save", **{"2-copies": "0"})
    assert east.press(easts, "Save").status == 200
    assert [cards(labelled)[card].copies for card in ("fog", "dagon", "tide", "other")] == [2, 1, 1, 27]
    assert east.press(easts, "Save", **{"0-copies": "4"}).refusal == "name_taken"
