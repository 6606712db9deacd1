"""Each seat's safe draws come from one phone, what everyone saw comes from anyone, and a guess says so."""

import pytest

from tests.engine.support import record

MINE, OTHERS, ROUND = "On my turn", "On someone else", "When everyone had to draw"


@pytest.fixture
def table(host):
    """North, East, South and West each hold a phone. The deck has 19 cards."""
    return host.table(record(4, logging="draws"))


def draws(phone, kind="Safe card"):
    """A tap on one of the three buttons."""
    return phone.take(phone.open(), kind)


def on_seat(phone, seat, kind, row):
    return phone.take(phone.open(f"/do/seat?seat={seat}"), kind, row)


def effect(phone, label, query=""):
    return phone.take(phone.open(f"/do/effect{query}"), label)


def counts(table):
    view = table.view
    return view["deck"], view["active"], view["guessed_draws"]


def caption(phone):
    return phone.open().find(id="drawer")[0].words


def test_every_phone_has_the_same_three_buttons_for_its_own_seat(table):
    for phone in table.phones:
        board = phone.open()
        assert [each.words for each in board.find("button")][-3:] == ["Event", "Safe card", "Cthulhu"]
        assert caption(phone) == "You drew"


def test_a_phone_logs_for_the_next_of_its_seats_and_their_own_phone_takes_one_back(table):
    north, east, south, _ = table.phones
    north.post("/logger", {"seat": "all"})
    draws(north)
    assert caption(north) == "East drew"
    draws(east)
    draws(north), draws(north), draws(north)
    assert (caption(north), caption(south)) == ("South drew", "You drew")
    assert counts(table) == (14, 1, 0)


def test_nobody_logs_the_safe_draw_of_another_phones_seat(table):
    east = table.phones[1]
    asked = east.tap("end_turn 0")
    assert table.moves == []
    assert "I log for North" in asked.words
    assert [each.words for each in asked.find("button")].count("Safe card") == 1  # That of a forced draw.


def test_my_draw_after_two_forgotten_ones_is_two_taps_and_a_guess(table):
    south = table.phones[2]
    sheet = draws(south)
    assert table.moves == [] and [each.attrs["aria-label"] for each in sheet.find(role="radiogroup")] == [
        "North",
        "East",
    ]
    board = south.take(sheet, "Safe card", MINE)
    assert counts(table) == (16, 3, 2)
    assert "about" in board.words


@pytest.mark.parametrize(("turn", "deck", "events"), [("skipped", 17, 3), ("event", 16, 2)])
def test_a_player_in_between_may_have_skipped_or_drawn_an_event(table, turn, deck, events):
    south = table.phones[2]
    south.take(draws(south), "Safe card", MINE, turn1=turn)
    assert (*counts(table), table.view["events_in_deck"]) == (deck, 3, 1, events)


def test_an_event_that_is_caught_up_is_a_guess_by_itself(table):
    east = table.phones[1]
    east.take(draws(east), "Safe card", MINE, turn0="event")
    assert (table.view["guessed_draws"], table.view["is_a_guess"]) == (0, True)


@pytest.mark.parametrize(("row", "after"), [(MINE, (17, 3, 2)), (OTHERS, (19, 0, 0))])
def test_the_row_says_on_whose_turn_cthulhu_was_drawn(table, row, after):
    south = table.phones[2]
    south.take(draws(south, "Cthulhu"), "Cthulhu", row)
    assert table.view["waiting_on"] == 2
    table.phones[0].take(table.phones[0].open(), "Counterspell")
    assert counts(table) == after


@pytest.mark.parametrize(
    ("label", "after"), [("turn goes on", (17, 1, 1)), ("No draw", (18, 2, 1)), ("just begun", (18, 1, 1))]
)
def test_the_lesser_ways_to_go_on(table, label, after):
    east = table.phones[1]
    east.take(draws(east), label)
    assert counts(table) == after


def test_an_event_that_another_phone_logged_for_me_is_offered_first(table):
    north, east, south, west = table.phones
    on_seat(west, 0, "Event", "On North")
    east.take(east.open(), "The Event is done")
    draws(east)
    assert "That was it" in draws(north, "Event").words
    assert "That was it" not in draws(north, "Cthulhu").words
    draws(south)
    assert "That was it" not in draws(north, "Event").words
    assert counts(table) == (16, 3, 0)


def test_an_effect_that_another_phone_logged_is_asked_about(table):
    north, east, *_ = table.phones
    effect(north, "Reverse")
    assert "That was it" in east.open("/do/effect").words
    asked = effect(east, "Reverse")
    assert table.view["direction"] == -1
    east.take(asked, "It happened again")
    assert table.view["direction"] == 1


@pytest.mark.parametrize(
    ("kind", "deck", "events"), [("Safe card", 17, 3), ("Event", 17, 2), ("Cthulhu", 17, 3)]
)
def test_my_late_report_replaces_the_guess(table, kind, deck, events):
    north, east, *_ = table.phones
    east.take(draws(east), "Safe card", MINE)
    north.take(draws(north, kind), "That was it")
    view = table.view
    assert (view["deck"], view["events_in_deck"], view["is_a_guess"]) == (deck, events, False)
    assert (view["active"], view["turn_ending"], view["waiting_on"]) == (
        2,
        False,
        2 if kind == "Safe card" else 0,
    )


def test_my_next_turn_is_one_tap_although_my_last_draw_was_assumed(table):
    west = table.phones[3]
    west.take(draws(west), "Safe card", MINE)
    assert draws(table.phones[0]).status == 200
    assert counts(table) == (14, 1, 3)


def test_after_a_pass_its_spot_says_what_was_logged_and_the_answers_name_the_player(table):
    north, east, *_ = table.phones

    def rows(board):
        return [
            e.attrs["class"]
            for e in board.elements
            if e.attrs.get("class") in ("said", "group-targets", "group-answers")
        ]

    draws(north, "Cthulhu")
    assert rows(east.open()) == ["group-targets", "group-answers"]
    north.log("pass 0 2")
    board = east.open()
    assert rows(board) == ["group-targets", "said", "group-answers"]
    assert "South Elder Sign →" in board.words and "South" in board.button("Counterspell").words
    north.log("pass 2 3")
    assert rows(east.open()) == ["said", "group-targets", "group-answers"]


def test_a_count_says_who_is_up_so_that_no_draw_is_taken_twice(table):
    north, east, south, _ = table.phones
    north.take(north.open("/do/check"), "17", active="2")
    assert "That was it" in draws(east).words
    draws(south)
    assert counts(table) == (16, 3, 0)


def test_the_count_is_a_guess_while_a_seat_is_up_whose_last_draw_was_assumed(table):
    north, east, south, west = table.phones
    east.take(draws(east), "Safe card", MINE)
    east.take(east.open("/do/check"), "17")
    draws(south)
    assert not table.view["is_a_guess"]
    assert "about" in draws(west).words
    assert "about" not in draws(north).words


def test_a_later_closing_draw_finishes_an_event_and_its_round(table):
    north, east, *_ = table.phones
    draws(north, "Event")
    north.log({"type": "everyone", "does": "draw"}, "draw 2")
    east.take(draws(east), "Safe card", MINE)
    assert (*counts(table), table.view["phase"], table.view["is_a_guess"]) == (13, 2, 0, "turn", True)


def test_a_table_that_logs_every_draw_need_not_finish_its_events(table):
    north, east, *_ = table.phones
    draws(north, "Event")
    east.take(draws(east), "Safe card", MINE)
    assert (*counts(table), table.view["is_a_guess"]) == (17, 2, 0, False)


def test_in_everyone_draws_a_report_that_comes_first_counts_once(table):
    north, east, _, west = table.phones
    draws(north, "Event")
    east.take(draws(east, "Cthulhu"), "Cthulhu", OTHERS)
    west.take(draws(west), "Safe card", OTHERS)
    east.take(east.open(), "Counterspell")
    north.take(north.open(), "The others drew too")
    assert (*counts(table), table.view["phase"]) == (15, 1, 0, "turn")


def test_in_everyone_draws_a_report_that_comes_later_counts_once(table):
    north, east, south, west = table.phones
    draws(north, "Event")
    north.take(north.open(), "Everyone drew")
    for phone, kind in ((west, "Safe card"), (south, "Event"), (east, "Cthulhu")):
        phone.take(draws(phone, kind), kind, ROUND)
    east.take(east.open(), "Counterspell")
    east.take(east.open(), "The Event is done")
    assert (*counts(table), table.view["events_in_deck"]) == (15, 1, 0, 1)


@pytest.mark.parametrize("cthulhu_first", [True, False])
def test_everyone_drew_and_a_cthulhu_at_the_same_moment(table, cthulhu_first):
    north, east, *_ = table.phones
    draws(north, "Event")
    board, sheet = north.open(), draws(east, "Cthulhu")
    if cthulhu_first:
        east.take(sheet, "Cthulhu", OTHERS)
        north.take(north.take(board, "Everyone drew"), "Log mine as well")
    else:
        north.take(board, "Everyone drew")
        east.take(east.take(sheet, "Cthulhu", OTHERS), "Cthulhu", ROUND)
    assert (table.view["deck"], table.view["waiting_on"], table.view["phase"]) == (14, 1, "cthulhu")


def test_everyone_drew_still_counts_after_the_event_was_called_done(table):
    north, east, *_ = table.phones
    board = draws(north, "Event")
    east.take(east.open(), "The Event is done")
    north.take(north.take(board, "Everyone drew"), "Log mine as well")
    assert counts(table) == (14, 1, 0)


def test_a_forced_draw_that_two_phones_log_counts_once(table):
    north, east, *_ = table.phones
    on_seat(north, 1, "Safe card", OTHERS)
    assert "That was it" in draws(east).words
    assert counts(table) == (18, 0, 0)


def test_an_effect_can_catch_up_to_the_turn_that_it_was_played_in(table):
    effect(table.phones[0], "Skip the draw", "?turn=2")
    assert counts(table) == (17, 3, 2)


def test_a_count_is_offered_after_a_counterspell_and_once_at_ten_cards(table):
    north = table.phones[0]

    def is_offered():
        return "Count it" in north.open().words

    north.log("end_turn 0 cthulhu", "counter 0")
    assert is_offered()
    offers = []
    for turn in range(1, 14):
        north.log(f"end_turn {turn % 4}")
        offers += [table.view["deck"]] * is_offered()
    assert offers == [10, 9]


def test_after_a_counterspell_the_count_is_one_tap(table):
    north = table.phones[0]
    north.log("catch_up 1", "end_turn 1 cthulhu", "counter 1")
    north.take(north.open(), "16")
    assert counts(table) == (16, 2, 0)


def test_a_table_whose_counts_keep_proving_right_is_not_asked(table):
    north = table.phones[0]
    north.log(
        {"type": "repair", "deck": 19}, {"type": "repair", "deck": 19}, "end_turn 0 cthulhu", "counter 0"
    )
    assert "Count it" not in north.open().words
    north.log({"type": "repair", "deck": 18}, "end_turn 1 cthulhu", "counter 1")
    assert "Count it" in north.open().words


def test_a_player_who_is_out_can_still_log_what_everyone_saw(table):
    north = table.phones[0]
    north.log("leave 0")
    assert caption(north) == "East drew"
    draws(north, "Cthulhu")
    assert table.view["waiting_on"] == 1


def test_anyone_finishes_the_event_of_a_player_who_left(table):
    north, _, south, _ = table.phones
    draws(north, "Event")
    north.log("leave 0")
    effect(south, "The Event is done")
    assert (table.view["phase"], table.view["active"]) == ("turn", 1)


def test_the_sheet_keeps_the_card_that_was_tapped_and_offers_no_safe_draw_in_its_name(table):
    south = table.phones[2]
    sheet = draws(south, "Cthulhu")
    assert [b.words for b in sheet.find("button") if "tapped" in b.attrs.get("class", "")] == ["Cthulhu"] * 2
    assert "the turn goes on" not in sheet.words


def test_a_forced_draw_is_not_taken_for_an_assumed_closing_draw(table):
    east = table.phones[1]
    east.take(draws(east), "Safe card", MINE)
    on_seat(east, 0, "Safe card", OTHERS)
    assert counts(table) == (16, 2, 1)


def test_no_count_is_offered_inside_a_round_and_one_that_is_made_leaves_its_draws_a_guess(table):
    north = table.phones[0]
    draws(north, "Event")
    north.log("draw 1 cthulhu", "counter 1")
    assert "Count it" not in north.open().words
    north.log({"type": "repair", "deck": 15})
    north.take(north.open(), "The others drew too")
    assert table.view["is_a_guess"]


@pytest.mark.parametrize(("row", "deck"), [(ROUND, 14), ("One more draw", 13)])
def test_after_a_round_a_seats_row_says_whether_the_card_was_part_of_it(table, row, deck):
    north, east, *_ = table.phones
    draws(north, "Event")
    north.take(north.open(), "Everyone drew")
    on_seat(east, 2, "Cthulhu", row)
    assert (table.view["deck"], table.view["waiting_on"], table.view["phase"]) == (deck, 2, "cthulhu")


@pytest.mark.parametrize("kind", ["Safe card", "Event"])
def test_a_seats_card_of_a_round_leaves_its_assumed_turn_a_guess(table, kind):
    north, east, south, _west = table.phones
    east.take(draws(east, "Event"), "Event", MINE)
    east.take(east.open(), "Everyone drew")
    on_seat(south, 0, kind, ROUND)
    assert counts(table) == (13, 2, 1)
    assert "That was it" in draws(north).words


def test_only_the_phone_whose_draw_is_next_is_asked_to_finish_an_event(table):
    draws(table.phones[0], "Event")
    boards = [phone.open().words for phone in table.phones]
    assert ["The Event is done" in words for words in boards] == [False, True, False, False]
    assert all("Everyone drew" in words and "2 in 18" in words for words in boards)
    assert "You are next" in boards[1]


def test_an_open_event_is_a_guess_only_at_a_table_that_misses_draws(table):
    north, east, south, _west = table.phones
    east.take(draws(east), "Safe card", MINE)
    north.log({"type": "repair", "deck": 17})
    assert not table.view["is_a_guess"]
    assert "about 2 in 16" in draws(south, "Event").words


def test_an_effect_of_a_later_turn_finishes_an_event_that_was_left_open(table):
    north, _east, south, _west = table.phones
    draws(north, "Event")
    assert "Whose turn is it?" in south.open("/do/effect").words
    effect(south, "An extra turn", "?turn=1")
    assert (table.view["phase"], table.view["active"], table.view["up_next"]) == ("turn", 1, 1)


def test_a_skipped_draw_is_one_tap_and_a_second_report_does_not_skip_the_next_player(table):
    _north, east, south, west = table.phones
    south.take(south.open(), "NorthNo draw")
    assert counts(table) == (19, 1, 0)
    assert "That was it" in west.take(west.open(), "EastNo draw").words
    assert "That was it" in east.open("/do/seat?seat=0").words
    assert counts(table) == (19, 1, 0)


def test_a_forced_draw_is_not_taken_for_the_closing_draw_that_its_player_logged(table):
    north, _east, south, _west = table.phones
    draws(north)
    on_seat(south, 0, "Safe card", OTHERS)
    assert counts(table) == (17, 1, 0)


def test_my_own_draw_tapped_again_leads_with_that_was_it(table):
    north = table.phones[0]
    draws(north)
    assert "That was it" in draws(north).words


def test_a_turn_after_the_round_my_draw_is_one_tap_again(table):
    north, east, south, _west = table.phones
    draws(north, "Event")
    north.take(north.open(), "Everyone drew")
    east.take(draws(east), "Safe card", MINE)
    draws(south)
    assert counts(table) == (12, 3, 0)
