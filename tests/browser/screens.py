"""A walk that stops at every screen. The layout tests and the screenshots both take it."""

import json

from playwright.sync_api import expect

from companion.resources import DATA

NAMES = ["Ada", "Bruno", "Chloé", "Maximiliane", "Emil", "Friederike"]
PRACTICE_DECK = json.loads((DATA / "practice-deck.json").read_text(encoding="utf-8"))
SHEETS = {
    "cards": "cards",
    "draw": "draw",
    "effect": "effect",
    "transfer": "transfer",
    "from-pile": "transfer?from=discard",
    "swap": "swap",
    "rearrange": "rearrange",
    "who": "who",
    "seat": "seat?seat=1",
    "fix": "fix",
    "counts": "counts",
}
PAGES = ("piles", "log", "rules", "menu", "share", "card", "settings", "seat", "deck", "deck/import")


def practice_table(server, players=3, **rules):
    return server.table({"deck": PRACTICE_DECK, "rules": rules, "players": NAMES[:players]})


def every_screen(server, new_phone, players):
    """Yields a name, and the phone that shows that screen."""
    me, neighbour, keeper, watcher = (new_phone() for _ in range(4))
    yield from _setting_up(keeper, watcher, players)
    table = practice_table(server, players)
    keeper.act_for(table)
    me.open(f"/t/{table.code}")
    yield "joining-a-game", me
    me.sit_at(table, NAMES[0])
    neighbour.sit_at(table, NAMES[1])
    watcher.open(f"/t/{table.code}")

    def after(*moves):
        version = table.log(*moves)["version"]
        for phone in (me, neighbour, keeper):
            phone.reaches(version).settle()

    yield from _playing(after, players, me, neighbour, keeper, watcher, f"/t/{table.code}")
    yield from _afterwards(me, f"/t/{table.code}")


def _setting_up(host, guest, players):
    yield "front", host.open("/")
    yield "count", host.tap("Open a new table")
    host.open("/").tap("Look around without a box")
    yield "lobby-empty", host
    for name in NAMES[1:players]:
        host.fill("Add a player, with or without a phone", name).tap("Add")
    yield "joining", guest.open(f"/t/{host.code}")
    host.fill("Your name", NAMES[0]).tap("Sit down")
    yield "lobby", host
    yield "display-lobby", guest.open(f"/t/{host.code}/display")
    yield "problem", guest.open("/t/NOSUCHCODE")


def _playing(after, players, me, neighbour, keeper, watcher, home):
    yield "turn-first", me
    after("play 0 other", "play 0 card-a", *(f"end_turn {seat}" for seat in range(players)))
    yield "turn-mine", me
    yield "turn-waiting", neighbour
    yield "turn-keeper", keeper
    yield "turn-watcher", watcher
    after("reverse", "rearrange 0 3", "play 0 card-b")
    yield "turn-crowded", me
    after("rewind 3", "play 0 dagon")
    yield "turn-follow-up", me
    yield "turn-follow-up-waiting", neighbour
    after("play 0 other Fog", "undo")
    yield "turn-taken-back", me
    after("redo")
    for name, address in SHEETS.items():
        yield f"sheet-{name}", me.open(f"{home}/do/{address}")
    me.open(home).tap("Notes").tap("Note the top cards").tap("An ordinary card", "#top-picker")
    me.tap("Cthulhu", "#top-picker").tap("Mark the cards in my hand").tap("Elder Sign", "#hand-picker")
    yield "sheet-notes", me
    me.open(home)
    yield "refusal", neighbour.tap("I drew and ended my turn")
    neighbour.tap("Close")
    after("end_turn 0 stargate")
    yield "event", me
    after("draw 1 cthulhu")
    yield "cthulhu-mine", neighbour
    yield "cthulhu-waiting", me
    yield "cthulhu-keeper", keeper
    after(*(f"pass {seat} {(seat + 1) % players}" for seat in range(1, players)), "play 1 card-a")
    yield "cthulhu-last-pass", me
    after("undo", "undo")
    yield "cthulhu-taken-back", keeper
    after("redo", "redo")
    yield "sheet-why", me.tap("Why?")
    yield "display-cthulhu", watcher.open(f"{home}/display")
    me.open(home)
    after("counter 0", "resolve", "draw 1", "draw 1", "draw 1", "end_turn 1 other-event")
    yield "event-unnamed", neighbour
    yield "sheet-name-event", neighbour.tap("Name it…")
    neighbour.open(home)
    after("resolve")
    yield "discard-mine", neighbour
    for page in PAGES:
        yield page.replace("/", "-"), me.open(f"{home}/{page}")
    me.fill("Or paste the list", json.dumps(PRACTICE_DECK)).tap("Preview")
    yield "deck-preview", me
    yield "deck-card", me.open(f"{home}/deck/card?id=dagon")
    me.open(home)
    yield "display", watcher
    yield "claiming", watcher.open(f"{home}/seat").tap(NAMES[0])
    expect(me.page.locator("#claim")).to_be_visible()
    yield "claim", me
    me.tap("Refuse")
    after("discard 1 other", "end_turn 2 cthulhu", "lose 2")


def _afterwards(me, home):
    yield "over", me
    yield "deck-learn", me.tap("Add the cards you named to your deck…")
    yield "recap", me.open(home).tap("Recap")
    yield "steps", me.open(f"{home}/games/1/steps?step=9")
    yield "games", me.open(f"{home}/games")
    yield "lobby-between-games", me.open(f"{home}/lobby")
