"""Whole games by tapping, within the tap budget of docs/playing.md."""

from playwright.sync_api import expect

from tests.browser.screens import NAMES
from tests.serving import ApiTable

COUNTS = {"Elder Signs": 8, "Counterspells": 6, "Events": 4, "All other cards": 40}


def count_the_box(host, **singly):
    host.open("/").tap("Open a new table")
    for pile, count in COUNTS.items():
        host.fill(pile, count)
    if singly:
        host.tap("Optional: count two more cards").fill("Dagons, among the other cards", singly["dagons"])
        host.fill("Stargates, among the Events", singly["stargates"])
    return host.tap("Open the table")


def add_seats(host, names):
    for name in names:
        host.fill("Add a player, with or without a phone", name).tap("Add")
    return host


def log(phone, budget, *labels):
    with phone.spending(budget):
        for label in labels:
            phone.tap(label, "#sheet" if phone.page.locator(".sheet").count() else "#board .thumb")


def test_four_phones_in_three_languages_scan_join_and_play_to_the_loser(new_phone, server):
    phones = ada, bruno, chloe, maxi = [new_phone(language) for language in ("en", "fr", "de", "en")]
    count_the_box(ada, dagons=4, stargates=2)
    address = ada.qr_code()
    for phone, name in zip(phones, NAMES, strict=False):
        with phone.open(address).spending(1):
            phone.fill("Your name", name).tap("Sit down")
    ada.sees("The deck now holds 38 cards.").tap("Ada", "#options")
    ada.tap("We have dealt: start").sees("Your turn")
    bruno.sees("{name}’s turn", name="Ada")
    table = ApiTable(server.port, ada.code)

    log(ada, 1, "Dagon")
    log(ada, 2, "Bruno", "An ordinary card")
    log(ada, 1, "An ordinary card")
    log(bruno, 1, "An ordinary card")
    bruno.sees("Discard {count} card", "Discard {count} cards", count=1)
    log(bruno, 1, "Another card")
    chloe.sees("Your turn")
    log(chloe, 1, "An ordinary card")
    log(ada, 1, "Undo")
    assert (table.view["active"], table.view["hands"]) == (2, [5, 6, 5, 5])

    log(chloe, 1, "Cthulhu")
    for phone, target in ((chloe, "Maximiliane"), (maxi, "Ada"), (ada, "Bruno")):
        phone.sees("Cthulhu wants you")
        log(phone, 1, target)
    chloe.sees("Cthulhu wants {name}", name="Bruno")
    ada.sees("Chloé drew it. Passed on by Chloé, Maximiliane and Ada.").sees(
        "Afterwards Chloé’s turn is over."
    )
    ada.tap("Why?").sees("our ruling", within="#sheet").page.keyboard.press("Escape")
    log(bruno, 1, "Elder Sign")
    ada.sees("Everyone has fended it off, so it is shuffled back.")

    with maxi.spending(3):
        log(maxi, 2, "An Event…", "Stargate")
        ada.sees("Stargate: who draws?")
        log(ada, 2, "Ada", "Cthulhu")
        ada.sees("Afterwards the Event that Maximiliane drew goes on.")
        log(bruno, 1, "Another card")
        log(ada, 1, "Counterspell")
        log(maxi, 1, "The Event is done")

    ada.page.reload()
    log(ada.sees("Your turn"), 2, "Cthulhu", "No defence")
    for phone in phones:
        phone.sees("{name} loses", name="Ada").sees("{name} had no defence against Cthulhu.", name="Ada")
    view = table.view
    assert (view["loser"], view["hands"], view["deck"], view["removed"]) == (
        0,
        [3, 4, 4, 4],
        33,
        ["stargate"],
    )
    assert view["discard"] == ["dagon", "other", *["elder-sign"] * 4, "other", "counterspell"]

    with maxi.spending(1):
        maxi.tap("Piles").sees("Deck 33 · discard pile 8 · Events removed 1")
    expect(maxi.page.locator("#in-order li").first).to_have_text("8. Counterspell")
    maxi.tap("Log").sees("Chloé passed Cthulhu to Maximiliane with an Elder Sign.").sees("logged by Chloé")

    with chloe.spending(1):
        chloe.tap("Rematch")
    for seat, phone in enumerate(phones[:3]):
        expect(phone.reaches(0).page.locator("#stage")).to_have_attribute("data-seat", str(seat))
    ada.tap("Menu").tap("Games and standings").tap("Ada loses").sees("Chloé → Maximiliane")
    expect(ada.page.locator(".chart .awakening")).to_have_count(3)
    ada.tap("Step through the game").tap(ada.page.get_by_label("Next", exact=True)).sees("Ada played Dagon.")


def test_one_scorekeeper_logs_every_kind_of_move_for_everyone(new_phone, server):
    keeper = add_seats(count_the_box(new_phone()), NAMES[:4])
    for option in ("German edition", "Green: attacks the next player", "Last survivor", "Bruno"):
        keeper.tap(option, "#options")
    keeper.sees("Shuffle 2 green Cthulhus and 4 Events into the deck.").tap("We have dealt: start")
    table = ApiTable(server.port, keeper.code)

    def seat(name):
        return keeper.page.locator("#seats a", has_text=name)

    def in_effects(heading, name):
        return keeper.control(name, f"#sheet section:has-text('{heading}')")

    log(keeper, 1, "Another card")
    log(keeper, 2, "All cards…", "Elder Sign")
    log(keeper, 4, "An effect…", in_effects("Someone drew", "Ada"), "An ordinary card")
    log(keeper, 4, "An effect…", in_effects("A card changed hands", "Ada"), "Bruno")
    log(keeper, 4, "An effect…", in_effects("A card changed hands", "Chloé"), "Counterspell", "Deck")
    log(keeper, 4, "An effect…", "A discarded card came back…", "Chloé")
    log(keeper, 4, "An effect…", "Hands were swapped…", "Ada", "Bruno")
    log(keeper, 4, "An effect…", "Someone discarded…", "Ada", "Another card")
    log(keeper, 4, "An effect…", "Top cards were reordered…", "Bruno", "3")
    keeper.sees("Odds unreliable")
    log(keeper, 4, "An effect…", "The deck was shuffled")
    log(keeper, 4, "An effect…", "The turn ends without a draw")
    log(keeper, 2, "An Event", "The Event is done")
    log(keeper, 4, "An effect…", "The direction changed")
    log(keeper, 2, "Undo", "Redo")
    keeper.tap("Fix…").tap("Fix a count…").fill("Deck", 30).sees("Cards unaccounted for: 7")
    keeper.tap(keeper.page.get_by_label("One more: Deck")).sees("Cards unaccounted for: 6").tap("Save")
    log(keeper, 1, "Cthulhu")
    keeper.sees("Cthulhu wants Chloé")
    log(keeper, 1, "Bruno")
    log(keeper, 1, "No defence")
    log(keeper, 2, "Cthulhu", "Counterspell")
    log(keeper, 2, seat("Ada"), "Leaves the game")
    log(keeper, 1, "An ordinary card")
    log(keeper, 2, "Cthulhu", "No defence")
    keeper.sees("Chloé wins").sees("Cthulhu took Maximiliane, and nobody else is still in.")
    assert (table.view["winner"], table.view["out"]) == (2, [1, 0, 3])
    contract = "end_turn skip draw play discard counter pass lose resolve transfer swap reverse shuffle leave"
    assert {move["type"] for move in table.moves} == {
        *contract.split(),
        "correct",
        "undo",
        "redo",
        "rearrange",
    }


def test_cards_named_in_one_game_are_buttons_in_the_rematch(new_phone, server):
    host = add_seats(count_the_box(new_phone()), NAMES[:3]).tap("Ada", "#options").tap("We have dealt: start")
    guest = new_phone("de").open(f"/t/{host.code}").tap("Bruno", "#joining")
    table, places = ApiTable(server.port, host.code), {}
    for name in ("Dagon", "Fog", "<b>Tide</b>"):
        host.tap("Name a card…").page.keyboard.type(name)
        host.tap("Log it")
        expect(guest.control(name, "#cards")).to_be_visible()
        places[name] = host.control(name, "#cards").bounding_box()
    assert {name: host.control(name, "#cards").bounding_box() for name in places} == places
    log(host, 1, "Fog")
    expect(guest.tap("Piles").page.locator("tr", has_text="Fog").locator("td").first).to_have_text("2")
    log(host, 2, "Cthulhu", "No defence")

    host.tap("Add the cards you named to your deck…")
    for name, copies in zip(places, (6, 5, 4), strict=True):
        host.fill(name, copies)
    host.tap("Add them to the deck").tap("Table").tap("Rematch").reaches(0)
    expect(host.page.locator("#cards button")).to_have_text(["Another card", *places])
    assert table.view["deck"] == 42

    log(host, 1, "Dagon")
    log(host, 2, "Chloé", "An ordinary card")
    assert table.moves == [{"type": "play", "seat": 0, "card": "dagon"}, {"type": "draw", "seat": 2}]


def test_a_box_that_cannot_be_dealt_says_why_and_keeps_what_was_typed(new_phone):
    host = new_phone().open("/new")
    for pile, count in (COUNTS | {"Counterspells": 2}).items():
        host.fill(pile, count)
    host.tap("Open the table").sees("3 players need a Counterspell each, but the box holds 2.")
    expect(host.page.get_by_label("All other cards", exact=True)).to_have_value("40")
