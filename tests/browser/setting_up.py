"""The set-up steps, for tests that only need to get through them. Each returns the phone."""

from playwright.sync_api import expect

BOX = {"Events": 4, "Counterspells": 6, "Elder Signs": 8, "All other cards": 40}


def open_table(host, names, *rules, guests=(), every_card=False, **box):
    """From the front page to the board, where the first name starts. The host has no seat unless it is
    among `guests`, the phones that take the first names in order."""
    add_players(count_the_box(host, **box), names)
    for guest, name in zip(guests, names, strict=False):
        take_seat(guest.open(f"/t/{host.code}"), name)
    start(go_to_deal(host, names[0], *rules, every_card=every_card))
    for guest in guests:
        expect(guest.page.locator("#board")).to_be_visible()
    return host


def count_the_box(host, box=BOX, dagons="", stargates=""):
    """From the front page to the players step."""
    host.open("/").tap("Open a new table")
    for pile, count in box.items():
        host.fill(pile, count)
    if dagons or stargates:
        host.tap("Optional: Dagons and Stargates").fill("Dagons, among the other cards", dagons)
        host.fill("Stargates, among the Events", stargates)
    host.tap("Open the table")
    expect(host.page.locator("#seating")).to_be_visible()
    return host


def seat(phone, name):
    """On the drawn table of the players step."""
    return phone.page.locator("#seating li > *").filter(has=phone.page.get_by_text(name, exact=True))


def add_players(host, names):
    for name in names:
        host.fill("Another player’s name", name).tap("Add")
        expect(seat(host, name)).to_be_visible()
    return host


def sit_down(phone, name):
    """At the players step, under a name that is not listed yet."""
    phone.fill("Your name", name).tap("Sit down")
    return phone.sees("You are {name}.", name=name)


def take_seat(phone, name):
    """At the players step, under a listed name."""
    if phone.page.locator("#joining").count():
        phone.tap(name, within="#joining")
    else:
        phone.tap(seat(phone, name)).tap("That’s me")
    return phone.sees("You are {name}.", name=name)


def go_to_deal(host, *rules, every_card=False):
    """`rules` are the labels of choices, such as "German edition" or the name of who starts."""
    host.tap("Next: deal")
    if every_card:
        _choose(host, "Every card", "#logging")
    if rules:
        host.tap(host.page.locator("#rules summary"))
    for rule in rules:
        _choose(host, rule, "#options")
    return host


def _choose(host, label, within):
    expect(host.tap(label, within).control(label, within)).to_have_attribute("aria-pressed", "true")


def start(host):
    """At the deal step."""
    host.tap("We have dealt: start")
    expect(host.page.locator("#board")).to_be_visible()
    return host
