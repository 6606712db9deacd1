"""Private notes through the real routes. tests/engine/test_notes.py has the finer cases."""

import pytest

from companion.tables.note_keeping import MAX_NOTED_TOP
from tests.web.looking import note

DROPPED = "so it was dropped"


@pytest.fixture
def north(table):
    return table.phones[0]


def listed(phone, part):
    """The words in one list of the notes sheet."""
    [element] = phone.open("/notes").find(id=part)
    return " ".join(" ".join(element.pieces).replace("✕", "").split())


def test_the_sheets_buttons_mark_and_unmark_cards(north):
    sheet = north.open("/notes")
    assert listed(north, "noted-hand") == "Counterspell"
    dagon = next(each for each in sheet.find("button", name="mark") if each.words == "Dagon")
    for _ in range(2):
        sheet = north.post("/notes", {"mark": dagon.attrs["value"]})
    assert listed(north, "noted-hand") == "Counterspell Dagon Dagon"
    north.post("/notes", {"unmark": sheet.find("button", name="unmark")[-1].attrs["value"]})
    assert listed(north, "noted-hand") == "Counterspell Dagon"
    north.post("/notes", {"clear": "hand"})
    assert listed(north, "noted-hand") == "Counterspell"


def test_marks_follow_plays_swaps_and_undo(north):
    note(north, hand=["dagon", "rare"])
    north.log("play 0 rare")
    assert listed(north, "noted-hand") == "Counterspell Dagon"
    north.log("swap 0 1")
    assert listed(north, "noted-hand") == "Counterspell"
    north.log("undo", "undo")
    assert listed(north, "noted-hand") == "Counterspell Dagon Rare"


def test_a_noted_cthulhu_counts_down_as_others_draw(north):
    note(north, top=[None, "dagon", "cthulhu"])
    assert "Cthulhu is card 3 from the top. By your notes: Cthulhu next 0%" in listed(north, "private-news")
    north.log("end_turn 0", "end_turn 1")
    assert "Cthulhu is the next card. By your notes: Cthulhu next 100%" in listed(north, "private-news")
    north.log("undo")
    assert "Cthulhu is card 2 from the top." in listed(north, "private-news")


def test_a_shuffle_clears_the_noted_order_without_complaint(north):
    note(north, hand=["rare"], top=["cthulhu"])
    north.log("shuffle")
    assert (listed(north, "noted-top"), listed(north, "noted-hand")) == ("None yet", "Counterspell Rare")
    assert DROPPED not in north.open("/notes").words


@pytest.mark.parametrize(
    ("noted", "move", "part"),
    [
        ({"top": ["cthulhu"]}, "end_turn 0", "the top cards"),
        ({"hand": ["rare"]}, "discard 1 rare", "your hand"),
    ],
)
def test_a_contradicted_note_refuses_no_move_and_only_its_owner_is_told(table, north, noted, move, part):
    note(north, **noted)
    table.phones[1].log(move)
    assert f"the note on {part}, {DROPPED}" in north.open("/notes").words
    assert DROPPED not in table.phones[1].open("/notes").words
    north.post("/notes", {"clear": next(iter(noted))})
    assert DROPPED not in north.open("/notes").words


def test_reordering_is_public_and_makes_the_odds_unreliable_for_everyone_else(table, north):
    east = table.phones[1]
    note(north, top=[None, "cthulhu"])
    for _ in range(2):
        north.press(north.open("/notes"), "I reordered them")
    assert table.moves == [{"type": "rearrange", "seat": 0, "count": 2}]
    assert "Cthulhu is card 2 from the top." in listed(north, "private-news")
    assert "unreliable" not in listed(north, "private-news")
    assert "unreliable" in listed(east, "private-news")
    assert "unreliable" in east.open().words
    north.log("end_turn 0", "end_turn 1 cthulhu", "pass 1 2")
    assert table.view["odds"]["reliable"]


def test_notes_survive_a_restart_and_still_follow_undo(host, north):
    note(north, hand=["rare"], top=["dagon", "cthulhu"])
    north.log("play 0 rare", "end_turn 0")
    before = north.open("/notes").text
    host.restart()
    assert north.open("/notes").text == before
    north.log("rewind 2")
    assert listed(north, "noted-hand") == "Counterspell Rare"
    assert listed(north, "noted-top") == "1. Dagon 2. Cthulhu"


def test_a_rematch_starts_without_notes(north):
    note(north, hand=["rare"], top=["cthulhu"])
    north.log("abandon")
    north.post("/start")
    assert (listed(north, "noted-top"), listed(north, "noted-hand")) == ("None yet", "Counterspell")


@pytest.mark.parametrize(
    ("form", "status"),
    [
        ({"mark": '["rare"]'}, 422),
        ({"mark": '["cthulhu"]'}, 422),
        ({"mark": '["nothing"]'}, 422),
        ({"mark": '["dagon", "Label"]'}, 422),
        ({"mark": f'["other", "{"x" * 81}"]'}, 422),
        ({"next": '["other", "\\u0000"]'}, 422),
        ({"reordered": "yes"}, 422),
        ({"mark": "{"}, 400),
        ({}, 400),
    ],
)
def test_an_impossible_note_is_refused_and_changes_nothing(host, north, form, status):
    note(north, hand=["rare"])
    before = host.dump()
    assert north.post("/notes", form).status == status
    assert host.dump() == before


def test_the_noted_top_has_a_limit(north):
    north.log({"type": "repair", "copies": {"other": 40}, "deck": 40})
    note(north, top=[None] * MAX_NOTED_TOP)
    assert "no room for more notes" in north.post("/notes", {"next": ""}).words


def test_only_a_seats_phone_has_notes(table):
    for phone in (table.creator, table.visitor()):
        assert phone.post("/notes", {"next": ""}).status == 403
        assert not phone.open("/notes").find(id="noting")
