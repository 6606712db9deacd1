"""The sheets that slide over the table for the rarer moves. Each asks one question."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from companion.engine.cards import EFFECTS, Card, Effect, catch_all_among
from companion.engine.effects import FOLLOW_UPS, latest_cause, within_its_round
from companion.engine.moves import Move, MoveType
from companion.engine.odds.chances import defence_estimates
from companion.engine.recovery import forgotten_draws
from companion.engine.setup import HAND_LIMIT
from companion.tables.learning import taught
from companion.tables.service import LiveTable
from companion.views.buttons import Button, Group, card_button, in_the_game, most_played, offered, seat_button
from companion.views.cards import effect_icon, effect_name
from companion.views.chances import defence_chance
from companion.views.follow_ups import draw_buttons, follow_ups
from companion.views.language import _, ngettext

# The first sheet of effects has those that matter most at that level. "More" has the rest.
_FIRST_EFFECTS: dict[str, tuple[Effect, ...]] = {
    "draws": ("draw", "all_draw", "skip", "shuffle", "reorder", "extra_turn", "pass_over", "reverse"),
    "all": ("draw", "transfer", "swap", "skip", "shuffle", "reorder", "peek", "extra_turn"),
}
_CARDS_ON_A_SEAT = 4


class Naming(NamedTuple):
    """A field for the name of a card that is not listed."""

    move: dict[str, object]
    needs_a_star: bool = False


class Sheet(NamedTuple):
    title: str
    groups: list[Group]
    remark: str = ""
    naming: Naming | None = None
    stand_in_for: str = ""


class Asked:
    """A game, and what the sheet's address says."""

    def __init__(self, live: LiveTable, query: Mapping[str, str], own_seat: int | None) -> None:
        self.table, self.game, self.query, self.own_seat = live.table, taught(live), query, own_seat
        self.head, self.state = self.game.head, self.game.state
        self.cause = latest_cause(self.head)
        seats = {str(seat): seat for seat in range(len(self.state.hands))} | {"me": own_seat}
        self.named_seat = seats.get(query.get("seat", ""))
        self.seat = self.state.waiting_on if self.named_seat is None else self.named_seat
        self.name = self.state.name(self.seat)

    @property
    def actor(self) -> int:
        """An effect knows who played the card."""
        return self.cause.actor if self.cause and self.named_seat is None else self.seat

    @property
    def hand_cards(self) -> list[Card]:
        deck = self.state.setup.deck
        actions = most_played(self.state, self.game.opening.deck, self.table.card_plays)
        return [*actions, deck.elder_sign, deck.counterspell]

    def seats_opening(self, sheet: str, **query: str) -> Group:
        seats = self.state.seats_in
        return Group(
            "seats-grid", [seat_button(self.state, s).opening(sheet, seat=s, **query) for s in seats]
        )


def _effects(asked: Asked) -> Sheet:
    actor, first = asked.actor, _FIRST_EFFECTS[asked.state.logging]
    if (effect := asked.query.get("does")) in EFFECTS:
        return _follow_up(asked, effect)
    is_more = "more" in asked.query
    shown = [each for each in EFFECTS if each not in (*first, "end_turn")] if is_more else first
    tiles = [tile for each in shown for tile in _effect_tile(asked, each)]
    if is_more:
        tiles += [
            Button(_("Someone played a card"), "tile", "layers").opening("who"),
            Button(_("Someone discarded"), "tile", "arrow-down-to-line").opening("who", for_="discard"),
        ]
    else:
        tiles.append(Button(_("More"), "tile plain", "ellipsis").opening("effect", more=1, seat=actor))
    return Sheet(_("What did the card do?"), [Group("grid", tiles)])


def _effect_tile(asked: Asked, effect: Effect) -> list[Button]:
    tile, moves = Button(effect_name(effect), "tile", effect_icon(effect)), FOLLOW_UPS[effect]
    if effect == "draw":
        return [tile.opening("draw")]
    if effect in ("all_draw", "all_discard"):  # Every phone then shows the round.
        return offered(asked.state, tile, *moves(asked.state, asked.actor))
    if effect == "peek" and asked.own_seat is None:  # Notes belong to a seat.
        return []
    buttons = follow_ups(asked.head, effect, asked.actor).buttons
    if len(buttons) == 1 and effect not in ("transfer", "swap", "take_back"):
        return [tile.logging(*buttons[0].moves)]
    return [tile.opening("effect", does=effect, seat=asked.actor)] if buttons else []


def _follow_up(asked: Asked, effect: Effect) -> Sheet:
    group = follow_ups(asked.head, effect, asked.actor)
    layout = "draws" if effect in ("peek", "bottom_draw") else "seats-grid"
    groups = [Group(layout, group.buttons)]
    if effect == "transfer":
        groups.append(Group("row", [Button(_("Another way round…"), "link").opening("who", for_="transfer")]))
    elif effect == "take_back":
        other = Button(_("Someone else takes it…"), "link").opening("transfer", from_="discard")
        groups.append(Group("row", [other]))
    elif effect in ("swap", "reorder", "bottom_draw"):
        groups.append(Group("row", [Button(_("Someone else…"), "link").opening("who", for_=effect)]))
    return Sheet(group.title or effect_name(effect), groups)


def _who(asked: Asked) -> Sheet:
    purpose = asked.query.get("for", "").replace("rearrange", "reorder")
    if purpose == "transfer":
        return Sheet(_("Whose card changes hands?"), [asked.seats_opening("transfer")])
    if purpose in EFFECTS:
        return Sheet(_("Who?"), [asked.seats_opening("effect", does=purpose)])
    return Sheet(_("Who?"), [asked.seats_opening("cards", as_="discard" if purpose == "discard" else "play")])


def _draw(asked: Asked) -> Sheet:
    state, move_type = asked.state, "end_turn" if asked.query.get("as") == "end_turn" else "draw"
    if asked.named_seat is not None or move_type == "end_turn":
        buttons = draw_buttons(
            asked.head, Move("end_turn" if move_type == "end_turn" else "draw", asked.seat)
        )
        return Sheet(_("{name} drew", name=asked.name), [Group("draws", buttons)])
    seats = [*state.seats_from(asked.actor)[1:], *state.seats_from(asked.actor)[:1]]
    rows = [Group("draws low", draw_buttons(asked.head, Move("draw", s)), state.name(s)) for s in seats]
    return Sheet(_("Who drew what?"), rows)


def _card_buttons(asked: Asked, move_type: MoveType, cards: list[Card]) -> list[Button]:
    moves = ((card, Move(move_type, asked.seat, card.id)) for card in cards)
    return [
        button
        for card, move in moves
        for button in offered(
            asked.state, card_button(asked.state, card), *within_its_round(asked.head, move)
        )
    ]


def _cards(asked: Asked) -> Sheet:
    state, seat = asked.state, asked.seat
    move_type: MoveType = "discard" if asked.query.get("as") == "discard" else "play"
    buttons = _card_buttons(asked, move_type, asked.hand_cards)
    allowed = {button.moves[-1].card for button in buttons}
    # Tapping one of the others explains the rule, and offers a way on.
    buttons += [
        card_button(state, card).logging(Move(move_type, seat, card.id)).doubtful()
        for card in asked.hand_cards
        if card.id not in allowed
    ]
    groups, naming = [Group("cards", buttons)], None
    if move_type == "discard" and state.knows_hands and (surplus := state.hands[seat] - HAND_LIMIT) > 0:
        label = _("{name} doesn’t have {count}", name=asked.name, count=state.hands[seat])
        groups.append(Group("row", [Button(label).logging(Move("discard_unnamed", seat, count=surplus))]))
    if unnamed := catch_all_among(state.setup.deck.hand_cards):
        out_of_turn = move_type == "play" and (state.phase, state.active) != ("turn", seat)
        naming = Naming({"type": move_type, "seat": seat, "card": unnamed.id, "label": ""}, out_of_turn)
    played = (
        _("{name} discarded", name=asked.name)
        if move_type == "discard"
        else _("{name} played", name=asked.name)
    )
    return Sheet(played, groups, naming=naming)


def _name_event(asked: Asked) -> Sheet:
    state, events = asked.state, asked.state.setup.deck.events
    named = [card for card in in_the_game(state, events) if not card.catch_all]
    buttons = [b for c in named for b in offered(state, card_button(state, c), Move("identify", card=c.id))]
    unnamed = catch_all_among(events)
    naming = Naming({"type": "identify", "card": unnamed.id, "label": ""}) if unnamed else None
    return Sheet(_("Which Event is it?"), [Group("cards", buttons)], naming=naming)


def _transfer(asked: Asked) -> Sheet:
    state, card = asked.state, asked.state.setup.deck.by_id.get(asked.query.get("card", ""))
    from_pile = asked.query.get("from") == "discard"
    if card is None and (from_pile or "seen" in asked.query):
        on_pile = {move.card for move in FOLLOW_UPS["take_back"](state, asked.seat)}
        cards = [each for each in asked.hand_cards if each.id in on_pile or not from_pile]
        place = "discard" if from_pile else ""
        buttons = [
            card_button(state, c).opening("transfer", seat=asked.seat, from_=place, card=c.id) for c in cards
        ]
        return Sheet(_("Which card?"), [Group("cards", buttons)])

    def going(button: Button, to: int | None) -> list[Button]:
        move = Move(
            "transfer",
            card=card.id if card else None,
            source="discard" if from_pile else asked.seat,
            to="deck" if to is None else to,
        )
        return offered(state, button, move)

    targets = [button for seat in state.seats_in for button in going(seat_button(state, seat), seat)]
    groups = [Group("seats-grid", [*targets, *going(Button(_("Deck"), icon="layers"), None)])]
    if card is None:
        seen = Button(_("Everyone saw which card…"), "link").opening("transfer", seat=asked.seat, seen=1)
        groups.append(Group("row", [seen]))
    return Sheet(_("Who gets it?") if from_pile else _("Who gets {name}’s card?", name=asked.name), groups)


def _seat(asked: Asked) -> Sheet:
    """Also the one way in for a phone that is waiting."""
    state, seat, is_mine = asked.state, asked.seat, asked.query.get("seat") == "me"
    if state.outcome or seat in state.out:
        return Sheet(asked.name, [])
    groups = []
    if [move.type for move in within_its_round(asked.head, Move("discard"))] != ["discard"] or (
        state.round and state.round.does == "discard"
    ):
        every = Button(_("All cards"), "card plain all", "ellipsis").opening(
            "cards", as_="discard", seat=seat
        )
        groups.append(
            Group("quick", [*_card_buttons(asked, "discard", asked.hand_cards[:9]), every], _("Discarded"))
        )
    elif state.knows_hands:
        every = Button(_("All cards"), "card plain all", "ellipsis").opening("cards", seat=seat)
        cards = _card_buttons(
            asked, "play", [card for card in asked.hand_cards if card.star and not card.is_defence]
        )
        groups.append(Group("quick", [*cards[:9], every], _("Played a star card")))
    groups.append(Group("draws low", draw_buttons(asked.head, Move("draw", seat)), _("Had to draw")))
    ways = [
        Button(_("A card did something")).opening("effect", seat=seat),
        *_its_their_turn(asked, is_mine),
    ]
    groups.append(Group("grid pairs", ways))
    if is_mine:
        waiting = state.name(state.waiting_on) if seat != state.waiting_on else ""
        return Sheet(_("What happened?"), groups, stand_in_for=waiting)
    groups.append(Group("row", [Button(_("Leaves the game"), "link").logging(Move("leave", seat))]))
    facts = [ngettext("{count} card", "{count} cards", state.hands[seat])] if state.knows_hands else []
    if not asked.table.counts_only:
        facts.append(defence_chance(defence_estimates(state, asked.head.belief)[seat]))
    return Sheet(asked.name, groups, " · ".join(facts))


def _its_their_turn(asked: Asked, is_mine: bool) -> list[Button]:
    state, seat = asked.state, asked.seat
    if seat == state.active:
        return []
    label = _("It’s my turn") if is_mine else _("It’s their turn")
    # One forgotten tap is by far the commonest slip, so it needs no further question.
    if seat == state.up_next and (
        direct := offered(state, Button(label, hint=_draws_added(asked)), Move("catch_up", seat))
    ):
        return direct
    return [Button(label).opening("turn", seat=seat)]


def _draws_added(asked: Asked) -> str:
    return draws_added(forgotten_draws(asked.state, asked.seat))


def draws_added(count: int) -> str:
    return (
        ngettext("adds {count} safe draw", "adds {count} safe draws", count) if count else _("adds no draw")
    )


def _turn(asked: Asked) -> Sheet:
    state, seat = asked.state, asked.seat
    title = _("Why is it {name}’s turn?", name=asked.name)
    if seat in state.out or state.outcome:
        return Sheet(title, [])
    if state.interrupts or state.rounds:
        hint = _("Cthulhu goes back into the deck, an open Event is removed, and that turn begins.")
        buttons = offered(
            state, Button(_("All that is settled"), "big", hint=hint), Move("repair", active=seat)
        )
        return Sheet(title, [Group("stack", buttons)])
    forgotten = Button(_("Turns were not logged"), "big", hint=_draws_added(asked))
    if seat == state.active:
        extra = offered(
            state,
            Button(_("An extra turn follows this one"), "big", hint=draws_added(0)),
            Move("next_turn", seat),
        )
    else:
        label = _("An extra turn, or a missed one")
        extra = offered(state, Button(label, "big", hint=draws_added(0)), Move("correct", active=seat))
    return Sheet(title, [Group("stack", [*extra, *offered(state, forgotten, Move("catch_up", seat))])])


def _fix(asked: Asked) -> Sheet:
    ways = [Button(_("Fix a count…"), icon="list-checks").opening("counts")]
    if asked.state.knows_hands:
        ways += offered(asked.state, Button(_("Log just draws"), icon="check"), Move("draws_only"))
    ways += offered(asked.state, Button(_("Abandon the game"), "danger"), Move("abandon"))
    whose = asked.seats_opening("turn")._replace(title=_("Whose turn is it really?"))
    return Sheet(_("Out of step with the table?"), [whose, Group("stack", ways)])


SHEETS: dict[str, Callable[[Asked], Sheet]] = {
    "effect": _effects,
    "swap": lambda asked: _follow_up(asked, "swap"),
    "rearrange": lambda asked: _follow_up(asked, "reorder"),
    "who": _who,
    "draw": _draw,
    "cards": _cards,
    "name-event": _name_event,
    "transfer": _transfer,
    "seat": _seat,
    "turn": _turn,
    "fix": _fix,
}
