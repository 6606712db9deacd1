"""Import, export, and a new table from another's deck."""

import pytest

from companion.engine.cards import KINDS, Card, Deck
from companion.engine.refusal import Refusal
from companion.formats.decks.files import MAX_BYTES, read_deck, write_json
from companion.languages import LANGUAGES
from companion.tables.presets import is_practice
from companion.views.language import sentence, speaking
from tests.formats.samples import CSV, DECK, ROWS, table
from tests.formats.test_deck_workbooks import SAVED

RICH = Deck(
    "Grand-mère’s <box>",
    (*DECK.cards, Card("sum", "event", "=1+1", 2, effect="peek", text='a; "b", c', names={"de": "Größe"})),
)


@pytest.fixture
def lobby(host):
    return host.lobby()


@pytest.fixture
def owner(lobby):
    return lobby.creator


def import_file(phone, data):
    return phone.press(phone.upload("/deck/import", "file", data), "Replace the deck")


@pytest.mark.parametrize("how", ["upload", "paste"])
def test_an_import_is_previewed_before_it_replaces_anything(lobby, owner, how):
    before = lobby.stored.deck
    if how == "upload":
        preview = owner.upload("/deck/import", "file", table(ROWS, ";", "\r\n").encode("cp1252"))
    else:
        preview = owner.post("/deck/import", {"text": table(ROWS, "\t", "\r\n")})
    assert not preview.find("input", name="events")
    assert bool(preview.find(id="accents")) == (how == "upload")
    assert "Cœur brisé ★" in preview.words
    assert f"Cards in this list: 45. In the deck that it replaces: {before.total}." in preview.words
    assert lobby.stored.deck == before
    owner.press(preview, "Replace the deck")
    assert lobby.stored.deck == DECK


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (CSV.replace("8", "2.5").encode(), 'Line 6: The copies of "Dagon" must be a whole number'),
        (b"PK\x03\x04", "cannot be read"),
        (b"", "The file lists no cards."),
        (b"x" * (MAX_BYTES + 1), "at most 1 MB"),
    ],
    ids=["half a copy", "workbook", "empty", "too large"],
)
def test_a_refused_import_says_why_and_leaves_the_old_deck(lobby, owner, data, words):
    before = lobby.stored
    reply = owner.upload("/deck/import", "file", data)
    assert (reply.status, lobby.stored) == (422, before)
    assert words in reply.words


def test_an_import_needs_a_source(owner):
    assert owner.post("/deck/import").refusal == "malformed"


def test_a_pasted_list_is_read_although_a_refused_file_is_still_chosen(lobby, owner):
    owner.press(owner.upload("/deck/import", "file", b"PK\x03\x04", text=CSV), "Replace the deck")
    assert lobby.stored.deck == DECK


@pytest.mark.parametrize("ending", SAVED)
def test_a_workbook_is_imported_with_no_doubt_about_its_accents(lobby, owner, ending):
    preview = owner.upload("/deck/import", "file", SAVED[ending])
    assert not preview.find(id="accents")
    owner.press(preview, "Replace the deck")
    assert lobby.stored.deck == DECK


def test_a_file_in_mac_roman_is_read_and_its_accents_are_pointed_out(owner):
    preview = owner.upload("/deck/import", "file", CSV.replace("Cœur brisé", "Fée dorée").encode("mac_roman"))
    assert "Fée dorée" in preview.words
    assert preview.find(id="accents")


def test_the_preview_asks_which_cards_of_unknown_kind_are_events(lobby, owner):
    text = "2 Cthulhu\n6 Counterspell\n6 Elder Sign\n4 Dagon\n3 Fog\n2 Tide\n1 Mist"
    preview = owner.post("/deck/import", {"text": text})
    assert [each.attrs["value"] for each in preview.find("input", name="events")] == ["fog", "tide", "mist"]
    owner.press(preview, "Replace the deck", events=["tide", "mist"])
    assert [card.id for card in lobby.stored.deck.events] == ["tide", "mist"]


@pytest.mark.parametrize(("dagons", "made_up"), [("5", True), ("4", False)])
def test_an_export_of_the_practice_deck_is_no_longer_made_up_once_it_is_changed(
    lobby, owner, dagons, made_up
):
    export = owner.open("/deck.csv").text.replace("Dagon,action,5", f"Dagon,action,{dagons}")
    import_file(owner, export.encode())
    assert is_practice(lobby.stored.deck) == made_up


@pytest.mark.parametrize(
    "rows",
    [
        "",
        "Signe des Anciens;;2,5",
        "Signe des Anciens;;",
        "Signe des Anciens;;1000",
        "Signe des Anciens;action;2",
        "Signe des Anciens;;2\nSceau;Signe des Anciens;2",
    ],
)
def test_a_french_list_is_refused_in_french_words(owner, rows):
    owner.environ["HTTP_ACCEPT_LANGUAGE"] = "fr"
    reply = owner.post("/deck/import", {"text": "nom;type;quantité\nCthulhu;;2\nContre-sort;;6\n" + rows})
    assert reply.refusal == "malformed"
    assert "Signe des Anciens" in reply.words
    assert "elder" not in reply.words.lower()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_example_in_the_empty_field_is_a_list_that_is_read(owner, language):
    owner.environ["HTTP_ACCEPT_LANGUAGE"] = language
    deck = read_deck(owner.open("/deck/import").find("textarea")[0].attrs["placeholder"])
    assert list(deck.by_id) == ["cthulhu", "counterspell", "elder-sign", "stargate"]


def test_an_import_never_replaces_an_edit_made_after_its_preview(lobby, owner):
    preview = owner.post("/deck/import", {"text": CSV})
    owner.post("/deck", {"more": "dagon"})
    edited = lobby.stored.deck
    assert owner.press(preview, "Replace the deck").status == 409
    assert lobby.stored.deck == edited


def test_confirming_an_import_twice_is_no_conflict(owner):
    preview = owner.post("/deck/import", {"text": CSV})
    assert [owner.press(preview, "Replace the deck").status for _ in range(2)] == [200, 200]


@pytest.mark.parametrize("ending", ["csv", "json"])
def test_an_export_carries_the_whole_deck_to_another_table(host, lobby, owner, ending):
    import_file(owner, write_json(RICH))
    export, other = lobby.visitor(language="de").open(f"/deck.{ending}").response, host.lobby()
    assert export.headers["Content-Disposition"].startswith("attachment")
    import_file(other.creator, export.get_data())
    assert other.stored.deck == RICH


@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("fr", ";"), ("de", ";")])
def test_a_csv_export_suits_the_spreadsheet_of_the_phones_language(lobby, owner, language, separator):
    import_file(owner, write_json(RICH))
    text = lobby.visitor(language=language).open("/deck.csv").text
    assert text.startswith(f"\ufeffname{separator}kind{separator}copies")
    assert f"\r\n'=1+1{separator}event" in text


def test_a_new_table_starts_with_its_own_copy_of_another_tables_deck(host, lobby, owner):
    import_file(owner, write_json(RICH))
    guest = lobby.visitor()
    guest.home = guest.press(guest.open("/deck"), "New table with this deck").response.request.path
    assert host.tables.get(guest.home).table.deck == RICH
    assert guest.post("/deck", {"remove": "sum"}).status == 200
    assert lobby.stored.deck == RICH


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_kinds_that_a_refusal_suggests_are_understood(language):
    with pytest.raises(Refusal) as refused:
        read_deck("name,kind,copies\nFog,spell,3")
    with speaking(language):
        suggested = sentence(refused.value).rpartition(":")[2].strip(" .").split(", ")
    rows = "".join(f"Card {number},{kind},6\n" for number, kind in enumerate(suggested))
    assert tuple(card.kind for card in read_deck("name,kind,copies\n" + rows).cards) == KINDS
