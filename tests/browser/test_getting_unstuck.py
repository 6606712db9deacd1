from playwright.sync_api import expect

from tests.engine.support import correct


def test_two_forgotten_turns_take_two_taps_and_one_undo(seated, table):
    chloe = seated(2)
    with chloe.spending(2):
        chloe.tap("Fix…").tap("Chloé", "#sheet").sees("Your turn")
    assert table.view["hands"] == [6, 6, 5]
    chloe.tap("Undo").sees("Ada’s turn")
    assert table.view["hands"] == [5, 5, 5]


def test_a_draw_out_of_turn_offers_to_catch_up(seated, table):
    seated(0)
    chloe = seated(2).tap("I drew and ended my turn").sees("It is Ada’s turn.")
    chloe.tap("It really is Chloé’s turn: catch up and log this").reaches(1)
    assert (table.view["hands"], table.view["active"]) == ([6, 6, 6], 0)


def test_a_true_defence_that_the_counts_forbid_offers_the_repair_in_the_interrupt(seated, table):
    table.log(correct(hands=[0, 5, 5]), "end_turn 0 cthulhu")
    ada = seated(0).tap("Counterspell").tap("Ada holds more cards: fix that and log this")
    ada.sees("Ada used a Counterspell. Shuffle Cthulhu back.").sees("Bruno’s turn")


def test_the_log_rewinds_several_moves_and_puts_them_back(seated, table):
    table.log("end_turn 0", "end_turn 1", "play 2 dagon")
    ada = seated(0).tap("Log")
    ada.tap(ada.control("Back to here").last).reaches(4)
    assert table.view["hands"] == [5, 5, 5]
    ada.tap(ada.control("Redo to here").first).reaches(5)
    assert table.view["hands"] == [6, 6, 4]


def test_anyone_seated_answers_for_a_player_who_walked_away_or_removes_them(seated, table):
    ada, bruno = seated(0), seated(1)
    table.log("end_turn 0 cthulhu")
    ada.context.close()
    bruno.reaches(1).tap("Log for Ada").tap("Counterspell").sees("Your turn")
    table.log("draw 0 cthulhu")
    bruno.reaches(3).tap(bruno.page.locator("#seat0 a")).tap("Leaves the game").sees("Ada left the game.")
    assert (table.view["out"], table.view["phase"]) == ([0], "turn")


def test_an_abandoned_game_leads_to_the_next_with_other_seats(seated, table):
    ada = seated(0).tap("Fix…").tap("Abandon the game").sees("Nobody won or lost.").tap("Seats and rules")
    ada.fill("Add a player, with or without a phone", "Dora").tap("Add")
    ada.tap(ada.page.get_by_label("Move Dora up")).tap(ada.page.get_by_label("Remove Bruno"))
    ada.tap("We have dealt: start").reaches(0)
    expect(ada.page.locator("#seats b")).to_have_text(["Ada", "Dora", "Chloé"])


def test_a_second_browser_gets_the_seat_back_with_one_tap_from_a_neighbour(seated, new_phone, table):
    scanner, bruno = seated(0), seated(1)
    scanner.tap("Notes").tap("Note the top cards").tap("Cthulhu", "#top-picker").sees(
        "Cthulhu is the next card."
    )
    other = new_phone().open(f"/t/{table.code}").tap("I already have a seat here").tap("Ada")
    bruno.sees(f"A phone showing {other.page.locator('#joining .code').inner_text()} asks for Ada’s seat.")
    with bruno.spending(1):
        bruno.tap("Approve")
    other.sees("Your turn").tap("Notes").sees("None yet", within="#noted-top")
    expect(scanner.page.locator("#stage")).to_have_attribute("data-role", "watcher")


def test_seated_phones_follow_a_replaced_code_and_spectators_do_not(seated, new_phone, table):
    ada, bruno, spectator = seated(0), seated(1), new_phone().open(f"/t/{table.code}")
    ada.tap("Menu").tap("Table settings").tap("Replace the code")
    spectator.sees("There is no table with that code.")
    expect(bruno.page.locator("#stage")).not_to_have_attribute("data-home", f"/t/{table.code}")
    ada.tap("Table").tap("An ordinary card")
    bruno.sees("Your turn")


def test_a_game_can_be_logged_without_the_script(new_phone, table):
    page = new_phone(java_script_enabled=False).act_for(table).page
    page.get_by_role("link", name="All cards…").tap()
    page.locator("#sheet").get_by_role("button", name="Dagon").tap()
    page.get_by_role("button", name="An ordinary card").tap()
    expect(page.locator("#last")).to_have_text("Ada drew and ended the turn.")
    assert len(table.moves) == 2


def test_a_latecomer_can_sit_down_as_soon_as_the_game_ends(new_phone, table):
    late = new_phone().open(f"/t/{table.code}").sees("You can add your name when this game ends.")
    late.page.wait_for_function("() => live.source?.readyState === EventSource.OPEN")
    table.log("end_turn 0 cthulhu", "lose 0")
    late.fill("Your name", "Dora").tap("Sit down").sees("Dora you")


def test_a_rematch_tapped_by_mistake_is_undone_on_every_phone(seated, table):
    ada, bruno = seated(0), seated(1)
    table.log("end_turn 0 cthulhu", "lose 0")
    ada.reaches(2).tap("Rematch")
    bruno.reaches(0).tap("Undo")
    ada.sees("Ada loses")
