"""The buttons for what an effect does. The engine says which moves may follow it."""

from collections.abc import Iterator

from companion.engine.cards import Effect
from companion.engine.effects import FOLLOW_UPS, in_one_tap, within_its_round
from companion.engine.game import Step
from companion.engine.moves import Move
from companion.views.buttons import Button, Group, drawn_cards, offered, seat_button
from companion.views.cards import card_icon, effect_icon, effect_name
from companion.views.language import _, card_name


def draw_buttons(head: Step, draw: Move) -> list[Button]:
    choices = drawn_cards(head.state, draw)
    return [b for button, move in choices for b in offered(head.state, button, *within_its_round(head, move))]


def follow_ups(head: Step, effect: Effect, actor: int) -> Group:
    if effect == "peek":
        return Group("row", _top_card_notes(head), _("The top card is"))
    buttons = [b for move in FOLLOW_UPS[effect](head.state, actor) for b in _buttons(head, effect, move)]
    return Group("choices", buttons, _question(effect, head.state.name(actor)))


def _question(effect: Effect, name: str) -> str:
    return {
        "draw": _("Who draws?"),
        "transfer": _("{name} takes a card from", name=name),
        "swap": _("{name} swaps hands with", name=name),
        "reorder": _("How many top cards were reordered?"),
        "bottom_draw": _("{name} drew from the bottom", name=name),
        "take_back": _("{name} takes back", name=name),
        "pass_cards": _("Everyone passes a card"),
        "all_draw": _("Not a safe card? Tap that seat first."),
        "all_discard": _("To name a discard, tap its seat first."),
    }.get(effect, "")


def _buttons(head: Step, effect: Effect, move: Move) -> Iterator[Button]:
    state = head.state
    if move.bottom:
        yield from draw_buttons(head, move)
    elif move.type == "draw" and move.seat is not None:
        yield seat_button(state, move.seat).opening("draw", seat=move.seat)
    else:
        yield from offered(state, _face_of(head, effect, move), *in_one_tap(head, move))


def _face_of(head: Step, effect: Effect, move: Move) -> Button:
    state, picture = head.state, effect_icon(effect)
    if move.card:
        card = state.setup.deck.by_id[move.card]
        return Button(card_name(card), icon=card_icon(card))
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
            return Button(_("Everyone drew safely"), icon=picture)
        case "everyone":
            return Button(_("Everyone discarded"), icon=picture)
        case "next_turn" if effect == "pass_over":
            return Button(_("{name} misses a turn", name=state.name(state.up_next)), icon=picture)
    return Button(effect_name(effect), icon=picture)


def _top_card_notes(head: Step) -> list[Button]:
    choices = drawn_cards(head.state, Move("draw"))
    deck = head.state.setup.deck
    notes = {"zap": "event", "check": "", "skull": f'["{deck.cthulhu.id}"]'}
    return [Button(button.label, icon=button.icon, note=notes[button.icon]) for button, _move in choices]
