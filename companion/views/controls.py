"""What one phone can tap under the drawn table."""

from collections.abc import Sequence
from functools import cached_property

from companion.engine.catch_up import turn_order
from companion.engine.effects import (
    effect_shown_by,
    has_had_its_round,
    latest_cause,
    with_its_effect,
    with_its_end,
)
from companion.engine.moves import Move, MoveType
from companion.engine.setup import HAND_LIMIT
from companion.engine.state import Awakening, OpenEvent
from companion.tables.card_order import most_played
from companion.tables.lines import first_tap, lines_of, redo_move, undo_move
from companion.tables.loggers import seats_logged_by
from companion.tables.service import LiveTable
from companion.views.buttons import (
    Button,
    Group,
    card_button,
    drawn_cards,
    named_events,
    offered,
    seat_button,
)
from companion.views.cards import effect_name
from companion.views.count_offer import count_offer
from companion.views.follow_ups import event_is_done, follow_ups
from companion.views.language import _, card_name
from companion.views.sentences import told_together
from companion.views.stage import own_seat

# A tall screen shows them all, and a small one the first row.
QUICK_CARDS = 9


class Controls:
    def __init__(self, live: LiveTable, phone: str | None) -> None:
        self._live, self._stored = live, live.require_game()
        self._game = game = self._stored.game
        self._state, self._cause = game.state, latest_cause(game.head)
        self.stamp, self.game_number = self._stored.stamp, self._stored.heading.number
        self.can_log, self.is_over = phone in live.table.members, game.state.outcome is not None
        self.is_just_dealt = game.tip.depth == 0
        self._you = own_seat(live, phone)
        order = list(dict.fromkeys(turn_order(game.state)))
        self._mine: Sequence[int | None] = seats_logged_by(live, phone) or [live.seat_number(phone)]
        self._order = [seat for seat in order if seat in self._mine] or order[:1]
        self.seat, self._draws_next = self._order[0], order[0]

    @property
    def order(self) -> list[tuple[int, str]]:
        """The seats that the draw buttons will be for, from now on, each with their caption."""
        return [(seat, self._caption(seat)) for seat in self._order]

    def _caption(self, seat: int) -> str:
        name = self._state.name(seat)
        if self._draws_from_the_bottom and seat == self.seat:
            return _("{name} drew from the bottom", name=name)
        return _("You drew") if seat == self._you else _("{name} drew", name=name)

    @property
    def draws(self) -> list[Button]:
        """The form supplies the seat. If it is not up, the tap is answered with a sheet."""
        closing = Move("end_turn", bottom=self._draws_from_the_bottom)
        return [button.logging(move) for button, move in drawn_cards(self._state, closing)]

    @property
    def _draws_from_the_bottom(self) -> bool:
        cause, state = self._cause, self._state
        is_own_turn = cause and (state.phase, state.active, self.seat) == ("turn", cause.actor, cause.actor)
        return bool(cause and is_own_turn and cause.effect == "bottom_draw")

    @property
    def undo(self) -> Move | None:
        return undo_move(self._stored)

    @property
    def redo(self) -> Move | None:
        return redo_move(self._stored)

    @cached_property
    def last(self) -> str:
        stored, game = self._stored, self._game
        undone = first_tap(stored, game.redoable())
        steps = undone[::-1] or first_tap(stored, game.undoable()) or [game.head]
        words = told_together(next(lines_of(stored, steps)), self._state)
        return _("Taken back: {move}", move=words) if undone else words

    @property
    def changed_line_up(self) -> str:
        names = self._live.table.names
        return "" if names == self._state.setup.players else " · ".join(names)

    @property
    def suggestion(self) -> Group | None:
        """One row that nobody has to answer. It stands above the rest, so that nothing moves."""
        state = self._state
        if state.phase == "cthulhu":
            return None
        if count := count_offer(self._game, self._live.table):
            return count
        if always := self._effect_to_keep():
            return Group("hint", [always])
        move = self._game.head.move
        if move and move.type == "rearrange" and move.seat == self._you:
            note = Button(_("Note their new order"), icon="eye")
            return Group("hint", [note.leading_to("private_sheet.own_notes", ask="look")])
        owing = [
            Button(_("{name} is over 6 cards", name=state.name(seat))).opening(
                "cards", as_="discard", seat=seat
            )
            for seat in state.over_limit
            if seat in self._mine
        ]
        return Group("hint", owing[:1]) if owing else None

    def _effect_to_keep(self) -> Button | None:
        """After an effect that followed a card which has none, or a play out of turn."""
        tap, box = first_tap(self._stored, self._game.undoable()), self._live.table.deck
        move = tap[0].move if len(tap) == 1 else None
        played = box.by_id.get(move.card or "") if move and move.type == "play" and move.earlier else None
        if played and not (played.star or played.is_defence):
            button = Button(_("{card} has a star", card=card_name(played)), icon="star")
            return button.leading_to("decks.keep_effect", card=played.id)._replace(field=("star", "yes"))
        if not (tap and tap[-1].move and (before := tap[-1].previous) and (cause := latest_cause(before))):
            return None
        card = box.by_id.get(cause.card.id) if cause.card else None
        if card is None or card.effect or card.catch_all or card.is_defence:
            return None
        if (effect := effect_shown_by(tap[-1].move, before.state, cause.actor)) is None:
            return None
        button = Button(_("Always for {card}?", card=card_name(card)), hint=effect_name(effect))
        return button.leading_to("decks.keep_effect", card=card.id)._replace(field=("effect", effect))

    @property
    def cards(self) -> Group | None:
        """The open Event's name or, with every card, what this phone's player plays or discards."""
        state = self._state
        if isinstance(state.interrupt, OpenEvent) and not state.round:
            return None if state.interrupt.face else self._events(state.interrupt.drawer)
        if not state.knows_hands or state.phase == "cthulhu":
            return None
        owing = state.round.waiting if state.round and state.round.does == "discard" else ()
        owing = (state.active,) if state.phase == "discard" else owing
        in_turn = state.seats_from(state.waiting_on)
        seat = next((seat for seat in in_turn if seat in owing and seat in self._mine), self.seat)
        kind: MoveType = "discard" if seat in owing else "play"
        name = state.name(seat)
        # A defence is played from Cthulhu's own screen. To discard, it comes last, so no card changes places.
        cards = sorted(most_played(self._live), key=lambda card: card.is_defence)
        cards = [card for card in cards if seat in owing or not card.is_defence]
        buttons = [
            card_button(state, card).logging(*with_its_effect(state, Move(kind, seat, card.id), seat))
            for card in cards[:QUICK_CARDS]
        ]
        every = Button(_("All cards"), "pick all", "ellipsis").opening("cards", as_=kind, seat=seat)
        title = _("{name} discarded", name=name) if seat in owing else _("{name} played", name=name)
        return Group("quick", [*buttons, every], title)

    def _events(self, drawer: int) -> Group:
        state = self._state
        buttons = [
            card_button(state, card).logging(*with_its_effect(state, Move("identify", card=card.id), drawer))
            for card in named_events(state)[:QUICK_CARDS]
        ]
        if not buttons:
            return Group("hint", [Button(_("Name the Event (optional)"), icon="plus").opening("name-event")])
        other = Button(_("Other"), "pick all", "ellipsis").opening("name-event")
        return Group("quick", [*buttons, other], _("Which Event? (optional)"))

    @property
    def tools(self) -> Group:
        """The row above the draws: what the latest card or Event calls for, or else the usual buttons."""
        game, state, cause = self._game, self._state, self._cause
        anything = Button(_("A card did…")).opening("effect")
        more = anything._replace(style="more", icon="ellipsis")
        if state.round:
            label = _("The others drew too") if state.round.does == "draw" else _("The others discarded")
            finish = with_its_end(state, Move("finish_round"), is_an_events=True)
            return Group("choices", [Button(label, icon="users").logging(*finish), more])
        if state.phase == "discard" and state.active in self._mine and not cause:
            held = state.hands[state.active]
            label = _("{name} doesn’t have {count}", name=state.name(state.active), count=held)
            denial = Move("discard_unnamed", state.active, count=held - HAND_LIMIT)
            return Group("choices", [Button(label).logging(denial), more])
        is_an_event = state.phase == "event"
        done = [event_is_done()] if is_an_event and self._is_held_up else []
        effect = cause and (cause.effect or ("all_draw" if is_an_event else None))
        if effect == "all_draw" and is_an_event and has_had_its_round(game.head):
            effect = None
        called_for = Group("choices", [])
        if cause and effect and not self._draws_from_the_bottom:
            called_for = follow_ups(game, effect, cause.actor)
        pile = Button(_("Add to the pile")).leading_to("piles.look")
        if is_an_event and not (done or called_for.title):  # It may stay open, so the usual buttons stay too.
            return Group("tools", [*called_for.buttons, pile, anything])
        if done or called_for.buttons:
            done = [each._replace(style="more") for each in done] if len(called_for.buttons) > 1 else done
            return called_for._replace(buttons=[*called_for.buttons, *done, more])
        no_draw = seat_button(state, self._draws_next)._replace(hint=_("No draw"))
        return Group("tools", [pile, anything, *offered(game, no_draw, Move("skip", self._draws_next))])

    @property
    def _is_held_up(self) -> bool:
        """By the open Event. Nobody else need finish it, because the next closing draw does."""
        state = self._state
        return len(state.interrupts) > 1 or bool(state.rounds) or self._draws_next in self._mine

    @property
    def passes(self) -> int | None:
        """How often the Cthulhu that waits for an answer has been passed on. None if there is none."""
        awake = self._state.interrupt
        return len(awake.passed) if isinstance(awake, Awakening) else None

    @property
    def targets(self) -> Group:
        state, seat = self._state, self._state.waiting_on
        title = f"{state.name(seat)}\n{card_name(state.setup.deck.elder_sign)} →"
        if state.is_last_pass:
            last = Button(_("The last one: Cthulhu goes back"), icon="sparkle")
            return Group("targets", offered(self._game, last, Move("pass", seat)), title)
        buttons = [
            button
            for to in state.seats_from(seat)
            for button in offered(self._game, seat_button(state, to), Move("pass", seat, to=to))
        ]
        return Group("targets", buttons, title)

    @property
    def answers(self) -> Group:
        state, seat = self._state, self._state.waiting_on
        lose = Button(_("No defence"), "danger", hint=state.name(seat)).logging(Move("lose", seat))
        spell = Button(card_name(state.setup.deck.counterspell), "primary", "shield", state.name(seat))
        other = Button(_("A card did…"), "more", "ellipsis").opening("effect")
        return Group("answers", [lose, *offered(self._game, spell, Move("counter", seat)), other])
