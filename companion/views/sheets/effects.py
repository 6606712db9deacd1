"""What a card did, and to whom."""

from companion.engine.cards import EFFECTS, Effect
from companion.engine.effects import FOLLOW_UPS, others_drawing
from companion.engine.moves import Move, MoveType
from companion.views.buttons import (
    Button,
    Group,
    card_button,
    offered,
    seat_button,
)
from companion.views.cards import effect_icon, effect_name
from companion.views.follow_ups import draw_buttons, follow_ups
from companion.views.language import _
from companion.views.sheets.question import Asked, Sheet

# The first sheet of effects has those that matter most at that level. "More" has the rest.
_FIRST_EFFECTS: dict[str, tuple[Effect, ...]] = {
    "draws": ("draw", "all_draw", "skip", "shuffle", "reorder", "extra_turn", "pass_over", "reverse"),
    "all": ("draw", "transfer", "swap", "skip", "shuffle", "reorder", "peek", "extra_turn"),
}


def effect_sheet(asked: Asked) -> Sheet:
    actor, first = asked.actor, _FIRST_EFFECTS[asked.state.logging]
    if (effect := asked.query.get("does")) in EFFECTS:
        return follow_up_sheet(asked, effect)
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
    if effect == "all_draw" and (rest := others_drawing(asked.head)):
        return offered(asked.state, tile._replace(label=_("The others drew safely")), *rest)
    if effect in ("all_draw", "all_discard"):  # Every phone then shows the round.
        return offered(asked.state, tile, *moves(asked.state, asked.actor))
    if effect == "peek" and asked.own_seat is None:  # Notes belong to a seat.
        return []
    buttons = follow_ups(asked.head, effect, asked.actor).buttons
    if len(buttons) == 1 and effect not in ("transfer", "swap", "take_back"):
        return [tile.logging(*buttons[0].moves)]
    return [tile.opening("effect", does=effect, seat=asked.actor)] if buttons else []


def follow_up_sheet(asked: Asked, effect: Effect) -> Sheet:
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


def who_sheet(asked: Asked) -> Sheet:
    purpose = asked.query.get("for", "").replace("rearrange", "reorder")
    if purpose == "transfer":
        return Sheet(_("Whose card changes hands?"), [asked.seats_opening("transfer")])
    if purpose in EFFECTS:
        return Sheet(_("Who?"), [asked.seats_opening("effect", does=purpose)])
    return Sheet(_("Who?"), [asked.seats_opening("cards", as_="discard" if purpose == "discard" else "play")])


def draw_sheet(asked: Asked) -> Sheet:
    state = asked.state
    move_type: MoveType = "end_turn" if asked.query.get("as") == "end_turn" else "draw"
    if asked.named_seat is not None or move_type == "end_turn":
        buttons = draw_buttons(asked.head, Move(move_type, asked.seat))
        return Sheet(_("{name} drew", name=asked.name), [Group("draws", buttons)])
    seats = [*state.seats_from(asked.actor)[1:], *state.seats_from(asked.actor)[:1]]
    rows = [Group("draws low", draw_buttons(asked.head, Move("draw", s)), state.name(s)) for s in seats]
    return Sheet(_("Who drew what?"), rows)


def transfer_sheet(asked: Asked) -> Sheet:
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
