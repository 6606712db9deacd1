"""What a card did, and to whom."""

from companion.engine.cards import EFFECTS, Effect
from companion.engine.catch_up import played_out, seats_before, turn_order
from companion.engine.effects import FOLLOW_UPS, latest_cause, with_its_end, yet_to_draw
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.recovery import is_possible
from companion.tables.card_order import most_played
from companion.tables.reports import others_effect
from companion.views.buttons import Button, Group, card_button, offered, seat_button
from companion.views.cards import effect_icon, effect_name
from companion.views.follow_ups import event_is_done, follow_ups
from companion.views.language import _
from companion.views.sheets.sheet import Asked, Sheet

_FIRST: tuple[Effect, ...] = (
    "draw",
    "all_draw",
    "skip",
    "shuffle",
    "reorder",
    "peek",
    "extra_turn",
    "pass_over",
    "reverse",
)
# Without hands, a look at the pile says all that these would.
_ABOUT_THE_PILE: tuple[Effect, ...] = ("take_back", "all_discard")
_MOST_CARDS_RESIZED = 4


def effect_sheet(asked: Asked) -> Sheet:
    """One grid. If the table is ahead, `turn` says whose turn it is, and each tile catches up first."""
    game, state, turn = asked.game, asked.state, asked.seat_in("turn")
    catch_up = [] if turn is None else [Move("catch_up", turn)]
    if not is_possible(game, catch_up):
        turn, catch_up = None, []
    game = played_out(game, catch_up)[1]
    cause = latest_cause(game.head)
    actor = asked.seat if asked.named_seat is not None else cause.actor if cause else game.state.waiting_on
    if (effect := asked.query.get("does")) in EFFECTS:
        sheet = _follow_up_sheet(game, effect, actor)
    else:
        tiles = _tiles(asked, game, actor, {} if turn is None else {"turn": turn})
        whose = [
            seat_button(state, seat)
            ._replace(style="chosen" * (seat == game.state.active and game.state.phase == "turn"))
            .opening("effect", turn=seat)
            for seat in (state.seats_from(turn_order(state)[0]) if state.phase in ("turn", "event") else ())
        ]
        groups = [Group("choices", whose, _("Whose turn is it?")), Group("effects", tiles)]
        sheet = Sheet(
            _("What did the card do?"),
            groups,
            lead=asked.that_was_it(others_effect(asked.stored, asked.phone)),
        )
    groups = [
        group._replace(buttons=[b.logging(*catch_up, *b.moves) if b.moves else b for b in group.buttons])
        for group in sheet.groups
    ]
    before = [] if turn is None else seats_before(state, turn)
    return sheet._replace(
        groups=groups, turns_of=[seat_button(state, s).opening("seat", seat=s) for s in before]
    )


def _tiles(asked: Asked, game: Game, actor: int, query: dict[str, int]) -> list[Button]:
    state, tiles = game.state, []
    left_out = ["end_turn", *(() if state.knows_hands else _ABOUT_THE_PILE)]
    if asked.live.seat_number(asked.phone) is None:  # Notes belong to a seat.
        left_out.append("peek")
    for effect in dict.fromkeys((*_FIRST, *EFFECTS)):
        tile = Button(effect_name(effect), "tile", effect_icon(effect))
        buttons = [] if effect in left_out else follow_ups(game, effect, actor).buttons
        if effect == "draw":
            tiles.append(tile.opening("draw"))
        elif len(buttons) == 1 and effect not in ("transfer", "swap", "take_back"):
            tiles.append(buttons[0]._replace(style="tile"))
        elif buttons:
            tiles.append(tile.opening("effect", does=effect, seat=actor, **query))
    tiles.append(Button(_("The deck gained or lost cards"), "tile", "layers").opening("resize"))
    if yet_to_draw(game.head) != state.seats_in:
        again = with_its_end(state, Move("everyone", does="draw", seats=state.seats_in), is_an_events=True)
        tiles += offered(game, Button(_("Everyone drew once more"), "tile", "users"), *again)
    return [event_is_done()._replace(style="tile"), *tiles] if state.phase == "event" else tiles


def _follow_up_sheet(game: Game, effect: Effect, actor: int) -> Sheet:
    group = follow_ups(game, effect, actor)
    layout = {"bottom_draw": "draws", "take_back": "cards"}.get(effect, "seats-grid")
    other = Button(_("Someone else…")).opening("who", for_=effect)
    if effect == "take_back":
        other = other.opening("transfer", from_="discard")
    lesser = [] if effect == "pass_cards" else [other]
    return Sheet(group.title or effect_name(effect), [Group(layout, group.buttons), Group("lesser", lesser)])


def resize_sheet(asked: Asked) -> Sheet:
    groups = [
        Group(
            "row",
            [
                b
                for step in steps
                for b in offered(asked.game, Button(f"{step:+}"), Move("resize", step=step))
            ],
        )
        for steps in (range(-1, -_MOST_CARDS_RESIZED - 1, -1), range(1, _MOST_CARDS_RESIZED + 1))
    ]
    return Sheet(
        _("The deck gained or lost cards"),
        [*groups, Group("lesser", [Button(_("Check the table")).opening("check")])],
    )


def who_sheet(asked: Asked) -> Sheet:
    if (purpose := asked.query.get("for", "")) == "transfer":
        return Sheet(_("Whose card changes hands?"), [asked.seats_opening("transfer")])
    return Sheet(_("Who?"), [asked.seats_opening("effect", does=purpose)])


def transfer_sheet(asked: Asked) -> Sheet:
    state, card = asked.state, asked.state.setup.deck.by_id.get(asked.query.get("card", ""))
    from_pile = asked.query.get("from") == "discard"
    if card is None and (from_pile or "seen" in asked.query):
        on_pile = {move.card for move in FOLLOW_UPS["take_back"](state, asked.seat)}
        cards = [each for each in most_played(asked.live) if each.id in on_pile or not from_pile]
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
        return offered(asked.game, button, move)

    targets = [button for seat in state.seats_in for button in going(seat_button(state, seat), seat)]
    groups = [Group("seats-grid", [*targets, *going(Button(_("Deck"), icon="layers"), None)])]
    if card is None:
        seen = Button(_("Everyone saw which card…")).opening("transfer", seat=asked.seat, seen=1)
        groups.append(Group("lesser", [seen]))
    return Sheet(_("Who gets it?") if from_pile else _("Who gets {name}’s card?", name=asked.name), groups)
