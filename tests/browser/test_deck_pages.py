from playwright.sync_api import expect


def test_two_phones_edit_one_deck_at_once_and_lose_nothing(seated):
    ada, bruno = (seated(seat).tap("Menu").tap("Cards in the box") for seat in (0, 1))
    bruno.tap("Add a card").page.locator("#adding [name=name]").fill("Fog")
    for _ in range(3):
        ada.page.get_by_label("One more: Dagon").tap()
    bruno.sees("64 cards in the box").tap("Add").sees("Fog")
    ada.sees("Fog").tap(ada.page.locator("a", has_text="Dagon"))
    bruno.tap(bruno.page.get_by_label("One more: Dagon"))
    ada.fill("Your own reminder of what it does", "Pick a victim").tap("Save")
    expect(bruno.sees("Pick a victim").page.locator("#card-dagon .copies")).to_have_text("9")


def test_an_exported_deck_is_uploaded_previewed_and_put_in_place(seated, new_phone, tmp_path):
    ada = seated(0).tap("Menu").tap("Cards in the box")
    with ada.page.expect_download() as download:
        ada.tap("Export as CSV")
    download.value.save_as(tmp_path / "deck.csv")
    ada.tap(ada.page.get_by_label("One more: Dagon")).sees("62 cards in the box").tap("Import a deck")
    ada.fill("Or paste the list", "name,copies\nCthulhu,2.5").tap("Preview").sees("2.5", within="#notice")
    ada.tap("Close").fill("Or paste the list", "")
    ada.page.get_by_label("Choose a file").set_input_files(tmp_path / "deck.csv")
    ada.tap("Preview").sees("Cards in this list: 61. In the deck that it replaces: 62.")
    ada.tap("Replace the deck").sees("61 cards in the box")
    first_table = ada.code
    assert ada.tap("New table with this deck").sees("Gather the table").sees("61 cards").code != first_table


def test_an_exported_game_opens_as_a_new_table(seated, new_phone, table, tmp_path):
    table.log("end_turn 0", "play 1 dagon")
    ada = seated(0).open(f"/t/{table.code}/games/1")
    with ada.page.expect_download() as download:
        ada.tap("Export the game")
    download.value.save_as(tmp_path / "game.json")
    other = new_phone().open("/").tap("Open a saved game")
    other.page.get_by_label("A game record (JSON)").set_input_files(tmp_path / "game.json")
    other.tap("Import the game").sees("Bruno played Dagon.").tap("An ordinary card").sees("Chloé’s turn")


def test_a_pasted_list_can_be_corrected_after_its_preview(seated, table):
    listed = "name,copies\nCthulhu,2\nCounterspell,6\nElder Sign,{}"
    ada = seated(0).open(f"/t/{table.code}/deck/import")
    for signs in (7, 9):
        ada.fill("Or paste the list", listed.format(signs)).tap("Preview")
        ada.sees(f"Cards in this list: {8 + signs}.")
        expect(ada.page.locator("textarea")).to_have_value(listed.format(signs))
