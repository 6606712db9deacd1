"""What can be tapped under the drawn table. Like that, it is the same for every phone of one language."""

from itertools import takewhile

from msgspec.structs import replace

from companion.engine.cards import Effect
from companion.engine.effects import (
    FOLLOW_UPS,
    ROUNDS,
    Cause,
    in_one_tap,
    latest_cause,
    others_drawing,
    with_its_effect,
)
from companion.engine.moves import Move
from companion.engine.odds.chances import odds_of
from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent
from companion.store.queries import StoredGame
from companion.tables.box_lessons import lessons_of
from companion.tables.learning import taught
from companion.tables.service import LiveTable
from companion.tables.undo import redo_move, undo_move
from companion.views.board import Part
from companion.views.buttons import (
    QUICK_CARDS,
    Button,
    Group,
    card_button,
    in_the_game,
    most_played,
    offered,
    seat_button,
)
from companion.views.chances import defence_chance
from companion.views.follow_ups import draw_buttons, follow_ups
from companion.views.language import _, card_name
from companion.views.sentences import told


class Fields(Part, frozen=True):
    stamp: str
    seat: int


class Last(Part, frozen=True):
    words: str
    is_undone: bool


class Undo(Part, frozen=True):
    undo: Move | None
    redo: Move | None
    takes_back_the_start: bool


class Area(Part, frozen=True):
    id: str
    groups: list[Group]
    actor: int | None = None
    """A phone that is waiting still sees what follows its own card."""


class Ending(Part, frozen=True):
    game_number: int | None = None
    changed_line_up: str = ""
    has_lessons: bool = False


class Controls:
    def __init__(self, live: LiveTable) -> None:
        self._table, self._stored = live.table, live.require_game()
        self._head = taught(live).head
        self._state = state = self._head.state
        self._seat, self._cause = state.waiting_on, latest_cause(self._head)
        self.fields = Fields(self._stored.stamp, self._seat)
        self.last = _last(self._stored)
        self.undo = Undo(undo_move(self._stored), redo_move(self._stored), not self._stored.entries)
        self.ending = self._ending() if state.outcome else Ending()
        is_one_players = not (state.outcome or state.round)
        self.round = Area("round", self._round())
        self.offer = Area("offer", self._offer() if is_one_players else [], self._actor)
        self.hand = Area("hand", self._hand() if is_one_players else [])
        self.prompt = Area("prompt", self._prompt() if is_one_players else [])
        self.actions = Area("actions", self._actions() if is_one_players else [])

    @property
    def parts(self) -> tuple[Part, ...]:
        areas = (self.round, self.offer, self.hand, self.prompt, self.actions)
        return (self.fields, self.last, self.undo, *areas, self.ending)

    @property
    def _actor(self) -> int | None:
        if self._cause:
            return self._cause.actor
        move = self._head.move
        return move.seat if move and move.type == "discard_unnamed" else None

    def _ending(self) -> Ending:
        names = self._table.names
        line_up = "" if names == self._state.setup.players else " · ".join(names)
        return Ending(self._stored.heading.number, line_up, bool(lessons_of(self._stored, self._table)))

    def _round(self) -> list[Group]:
        state = self._state
        if state.round is None or state.outcome:
            return []
        is_untouched = state.round.waiting == state.seats_in
        if state.round.does == "draw":
            hint = _("Not a safe card? Tap that seat first.")
            label = _("Everyone drew safely") if is_untouched else _("The others drew safely")
        else:
            hint = _("To name a discard, tap its seat first.")
            label = _("Everyone discarded") if is_untouched else _("The others discarded")
        finish = in_one_tap(self._head, Move("finish_round"))
        return [Group("row", offered(state, Button(label, "primary big", "users"), *finish), hint)]

    def _offer(self) -> list[Group]:
        """One row: what the latest card does, else what needs putting right, else the way to any effect."""
        state, cause = self._state, self._cause
        anything = Button(_("A card did something"), "pill", "plus").opening("effect")
        other = anything._replace(label=_("Something else"), style="")
        more = other._replace(style="more", icon="ellipsis")
        if (
            cause
            and (effect := cause.effect or self._effect_seen_once(cause))
            and not self._draws_from_the_bottom
        ):
            group = follow_ups(self._head, effect, cause.actor)
            if effect == "peek":
                own = group._replace(layout="row several yours", buttons=[*group.buttons, more])
                return [own, Group("row not-yours", [anything])]
            if group.buttons:
                return [group._replace(buttons=[*group.buttons, more])]
        if state.phase == "cthulhu":
            return []
        if rest := others_drawing(self._head):
            safely = Button(_("The others drew safely"), icon="users")
            return [Group("row several", [*offered(state, safely, *rest), other])]
        if cause and state.phase == "event":
            rounds: list[Effect] = ["all_draw", "all_discard"] if state.knows_hands else ["all_draw"]
            usual = [b for each in rounds for b in follow_ups(self._head, each, cause.actor).buttons]
            return [Group("row several", [*usual, other])]
        if mending := self._something_to_mend(anything):
            return [mending]
        # With every card, the card comes first, or its effect would cost none.
        return (
            []
            if state.knows_hands and not (state.interrupts or self._has_played)
            else [Group("row", [anything])]
        )

    @property
    def _has_played(self) -> bool:
        this_turn = takewhile(lambda step: step.state.turn == self._state.turn, self._head.back_to_deal())
        return any(step.move and step.move.type == "play" for step in this_turn)

    def _effect_seen_once(self, cause: Cause) -> Effect | None:
        """A guess, until it has happened twice. A round is too much to open on a guess."""
        seen = self._table.effects_seen.get(cause.card.id) if cause.card else None
        return seen[0] if seen and seen[0] not in ROUNDS else None

    def _something_to_mend(self, anything: Button) -> Group | None:
        state, move = self._state, self._head.move
        more = anything._replace(style="more")
        if move and move.type == "discard_unnamed" and state.knows_hands and not state.rounds:
            switch = Button(_("Log just draws"), icon="check").logging(Move("draws_only"))
            return Group("choices", [switch, more], _("Too much to log? One tap a turn is enough."))
        if state.over_limit:
            seats = [seat_button(state, s).opening("cards", as_="discard", seat=s) for s in state.over_limit]
            return Group("choices", [*seats, more], _("Over 6 cards: log what they got rid of"))
        if count := state.unaccounted:
            missing = _("Cards unaccounted for: {count}", count=count)
            title = missing if count > 0 else _("Cards too many: {count}", count=-count)
            return Group("choices", [Button(_("Fix a count…")).opening("counts"), more], title)
        return None

    @property
    def _draws_from_the_bottom(self) -> bool:
        """The card just played has the turn's own draw come from the bottom."""
        if (cause := self._cause) is None or cause.effect != "bottom_draw":
            return False
        return FOLLOW_UPS["bottom_draw"](self._state, cause.actor)[0].type == "end_turn"

    def _hand(self) -> list[Group]:
        state = self._state
        if isinstance(state.interrupt, OpenEvent):
            return [] if state.interrupt.face else [self._events()]
        if not state.knows_hands or state.phase == "cthulhu":
            return []
        move = Move("discard" if state.phase == "discard" else "play", self._seat)
        cards = most_played(state, self._stored.game.opening.deck, self._table.card_plays)[:QUICK_CARDS]
        buttons = [
            button.seatless()
            for card in cards
            for button in offered(
                state, card_button(state, card), *with_its_effect(state, replace(move, card=card.id))
            )
        ]
        if len(cards) < QUICK_CARDS and any(card.catch_all for card in cards):
            name_it = Button(_("Name a card"), "card vacant", "plus")
            buttons.append(name_it.opening("cards", as_=move.type, _anchor="label"))
        every = Button(_("All cards"), "card plain all", "ellipsis").opening("cards", as_=move.type)
        title = _("What was discarded?") if move.type == "discard" else _("What was played?")
        return [Group("quick", [*buttons, every], title)]

    def _events(self) -> Group:
        state = self._state
        events = [card for card in in_the_game(state, state.setup.deck.events) if not card.catch_all]
        buttons = [
            button
            for card in sorted(events, key=lambda card: card.counted and not state.remaining[card.id])
            for button in offered(state, card_button(state, card), Move("identify", card=card.id))
        ]
        other = (
            Button(_("Other"), "card plain all", "ellipsis")
            if buttons
            else Button(_("Name it"), "card vacant", "plus")
        )
        shown = [*buttons[:QUICK_CARDS], other.opening("name-event")]
        return Group("quick", shown, _("Which Event? (optional)"))

    def _prompt(self) -> list[Group]:
        """Apart from its buttons, since it names the player and they do not."""
        name = self._state.name(self._seat)
        if self._state.phase == "discard":  # With a caption here too, the cards and the scene do not move.
            return [Group("", [], _("Wrong count?"))]
        if self._state.phase != "turn":
            return []
        if self._draws_from_the_bottom:
            return [Group("", [], _("{name} drew from the bottom", name=name), _("I drew from the bottom"))]
        return [Group("", [], _("{name} drew", name=name), _("I drew"))]

    def _actions(self) -> list[Group]:
        state, seat = self._state, self._seat
        if isinstance(state.interrupt, Awakening):
            return self._answers()
        if isinstance(state.interrupt, OpenEvent):
            done = Button(_("The Event is done"), "primary big", "check")
            return [Group("row", [done.logging(Move("resolve"))])]
        if state.phase == "discard":
            held = state.hands[seat]
            denial = Move("discard_unnamed", seat, count=held - HAND_LIMIT)
            mine, theirs = (
                _("I don’t have {count}", count=held),
                _("{name} doesn’t have {count}", name=state.name(seat), count=held),
            )
            return [
                Group(
                    "draws",
                    [Button(mine, "big me").logging(denial), Button(theirs, "big them").logging(denial)],
                )
            ]
        closing = Move("end_turn", seat, bottom=self._draws_from_the_bottom)
        return [Group("draws", [button.seatless() for button in draw_buttons(self._head, closing)])]

    def _answers(self) -> list[Group]:
        state, seat, deck = self._state, self._seat, self._state.setup.deck
        shows_odds = not self._table.counts_only
        odds = odds_of(state, self._head.belief) if shows_odds else None
        lose = Button(_("No defence"), "danger").logging(Move("lose", seat))
        spell = Button(card_name(deck.counterspell), "primary", "shield")
        counter = offered(state, spell, Move("counter", seat))
        if odds and odds.can_defend[seat] >= 1:
            lose = lose.doubtful()
        if odds and not odds.holds[seat][deck.counterspell.id]:
            counter = [spell.logging(Move("counter", seat)).doubtful()]
        other = Button(_("A card did something"), "more", "plus").opening("effect")
        answers = Group("answers", [other, lose, *counter])
        if state.is_last_pass:
            last = Button(card_name(deck.elder_sign), "big", "sparkle", _("the last one: Cthulhu goes back"))
            return [Group("row", offered(state, last, Move("pass", seat))), answers]
        chances = odds.defence_estimate if odds else None
        targets = [
            button
            for to in state.seats_from(seat)
            for button in offered(
                state,
                Button(
                    state.name(to), f"seat-{to}", "sparkle", defence_chance(chances[to]) if chances else ""
                ),
                Move("pass", seat, to=to),
            )
        ]
        return [Group("targets", targets, _("Elder Sign: pass it to")), answers]


def _last(stored: StoredGame) -> Last:
    undone = next((step for step in stored.game.redoable() if step.move and step.move.type != "define"), None)
    if undone and undone.move and undone.move.type == "everyone" and undone is not stored.game.tip:
        return Last(_("the whole round."), is_undone=True)
    return Last(told(undone or stored.game.head), is_undone=undone is not None)
