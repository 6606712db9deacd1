"""Walks that stop at every screen. The layout tests and the screenshots both take them.

Each walk yields a name, and the phone that shows that screen.
"""

import json
import re

from playwright.sync_api import expect

from companion.resources import DATA
from tests.browser import setting_up
from tests.browser.phones import REACHABLE
from tests.simulated_table import card

NAMES = ["Ada", "Bruno", "Chloé", "Maximiliane", "Emil", "Friederike"]
LONG_NAMES = ["Maximiliane", "Konstantinos", "Anna-Katharina", "Wolfgang Amadeus", "Małgorzata", "Friederike"]
PRACTICE_DECK = json.loads((DATA / "practice-deck.json").read_text(encoding="utf-8"))
THIRTY_KINDS = {
    "name": "Made up",
    "cards": [
        *PRACTICE_DECK["cards"][:3],
        *(card(f"event-{n}", "event", 1, name=f"Sternenfinsternis {n}") for n in range(6)),
        *(card(f"action-{n}", "action", 3, name=f"Tiefes Wesen {n}", star=True) for n in range(22)),
    ],
}


def practice_table(server, players=3, **rules):
    return server.table({"deck": PRACTICE_DECK, "rules": rules, "players": NAMES[:players]})


class Game:
    """A game with phones in the first two seats, and one that logs for the others."""

    def __init__(self, server, new_phone, names, deck=PRACTICE_DECK, **rules):
        self.table = server.table({"deck": deck, "rules": rules, "players": names})
        self.home, self.seats = f"/t/{self.table.code}", range(len(names))
        self.keeper = new_phone().act_for(self.table)
        self.me, self.neighbour = (new_phone().sit_at(self.table, name) for name in names[:2])

    def log(self, *moves):
        version = self.table.log(*moves)["version"]
        for phone in (self.me, self.neighbour, self.keeper):
            phone.reaches(version).settle()

    def go_round(self):
        self.log(*(f"end_turn {seat}" for seat in self.seats))


def just_draws(server, new_phone, names):
    game = Game(server, new_phone, names, logging="draws")
    me, neighbour, keeper = game.me, game.neighbour, game.keeper
    yield "turn-first", me
    game.go_round()
    yield "turn-mine", me
    yield "turn-waiting", neighbour
    yield "turn-keeper", keeper
    yield "sheet-late-draw", neighbour.tap(neighbour.safe_card)
    neighbour.tap(neighbour.page.locator("#sheet header [data-close]"))
    game.log({"type": "end_turn", "seat": 0, "event": True})
    yield "event-unnamed", me
    yield "event-waiting", neighbour
    game.log({"type": "everyone", "does": "draw"}, "draw 0")
    yield "event-round", me
    game.log("draw 1 cthulhu")
    yield "cthulhu-mine", neighbour
    yield "cthulhu-waiting", me
    yield "cthulhu-keeper", keeper
    game.log(*(f"pass {seat} {(seat + 1) % len(names)}" for seat in game.seats[1:]))
    yield "cthulhu-last-pass", me
    game.log("counter 0")
    yield "event-shuffle-back", me
    game.log("finish_round", "resolve")
    yield "sheet-after-a-round", me.tap(me.page.locator("#seat3, #seat2").last)
    me.tap(me.page.locator("#sheet header [data-close]"))
    game.log({"type": "repair", "deck": 9})
    yield "turn-risky", neighbour
    game.log({"type": "catch_up", "seat": 2})
    yield "turn-a-guess", me
    game.log("end_turn 2 cthulhu", "pass 2 1", "lose 1")
    yield "over-lost", neighbour
    yield "over", me


def every_card(server, new_phone, names):
    game = Game(server, new_phone, names, logging="all")
    me, neighbour = game.me, game.neighbour
    game.log("play 0 other", "play 0 card-a")
    game.go_round()
    yield "turn-cards", me
    yield "turn-cards-waiting", neighbour
    game.log("reverse", "rearrange 0 3", "play 0 card-b")
    yield "turn-crowded", me
    game.log("rewind 3", "play 0 dagon")
    yield "turn-follow-up", me
    game.log("play 0 other", "undo")
    yield "turn-taken-back", me
    game.log("redo", "end_turn 0 stargate")
    yield "event-named", me
    game.log("draw 1 cthulhu")
    yield "cthulhu-cards", neighbour
    game.log("counter 1", "resolve", "draw 1", "draw 1", "end_turn 1")
    yield "discard-mine", neighbour


def piles(server, new_phone, names):
    game = Game(server, new_phone, names, logging="draws")
    me = game.me
    yield "piles-untouched", me.open(f"{game.home}/piles")
    game.log("end_turn 0 stargate", "resolve", "end_turn 1 cthulhu", "pass 1 2", "counter 2")
    game.log({"type": "end_turn", "seat": 2, "event": True}, "resolve")
    me.open(f"{game.home}/piles/look")
    for card_id in ("dagon", "elder-sign", "counterspell", "card-a", "dagon", "card-b"):
        me.tap(me.page.locator(f"#grid [value={card_id}]"))
    yield "look", me
    yield "piles", me.open(f"{game.home}/piles")
    yield "piles-counting", me.open(f"{game.home}/piles/count")
    yield "menu", me.open(f"{game.home}/menu")


def in_the_middle(server, new_phone, names):
    """Six seats never turn it sideways, so it has five at most."""
    game = Game(server, new_phone, names[:5], logging="all")
    phone = game.keeper.keep_score(game.table).open(f"{game.home}/menu")
    phone.page.locator("[data-preference=turning]").check()
    yield "menu-middle", phone
    phone.open(game.home)
    for seat in game.seats:
        yield f"turn-middle-{seat}", phone
        game.log(f"end_turn {seat}")
    game.log("play 0 dagon", "end_turn 0", "play 1 card-b")
    yield "turn-middle-follow-up", phone
    for page in ("piles", "piles/look", "log"):
        yield f"middle-{page.replace('/', '-')}", phone.open(f"{game.home}/{page}")
    phone.open(game.home)
    game.log("end_turn 1 cthulhu")
    yield "cthulhu-middle", phone
    yield "sheet-middle", phone.tap("Why?")


def television(server, new_phone, names):
    screen = new_phone(is_mobile=False, has_touch=False)
    table = server.table({"deck": PRACTICE_DECK, "rules": {"logging": "draws"}, "players": names})
    table.log("play 0 dagon", "end_turn 0 stargate", "resolve")
    yield "display", screen.open(f"/t/{table.code}/display")
    table = server.table({"deck": THIRTY_KINDS, "rules": {"logging": "all"}, "players": names})
    table.log(
        *(f"play {seat} action-{seat * 3}" for seat in range(len(names))), "end_turn 0 event-1", "resolve"
    )
    table.log({"type": "draw", "seat": 1, "event": True}, "resolve")
    yield "display-crowded", screen.open(f"/t/{table.code}/display")
    screen.reaches(table.log({"type": "draws_only"}, "draw 2 event-2", "draw 1 cthulhu")["version"])
    yield "display-cthulhu", screen


def sheets(server, new_phone, names):
    """Follows the links to sheets, so that a new one is checked without being listed here."""
    game = Game(server, new_phone, names, logging="all")
    game.log("play 0 other", "play 0 dagon", "end_turn 0 stargate", "resolve")
    game.log(*(f"end_turn {seat}" for seat in game.seats[1:]))
    seen = set()
    for moves in ((), ({"type": "end_turn", "seat": 0, "event": True},), ("draw 0 cthulhu",)):
        if moves:
            game.log(*moves)
        waiting = [*_links_to_sheets(game.me.open(game.home)), *_links_to_sheets(game.neighbour)]
        waiting += [*_links_to_sheets(game.me.open(f"{game.home}/log")), f"{game.home}/notes"]
        for address in waiting:
            kind = re.sub(r"=[^&]*|#.*", "", address.removeprefix(game.home).removeprefix("/do")[1:])
            if kind not in seen:
                seen.add(kind)
                yield "sheet-" + re.sub(r"\W", "-", kind), game.me.open(address)
                waiting += _links_to_sheets(game.me)
    page = game.me.open(f"{game.home}/do/check").page
    page.locator("[name=deck]").fill("many")
    game.me.tap(page.locator("#sizes .typed"))
    expect(page.locator("#notice .banner")).to_be_visible()
    yield "refusal", game.me


def _links_to_sheets(phone):
    links = phone.page.locator(f"a:is([href*='/do/'], [href*='/notes']){REACHABLE}:visible")
    return links.evaluate_all("links => links.map(link => link.getAttribute('href'))")


def before_a_game(server, new_phone, names):
    host, guest = new_phone(), new_phone()
    yield "front", host.open("/")
    yield "box", host.open("/new")
    yield "players-none", setting_up.count_the_box(host)
    home = f"/t/{host.code}"
    setting_up.add_players(host, names[1:])
    yield "deal-one-phone", host.open(f"{home}/deal")
    host.open(home)
    yield "joining", guest.open(home)
    yield "players", setting_up.sit_down(host, names[0])
    yield "players-seat-chosen", host.tap(setting_up.seat(host, names[2]))
    yield "players-guest", setting_up.take_seat(guest, names[1])
    yield "deal", host.open(f"{home}/deal")
    yield "deal-rules", host.tap(host.page.locator("#rules summary"))
    yield "display-lobby", guest.open(f"{home}/display")
    yield "front-with-a-table", host.open("/")
    yield "no-table", guest.open("/t/NOSUCHCODE")
    yield "problem", guest.open("/nothing")


def seats_and_settings(server, new_phone, names):
    game, stranger = Game(server, new_phone, names, logging="draws"), new_phone()
    yield "joining-a-game", stranger.open(game.home)
    for page in ("share", "card", "settings", "seat"):
        yield page, game.keeper.open(f"{game.home}/{page}")
    stranger.open(f"{game.home}/seat")
    yield "asking-for-a-seat", stranger.tap(stranger.page.locator("#ask-for-seat button").first)
    expect(game.neighbour.page.locator("#claim")).to_be_visible()
    yield "asked-for-a-seat", game.neighbour


def refereeing(server, new_phone, names):
    phone = new_phone()
    yield "rules", phone.open("/rules")
    yield "referee", phone.open("/referee")
    for topic in phone.page.locator("#topics a").evaluate_all("links => links.map(link => link.id)"):
        phone.open("/referee").tap(phone.page.locator(f"#{topic}"))
        while (unanswered := phone.page.locator(".replies:not(:has([aria-current])) a")).count():
            phone.tap(unanswered.last)
        yield f"referee-{topic}", phone


def deck_editing(server, new_phone, names):
    table = practice_table(server)
    phone, home = new_phone().act_for(table), f"/t/{table.code}"
    for page in ("deck", "box", "box/photos", "deck/add", "deck/card?id=dagon", "deck/import"):
        yield re.sub(r"\W", "-", page), phone.open(f"{home}/{page}")
    phone.page.locator("textarea").first.fill(
        "2 Cthulhu\n6 Counterspell\n8 Elder Sign\n20 Dagon\n9 Fog\n3 Eclipse"
    )
    yield "deck-preview", phone.tap(phone.page.locator("form:has(textarea) button").first)


def looking_back(server, new_phone, names):
    game = Game(server, new_phone, names, logging="all")
    me, home = game.me, game.home
    game.log("play 0 other", "end_turn 0 stargate", "resolve", "end_turn 1 cthulhu", "pass 1 2", "counter 2")
    game.log({"type": "repair", "copies": {"dagon": 6}}, "play 2 dagon", "draw 0", "end_turn 2", "undo")
    yield "log", me.open(f"{home}/log")
    me.open(home)
    game.log("end_turn 2 cthulhu", "pass 2 0", "pass 0 1", "lose 1")
    yield "recap", me.open(f"{home}/games/1")
    yield "steps", me.open(f"{home}/games/1/steps?step=9")
    yield "games", me.open(f"{home}/games")
    yield "players-between-games", me.open(f"{home}/lobby")
    record = {"deck": PRACTICE_DECK, "players": ["North", "East", "South"], "moves": [{"type": "abandon"}]}
    page = game.keeper.open(f"{home}/games").page
    page.locator("details:has([name=record]) > summary").click()
    upload = {"name": "game.json", "mimeType": "application/json", "buffer": json.dumps(record).encode()}
    page.locator("[name=record]").set_input_files(upload)
    yield "import-question", game.keeper.tap(page.locator("form:has([name=record]) button").first)


WALKS = (
    before_a_game,
    just_draws,
    every_card,
    sheets,
    piles,
    in_the_middle,
    seats_and_settings,
    refereeing,
    deck_editing,
    looking_back,
)
