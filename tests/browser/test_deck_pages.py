import re

from playwright.sync_api import expect


def deck_page(phone):
    return phone.tap("More").tap("Cards in the box")


def test_two_phones_edit_one_deck_at_once_and_lose_nothing(seated):
    ada, bruno = (deck_page(seated(seat)) for seat in (0, 1))
    bruno.tap("Add a card").fill("Name", "Fog")
    for _ in range(3):
        ada.page.get_by_label("One more: Dagon").tap()
    ada.sees("64 cards in the box")
    bruno.tap("Add").sees("64 cards in the box")
    ada.sees("Fog").tap(ada.page.locator("#card-dagon a"))
    bruno.tap(bruno.page.get_by_label("One more: Dagon"))
    ada.fill("Your own reminder of what it does", "Pick a victim").tap("Picture")
    ada.tap(ada.page.get_by_label("Fish")).tap("Save")
    expect(bruno.sees("Pick a victim").page.locator("#card-dagon sup")).to_have_text("9")
    expect(bruno.page.locator("#card-dagon use")).to_have_attribute("href", re.compile("fish$"))


def test_an_exported_deck_is_uploaded_previewed_and_put_in_place(seated, tmp_path):
    ada = deck_page(seated(0))
    with ada.page.expect_download() as download:
        ada.tap("Export as CSV")
    download.value.save_as(tmp_path / "deck.csv")
    ada.tap(ada.page.get_by_label("One more: Dagon")).sees("62 cards in the box").tap("Import a deck")
    ada.fill("Type or paste your list", "Cthulhu: 2.5").tap("Preview").sees("2.5", within="#notice")
    ada.tap("Close").page.locator("[name=file]").set_input_files(tmp_path / "deck.csv")
    ada.tap("Preview the file").sees("Cards in this list: 61. In the deck that it replaces: 62.")
    ada.tap("Replace the deck").sees("61 cards in the box")


def test_after_a_refused_file_a_list_is_pasted_and_its_events_are_tapped(seated, table):
    ada = seated(0).open(f"/t/{table.code}/deck/import")
    broken = {"name": "box.xlsx", "mimeType": "application/zip", "buffer": b"PK\x03\x04"}
    ada.page.locator("[name=file]").set_input_files(broken)
    ada.tap("Preview the file").tap("Close")
    ada.fill("Type or paste your list", "2 Cthulhu\n6 Counterspell\n6 Elder Sign\n30 Fog\n2 Tide")
    ada.tap("Preview").tap(ada.page.locator("label", has_text="Tide")).tap("Replace the deck")
    expect(ada.page.locator("#copies .event b")).to_have_text(["Tide"])


def test_a_pasted_list_can_be_corrected_after_its_preview(seated, table):
    listed = "name,copies\nCthulhu,2\nCounterspell,6\nElder Sign,{}"
    ada = seated(0).open(f"/t/{table.code}/deck/import")
    for signs in (7, 9):
        ada.fill("Type or paste your list", listed.format(signs)).tap("Preview")
        ada.sees(f"Cards in this list: {8 + signs}.")
        expect(ada.page.locator("textarea")).to_have_value(listed.format(signs))


def test_an_exported_game_opens_as_a_new_table(seated, new_phone, table, tmp_path):
    table.log("end_turn 0", "play 1 dagon")
    ada = seated(0).open(f"/t/{table.code}/games/1")
    with ada.page.expect_download() as download:
        ada.tap("Export the game")
    download.value.save_as(tmp_path / "game.json")
    other = new_phone().open("/").tap("Open a saved game")
    other.page.get_by_label("A game record (JSON)").set_input_files(tmp_path / "game.json")
    other.tap("Import the game")
    expect(other.page.locator("#stage")).to_have_attribute("data-waiting", "1")
    assert other.code != table.code
