"""The buttons for what an effect does. The engine says which moves may follow it."""

from companion.engine.cards import Effect
from companion.engine.effects import FOLLOW_UPS, latest_cause, with_its_end, yet_to_draw
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.views.buttons import Button, Group, card_button, draw_buttons, offered, seat_button
from companion.views.cards import effect_icon, effect_name
from companion.views.language import _


def follow_ups(game: Game, effect: Effect, actor: int) -> Group:
    if effect == "peek":  # What was seen is private.
        note = Button(_("Note the top cards"), icon="eye").leading_to("private_sheet.own_notes", ask="look")
        return Group("choices", [note])
    buttons = [b for move in FOLLOW_UPS[effect](game.state, actor) for b in _buttons(game, effect, move)]
    return Group("choices", buttons, _question(effect, game.state.name(actor)))


def event_is_done() -> Button:
    return Button(_("The Event is done"), icon="check").logging(Move("resolve"))


def _question(effect: Effect, name: str) -> str:
    return {
        "draw": _("Who draws?"),
        "transfer": _("{name} takes a card from", name=name),
        "swap": _("{name} swaps hands with", name=name),
        "reorder": _("How many top cards were reordered?"),
        "bottom_draw": _("{name} drew from the bottom", name=name),
        "take_back": _("{name} takes back", name=name),
        "pass_cards": _("Everyone passes a card"),
    }.get(effect, "")


def _buttons(game: Game, effect: Effect, move: Move) -> list[Button]:
    if move.bottom:
        return draw_buttons(game, move)
    if move.type == "draw" and move.seat is not None:
        return [seat_button(game.state, move.seat).opening("draw", seat=move.seat)]
    cause = latest_cause(game.head)
    is_an_events = cause is not None and not (cause.card and cause.card.is_hand_card)
    return offered(game, _face_of(game, effect, move), *with_its_end(game.state, move, is_an_events))


def _face_of(game: Game, effect: Effect, move: Move) -> Button:
    state, picture = game.state, effect_icon(effect)
    if move.card:
        return card_button(state, state.setup.deck.by_id[move.card])._replace(style="pick")
    if isinstance(other := move.to if move.type == "swap" else move.source, int):
        return seat_button(state, other)
    match move.type:
        case "rearrange":
            return Button(str(move.count) if move.count else _("All"))
        case "pass_cards" if move.step == 1:
            return Button(_("To the left"), icon="rotate-cw")
        case "pass_cards":
            return Button(_("To the right"), icon="rotate-ccw")
        case "everyone" if move.does == "draw":
            is_everyone = yet_to_draw(game.head) in (state.seats_in, ())
            return Button(_("Everyone drew") if is_everyone else _("The others drew too"), icon=picture)
        case "next_turn" if effect == "pass_over":
            return Button(_("{name} misses a turn", name=state.name(state.up_next)), icon=picture)
    return Button(effect_name(effect), icon=picture)
