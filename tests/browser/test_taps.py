"""Taps that collide, repeat, or were aimed at another screen."""

from playwright.sync_api import expect

from tests.serving import wait_until

DRAW = {"type": "end_turn", "seat": 0}


def one_move_behind(phone, proxy, table, *moves):
    phone.stop_the_clock()
    proxy.silence_streams()
    table.log(*moves)
    return phone


def tap_at(phone, spot):
    phone.page.touchscreen.tap(*spot)
    return phone


def answered(phone):
    """Lets the page's time pass, a little at a time, until no tap is on its way."""
    wait_until(lambda: not phone.page.locator(".sent").count() or not phone.let_pass(1))
    return phone


def test_a_tap_that_does_not_clash_with_what_came_first_goes_in(seated, proxy, table):
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "play 1 card-a")
    ada.move("play", "dagon").tap()
    ada.page.clock.resume()
    expect(ada.reaches(2).page.locator("#notice")).to_be_empty()
    assert [move["card"] for move in table.moves] == ["card-a", "dagon"]


def test_the_loser_of_a_clash_is_told_also_after_a_reload_and_logs_it_in_one_tap(seated, proxy, table):
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "play 0 other")
    ada.move("play", "dagon").tap()
    ada.sees("Dagon", within="#notice").page.clock.resume()
    ada.page.reload()
    ada.tap(ada.move("play", "dagon", "#notice")).reaches(2)
    assert [move["card"] for move in table.moves] == ["other", "dagon"]
    ada.page.reload()
    expect(ada.page.locator("#notice")).to_be_empty()


def test_a_draw_logged_by_two_people_counts_once(seated, proxy, table):
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "end_turn 0")
    ada.move("end_turn").tap()
    ada.sees("Ada", within="#status").let_pass(200).reaches(1)
    assert table.moves == [DRAW]


def test_undo_on_a_screen_that_is_behind_is_refused(seated, proxy, table):
    table.log("play 0 dagon")
    ada = one_move_behind(seated(0, port=proxy.port), proxy, table, "end_turn 0")
    ada.move("undo").tap()
    expect(ada.page.locator("#notice")).not_to_be_empty()
    expect(ada.page.locator("#notice form")).to_have_count(0)
    assert len(table.moves) == 2


def test_a_double_tap_is_one_draw_and_no_zoom(new_phone, table):
    keeper = new_phone().act_for(table).stop_the_clock()
    spot = keeper.spot(keeper.move("end_turn"))
    answered(tap_at(keeper, spot).reaches(1)).let_pass(100)
    expect(tap_at(keeper, spot).page.locator(".sent")).to_have_count(0)
    assert table.moves == [DRAW]
    assert keeper.page.evaluate("getComputedStyle(document.documentElement).touchAction") == "manipulation"
    assert keeper.page.evaluate("visualViewport.scale") == 1


def test_a_scorekeeper_who_taps_three_times_a_second_loses_no_draw(new_phone, table):
    keeper = new_phone().act_for(table).stop_the_clock()
    spot = keeper.spot(keeper.move("end_turn"))
    for version in (1, 2, 3):
        answered(tap_at(keeper, spot).reaches(version)).let_pass(310)
    assert [move["seat"] for move in table.moves] == [0, 1, 2]


def test_a_draw_right_after_ones_own_tap_in_a_sheet_is_the_next_players(new_phone, table):
    table.log("play 0 card-a")
    keeper, fetches = new_phone().act_for(table).stop_the_clock(), []
    keeper.control("A card did something").tap()
    expect(skip := keeper.move("skip", within="#sheet")).to_be_visible()
    # The table learns the card's effect, so the page is fetched whole. That comes after the sheet has closed.
    keeper.page.route(f"**/t/{table.code}", lambda route: fetches.append(route))
    keeper.let_pass(2500)
    skip.tap()
    expect(keeper.page.locator("#sheet > *")).to_have_count(0)
    wait_until(lambda: keeper.let_pass(60) and fetches)
    fetches[0].continue_()
    keeper.reaches(2).let_pass(500).move("end_turn").tap()
    keeper.reaches(3)
    assert table.moves[-1] == {"type": "end_turn", "seat": 1}


def test_a_card_and_the_draw_right_after_it_both_count(seated, proxy, table):
    ada = seated(0, port=proxy.port).stop_the_clock()
    proxy.delay_and_double()
    for spot in [ada.spot(ada.move("play", "card-a")), ada.spot(ada.move("end_turn"))]:
        tap_at(ada, spot)
    ada.reaches(2)
    assert [move["type"] for move in table.moves] == ["play", "end_turn"]


def test_a_tap_counts_although_another_phones_move_has_just_arrived(seated, table):
    ada = seated(0).stop_the_clock()
    table.log("play 1 card-a")
    ada.reaches(1).let_pass(50).move("end_turn").tap()
    ada.reaches(2)
    assert table.moves[-1] == DRAW


def test_a_player_can_draw_the_moment_that_their_turn_shows(seated, table):
    seated(0)
    bruno = seated(1).stop_the_clock()
    table.log("end_turn 0")
    bruno.reaches(1).let_pass(400).move("end_turn").tap()
    bruno.reaches(2)


def test_the_slower_of_two_people_logging_for_one_seat_does_not_end_the_next_turn(seated, table):
    bruno = seated(1).stop_the_clock()
    table.log("end_turn 0")
    bruno.reaches(1).let_pass(900).move("end_turn").tap()
    answered(bruno.sees("Ada", within="#status"))
    assert table.moves == [DRAW]
    bruno.let_pass(310).move("end_turn").tap()
    bruno.reaches(2)


def test_a_thumb_that_lands_as_cthulhu_wakes_logs_nothing(seated, table):
    ada = seated(0).stop_the_clock()
    table.log("draw 0 cthulhu")
    ada.reaches(1).let_pass(200).move("lose").tap()
    ada.says("too-soon")
    assert len(table.moves) == 1
    ada.let_pass(400).move("counter").tap()
    ada.reaches(2)


def test_a_thumb_that_lands_as_cthulhu_wakes_logs_nothing_however_long_it_stays(seated, table):
    ada = seated(0).stop_the_clock()
    table.log("draw 0 cthulhu")
    ada.page.mouse.move(*ada.reaches(1).spot(ada.move("lose")))
    ada.page.mouse.down()
    ada.let_pass(2000).page.mouse.up()
    ada.says("too-soon")
    assert len(table.moves) == 1


def test_a_thumb_that_was_on_undo_before_another_move_came_takes_nothing_back(seated, table):
    table.log("play 0 dagon")
    ada = seated(0).stop_the_clock()
    ada.page.mouse.move(*ada.spot(ada.move("undo")))
    ada.page.mouse.down()
    table.log("play 0 card-b")
    ada.reaches(2).let_pass(2000).page.mouse.up()
    expect(ada.page.locator(":is(#notice, #status):not(:empty)")).to_have_count(1)
    assert len(table.moves) == 2


def test_a_thumb_that_lands_as_cthulhu_replaces_the_piles_logs_nothing(seated, table):
    ada = seated(0).tap("Piles").stop_the_clock()
    table.log("draw 0 cthulhu")
    expect(ada.page.locator("#board")).to_be_visible()
    ada.let_pass(200).move("lose").tap()
    ada.says("too-soon")
    assert len(table.moves) == 1


def test_an_open_card_list_keeps_its_place_and_its_text_while_others_log(seated, table):
    ada = seated(0, viewport={"width": 375, "height": 300})
    ada.tap(ada.page.locator("#hand a.all")).page.locator("#label").fill("Half a na")
    scrolled = "document.querySelector('.sheet-body').scrollTop"
    place = ada.page.evaluate(scrolled)
    table.log("play 1 card-a", "draw 2")
    expect(ada.reaches(2).page.locator("#label")).to_have_value("Half a na")
    expect(ada.page.locator("#label")).to_be_focused()
    assert ada.page.evaluate(scrolled) == place > 0
    ada.page.keyboard.press("Enter")
    ada.sees("Half a na", within="#last")


def test_the_name_of_an_event_is_saved_although_another_phone_logged_during_the_typing(seated, table):
    table.log({"type": "end_turn", "seat": 0, "event": True})
    ada = seated(0).open(f"/t/{table.code}/do/name-event")
    ada.page.locator("#label").fill("Eclipse")
    table.log("draw 2")
    ada.reaches(2).page.keyboard.press("Enter")
    expect(ada.page.locator("#sheet")).to_be_empty()
    assert table.moves[-1]["type"] == "identify"


def test_the_open_notes_follow_the_game_and_keep_what_was_unfolded(seated, table):
    ada = seated(0).open(f"/t/{table.code}/notes")
    ada.tap(ada.page.locator("#private-odds summary"))
    with ada.page.expect_response("**/notes"):
        table.log("draw 1")
    expect(ada.settle().page.locator("#private-odds li").first).to_be_visible()


def test_the_piles_follow_the_game_and_keep_their_scroll_position(seated, table):
    ada = seated(0, viewport={"width": 375, "height": 400}).tap("Piles")
    ada.page.evaluate("scrollTo(0, 100)")
    table.log("play 1 card-a")
    assert ada.reaches(1).page.evaluate("scrollY") == 100
    table.log("draw 2 cthulhu")
    expect(ada.page.locator("#board")).to_be_visible()


def test_a_notice_that_was_read_goes_with_the_next_move(seated, table):
    ada = seated(0).stop_the_clock()
    ada.page.evaluate("void htmx.ajax('GET', '/nothing-here', '#stage')")
    expect(ada.page.locator("#notice")).not_to_be_empty()
    ada.let_pass(5000)
    table.log("end_turn 0")
    expect(ada.reaches(1).page.locator("#notice")).to_be_empty()


def test_cthulhu_shows_over_an_open_sheet(seated, table):
    ada = seated(0).open(f"/t/{table.code}/notes")
    table.log("draw 0 cthulhu")
    ada.reaches(1).tap(ada.page.locator("#sheet .alarm")).tap(ada.move("counter")).reaches(2)


def test_a_notices_way_on_closes_the_sheet_in_which_the_tap_was_refused(seated, table):
    bruno = seated(1).open(f"/t/{table.code}/do/cards?seat=1")
    bruno.tap(bruno.move("play", "dagon", "#sheet")).tap(bruno.page.locator("#notice [name=move]").first)
    expect(bruno.page.locator("#sheet")).to_be_empty()
    assert table.moves


def test_a_waiting_phone_can_log_one_turn_for_another(seated, table):
    seated(0)
    bruno = seated(1)
    bruno.tap(bruno.page.locator("#idle")).tap(bruno.page.locator("#sheet [data-stand-in]"))
    bruno.tap(bruno.move("end_turn", within="#board")).reaches(1)
    assert table.moves == [DRAW]
