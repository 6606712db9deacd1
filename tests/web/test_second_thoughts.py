"""Taking things back."""

from tests.engine.support import DECK_SIZE, correct, record
from tests.web.support import HTMX


def test_a_recount_is_a_difference_so_moves_made_meanwhile_still_count(table):
    north, east, _ = table.phones
    sheet = north.open("/do/counts", headers=HTMX)
    east.log("draw 1")
    assert north.press(sheet, "Save", **{"hand:1": "4"}).status == 200
    assert (table.view["deck"], table.view["hands"]) == (DECK_SIZE - 1, [5, 5, 5])


def test_two_people_who_mend_the_same_count_do_not_mend_it_twice_unasked(table):
    sheets = [phone.open("/do/counts", headers=HTMX) for phone in table.phones[:2]]
    replies = [
        phone.press(sheet, "Save", **{"hand:2": "4"})
        for phone, sheet in zip(table.phones, sheets, strict=False)
    ]
    assert (replies[1].refusal, table.view["hands"]) == ("stale", [5, 5, 4])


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
    assert "Corrected: North 5 → 4, East 6 → 4, South 5 → 4." in north.open().words


def test_an_answer_to_cthulhu_that_the_known_cards_rule_out_is_dashed(table):
    def dashed():
        buttons = table.phones[0].open().find("button")
        return [each.words for each in buttons if "doubtful" in each.attrs.get("class", "")]

    table.phones[0].log("draw 1 cthulhu")
    assert dashed() == ["No defence"]
    table.phones[0].log("counter 1", "draw 1 cthulhu")
    assert dashed() == ["Counterspell"]
    table.creator.post("/settings", {"counts_only": "on"})
    assert dashed() == []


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
    monkeypatch.setattr("companion.web.routes.piles.piles_values", lambda *given: 1 / 0)
    assert table.creator.open("/piles").status == 500
    assert "ZeroDivisionError" in caplog.text
    assert table.code not in caplog.text


def test_a_change_to_just_draws_holds_for_the_next_game_unless_it_is_undone(table):
    levels = []
    for move in ("draws_only", "undo", "redo"):
        table.creator.log(move)
        levels.append(table.stored.rules.logging)
    assert levels == ["draws", "all", "draws"]
