"""Taking things back, and keeping what a game has taught."""

import json

from tests.engine.support import DECK_SIZE, correct, record, repair


def test_a_recount_that_lost_a_race_changes_only_the_counts_that_were_edited(table):
    north, east, _ = table.phones
    sheet = east.open("/do/counts")
    north.log("end_turn 0")
    form = sheet.fields(sheet.button("Save").form) | {"move": "counts", "hand:2": "4"}
    assert east.take(east.post("/moves", form), "Log mine too").status == 200
    assert (table.view["deck"], table.view["hands"]) == (DECK_SIZE - 1, [6, 5, 4])


def test_one_undo_takes_back_a_repair_with_the_move_that_it_let_through(table):
    north = table.phones[0]
    north.log(correct(hands=[0, 5, 5]))
    north.take(north.tap("play 0 dagon"), "fix that and log this")
    repaired = table.view | {"version": 0}
    north.press(north.open(), "Undo")
    assert (table.view["hands"], table.view["discard"]) == ([0, 5, 5], [])
    north.press(north.open(), "Redo")
    assert table.view | {"version": 0} == repaired


def test_a_rematch_is_taken_back_and_then_the_loss_before_it(table):
    north, east, _ = table.phones
    north.log("end_turn 0 cthulhu", "lose 0")
    east.press(east.open(), "Rematch")
    assert "North loses" in north.press(north.open(), "Undo").words
    north.press(north.open(), "Undo")
    assert (table.view["phase"], table.view["waiting_on"]) == ("cthulhu", 0)
    assert not north.open("/games").find(id="standings")


def test_the_first_start_is_taken_back_to_the_lobby(host):
    north = host.lobby("North", "East", "South").phones[0]
    north.post("/start")
    assert "We have dealt: start" in north.press(north.open(), "Undo").words


def test_a_start_cannot_be_taken_back_after_a_move_or_by_a_spectator(table):
    north, east, _ = table.phones
    fresh = east.open()
    assert table.visitor().press(fresh, "Undo").status == 403
    north.log("end_turn 0")
    assert east.press(fresh, "Undo").status == 409
    assert east.press(fresh, "Undo", stamp=east.stamp).status == 409
    assert len(table.moves) == 1


def test_named_cards_and_a_corrected_box_wait_through_a_rematch_and_are_taken_once(table):
    north = table.phones[0]
    north.log("play 0 other Fog", repair(copies={"other": 23}, deck=DECK_SIZE + 3), "abandon")
    north.post("/start")
    assert "Add the cards you named" in north.open("/deck").words
    offer = north.open("/deck/learn")
    assert "the box holds 23, not 20" in offer.words
    for _ in range(2):
        north.press(offer, "Add them to the deck", **{"0-copies": "3"})
    copies = {card.name: card.copies for card in table.stored.deck.cards}
    assert (copies["Fog"], table.stored.deck.by_id["other"].copies) == (3, 20)
    assert "Add the cards you named" not in north.open("/deck").words


def test_a_name_that_was_respelt_or_left_out_is_not_offered_again(table):
    north = table.phones[0]
    north.log("play 0 other Fgo", "play 0 other Slip", repair(copies={"other": 23}), "abandon")
    typed = {"0-name": "Fog", "1-copies": "0", "corrected": ""}
    board = north.press(north.open("/deck/learn"), "Add them to the deck", **typed)
    names = [card.name for card in table.stored.deck.cards]
    assert "Fog" in names and "Slip" not in names
    assert table.stored.deck.by_id["other"].copies == 19
    for page in (board, north.open("/deck")):
        assert not page.find("a", href=f"{table.home}/deck/learn")


def test_a_card_named_after_the_offer_opened_is_still_offered(table):
    north = table.phones[0]
    north.log("play 0 other Fog")
    offer = north.open("/deck/learn")
    north.log("play 0 other Tide")
    north.press(offer, "Add them to the deck")
    assert north.open("/deck/learn").find("input", name="0-name")[0].attrs["value"] == "Tide"


def test_two_spellings_of_one_card_ask_which_count_stands(table):
    north = table.phones[0]
    north.log("play 0 other Thief", "play 0 other Theif")
    refusal = north.press(north.open("/deck/learn"), "Add them to the deck", **{"1-name": "thief"})
    assert "Give one all the copies, and the other 0." in refusal.words


def test_the_rematch_button_shows_seats_that_have_changed(table):
    north, east, _ = table.phones
    north.log("abandon")
    assert north.open().button("Rematch").words == "Rematch"
    east.post("/seats", {"name": "West"})
    assert "North · East · South · West" in north.open().button("Rematch").words


def test_a_small_correction_is_told_with_its_numbers_and_what_is_missing(table):
    north = table.phones[0]
    north.log(correct(deck=DECK_SIZE - 3, hands=[5, 6, 5]))
    board = north.open().words
    assert f"Corrected: Deck {DECK_SIZE} → {DECK_SIZE - 3}, East 5 → 6." in board
    assert "Cards unaccounted for: 2" in board
    north.log(correct(hands=[4, 4, 4]))
    assert "The counts were corrected." in north.open().words


def test_cthulhu_drawn_on_a_turn_that_the_app_has_not_reached_catches_up(table):
    east = table.phones[1]
    (link,) = [each for each in east.open("/do/draw?seat=me").find("a") if "really was East" in each.words]
    sheet = east.request("GET", link.attrs["href"])
    (cthulhu,) = [
        each for each in sheet.find("button") if each.words == "Cthulhu" and '"seat"' in each.attrs["value"]
    ]
    east.take(east.tap(json.loads(cthulhu.attrs["value"])), "catch up and log this")
    east.log("counter 1")
    assert (table.view["active"], table.view["hands"]) == (2, [6, 4, 5])


def test_an_answer_to_cthulhu_that_the_known_cards_rule_out_is_dashed(table):
    def dashed():
        buttons = table.phones[0].open().find("button")
        return [each.pieces[0] for each in buttons if "doubtful" in each.attrs.get("class", "")]

    table.phones[0].log("draw 1 cthulhu")
    assert dashed() == ["No defence"]
    table.phones[0].log("counter 1", "draw 1 cthulhu")
    assert dashed() == ["Counterspell"]
    table.creator.post("/settings", {"counts_only": "on"})
    assert dashed() == []


def test_naming_an_event_leaves_it_open_and_offers_its_effect(host):
    cards = [card for card in record()["deck"]["cards"] if card["id"] != "stargate"]
    table = host.table(record(cards=cards))
    north = table.phones[0]
    north.log("end_turn 0 omen")
    assert "Stargate: who draws?" in north.press(north.open("/do/name-event"), "Save", label="stargate").words
    north.log("resolve")
    assert (table.view["removed"], table.view["active"]) == (["omen"], 1)


def test_an_event_that_has_had_its_effect_is_named_as_it_ends(table):
    north = table.phones[0]
    north.log("end_turn 0 omen", "draw 1")
    sheet = north.open("/do/name-event")
    form = sheet.find("input", id="label")[0].form
    button = next(each for each in sheet.find("button") if each.form is form)
    north.post("/moves", sheet.fields(form) | {"move": button.attrs["value"], "label": "Storm"})
    assert (table.view["named"], table.view["hands"]) == ([["omen", "Storm"]], [5, 6, 5])


def test_a_mistyped_name_goes_once_it_is_undone_and_another_move_is_made(table):
    table.phones[0].log("play 0 other Fgo", "undo", "play 0 other Fog")
    assert table.view["named"] == [["other", "Fog"]]


def test_the_table_is_told_what_to_do_with_the_cards_of_someone_who_is_out(host):
    north = host.table(record(5, ending="last_survivor")).phones[0]
    north.log("end_turn 0 cthulhu", "lose 0")
    assert "Set that hand aside, and shuffle Cthulhu back." in north.open().words
    north.log("leave 2")
    assert "South left the game. Set that hand aside." in north.open().words


def test_a_practice_table_starts_with_made_up_players(host):
    table = host.lobby("Player 1")
    table.creator.press(table.creator.open(), "Try it now")
    assert [seat.name for seat in table.stored.seats] == ["Player 1", "Player 2", "Player 3"]
    assert table.view["phase"] == "turn"


def test_a_fault_in_the_app_is_logged_without_the_tables_code(table, monkeypatch, caplog):
    monkeypatch.setattr("companion.web.routes.piles.piles_values", lambda game: 1 / 0)
    assert table.creator.open("/piles").status == 500
    assert "ZeroDivisionError" in caplog.text
    assert table.code not in caplog.text
