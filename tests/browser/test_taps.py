"""Taps that collide, repeat, or were aimed at another screen."""

from playwright.sync_api import expect

DRAW = {"type": "end_turn", "seat": 0}


def one_move_behind(phone, proxy, table, *moves):
    phone.stop_the_clock()
    proxy.silence_streams()
    table.log(*moves)
    return phone


def test_the_loser_of_a_collision_is_told_and_resends_with_one_tap(seated, proxy, table):
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "play 1 card-a")
    ada.control("Dagon").tap()
    ada.sees("Your tap was not logged, because this came first: Bruno played Card A.").reaches(1)
    ada.page.clock.resume()
    with ada.spending(1):
        ada.tap("Log mine too").reaches(2)
    assert [move["card"] for move in table.moves] == ["card-a", "dagon"]


def test_a_draw_logged_by_two_people_counts_once(seated, proxy, table):
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "end_turn 0")
    ada.control("An ordinary card").tap()
    ada.sees("Someone else has just logged that, so it counts once.").reaches(1)
    assert table.moves == [DRAW]


def test_undo_on_a_screen_that_is_behind_is_refused(seated, proxy, table):
    table.log("play 0 dagon")
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "end_turn 0")
    ada.sees("Ada played Dagon.").control("Undo").tap()
    ada.sees("this came first: Ada drew and ended the turn.")
    expect(ada.control("Log mine too")).to_have_count(0)
    assert len(table.moves) == 2


def test_a_double_tap_is_one_draw_and_no_zoom(new_phone, table):
    keeper = new_phone().act_for(table).stop_the_clock()
    spot = keeper.spot("An ordinary card")
    keeper.page.touchscreen.tap(*spot)
    keeper.reaches(1).let_pass(150)
    keeper.page.wait_for_function("() => !taps.sending", polling=None)
    keeper.page.touchscreen.tap(*spot)
    assert not keeper.page.evaluate("taps.sending")
    assert table.moves == [DRAW]
    assert keeper.page.evaluate("getComputedStyle(document.documentElement).touchAction") == "manipulation"
    assert keeper.page.evaluate("visualViewport.scale") == 1
    keeper.let_pass(400).page.touchscreen.tap(*spot)
    keeper.reaches(2)


def test_a_thumb_that_lands_as_cthulhu_wakes_logs_nothing(seated, table):
    ada = seated(0).stop_the_clock()
    spot = ada.spot("An ordinary card")
    table.log("draw 0 cthulhu")
    ada.reaches(1).let_pass(200).page.touchscreen.tap(*spot)
    ada.sees("so that tap logged nothing", within="#status")
    assert len(table.moves) == 1
    ada.let_pass(400).page.touchscreen.tap(*spot)
    ada.sees("Ada used a Counterspell. Shuffle Cthulhu back.")


def test_a_thumb_that_lands_as_cthulhu_wakes_logs_nothing_however_long_it_stays(seated, table):
    ada = seated(0).stop_the_clock()
    ada.page.mouse.move(*ada.spot("An ordinary card"))
    table.log("draw 0 cthulhu")
    ada.reaches(1).page.mouse.down()
    ada.let_pass(2000).page.mouse.up()
    ada.sees("so that tap logged nothing", within="#status")
    assert len(table.moves) == 1


def test_a_thumb_that_was_on_undo_before_another_move_came_takes_nothing_back(seated, table):
    table.log("play 0 dagon")
    ada = seated(0).stop_the_clock()
    ada.page.mouse.move(*ada.spot("Undo"))
    ada.page.mouse.down()
    table.log("play 0 card-b")
    ada.reaches(2).let_pass(2000).page.mouse.up()
    ada.sees("so that tap logged nothing", within="#status")
    assert len(table.moves) == 2


def test_a_thumb_that_lands_as_cthulhu_replaces_the_piles_logs_nothing(seated, table):
    ada = seated(0).tap("Piles").stop_the_clock()
    table.log("draw 0 cthulhu")
    ada.page.wait_for_function("() => stage().dataset.follows === 'board'")
    ada.let_pass(200).page.touchscreen.tap(*ada.spot("Counterspell"))
    ada.sees("so that tap logged nothing", within="#status")
    assert len(table.moves) == 1


def test_an_open_card_list_keeps_its_place_and_its_text_while_others_log(seated, table):
    ada = seated(0, viewport={"width": 375, "height": 300}).tap("All cards…")
    ada.page.locator("#label").fill("Half a na")
    scrolled = "document.querySelector('.sheet-body').scrollTop"
    place = ada.page.evaluate(scrolled)
    table.log("play 1 card-a", "draw 2")
    ada.reaches(2)
    expect(ada.page.locator("#label")).to_have_value("Half a na")
    expect(ada.page.locator("#label")).to_be_focused()
    assert ada.page.evaluate(scrolled) == place > 0
    ada.tap("Log it").tap("Log mine too").sees("Ada played Half a na.")


def test_the_open_notes_follow_the_game_and_keep_their_card_list_and_its_place(seated, table):
    ada = seated(0, viewport={"width": 375, "height": 300}).tap("Notes").tap("Note the top cards")
    ada.tap("Cthulhu", "#top-picker").sees("Cthulhu is the next card.")
    scrolled = "document.querySelector('.sheet-body').scrollTop"
    table.log("shuffle")
    ada.sees("None yet", within="#noted-top")
    expect(ada.control("Cthulhu", "#top-picker")).to_be_visible()
    assert ada.page.evaluate(scrolled) > 0


def test_the_piles_follow_the_game_and_keep_their_scroll_position(seated, table):
    ada = seated(0).tap("Piles")
    ada.page.evaluate("scrollTo(0, 200)")
    table.log("play 1 card-a")
    ada.sees("discard pile 1")
    assert ada.page.evaluate("scrollY") == 200
    table.log("draw 2 cthulhu")
    ada.sees("Cthulhu wants Chloé")


def test_the_slower_of_two_people_logging_for_one_seat_does_not_end_the_next_turn(seated, table):
    bruno = seated(1).stop_the_clock()
    spot = bruno.spot("An ordinary card")
    table.log("end_turn 0")
    bruno.reaches(1).let_pass(900).page.touchscreen.tap(*spot)
    bruno.sees("so that tap logged nothing", within="#status")
    assert table.moves == [DRAW]


def test_a_double_tap_removes_one_seat(new_phone, table):
    table.log("abandon")
    host = new_phone().act_for(table).open(f"/t/{table.code}/lobby").stop_the_clock()
    box = host.page.get_by_label("Remove Ada").bounding_box()
    seats = host.page.locator("#seat-order b")
    for _ in range(2):
        host.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        expect(seats).to_have_text(["Bruno", "Chloé"])
        host.let_pass(250)
    host.page.reload()
    expect(seats).to_have_text(["Bruno", "Chloé"])


def test_a_notice_that_was_read_goes_with_the_next_move(seated, proxy, table):
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "end_turn 0")
    ada.control("An ordinary card").tap()
    ada.sees("counts once", within="#notice").reaches(1).let_pass(5000)
    table.log("end_turn 1")
    ada.set_hidden(False)
    expect(ada.reaches(2).page.locator("#notice")).to_be_empty()


def test_cthulhu_shows_over_an_open_sheet(seated, table):
    ada = seated(0).tap("Notes")
    table.log("draw 0 cthulhu")
    ada.reaches(1).tap("Cthulhu is awake", "#sheet").tap("Counterspell").reaches(2)
