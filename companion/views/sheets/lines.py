"""Changing one line of the log."""

from msgspec.structs import replace

from companion.engine import referee
from companion.engine.game import Step
from companion.engine.moves import Move
from companion.engine.recovery import in_place_of, inserted_before
from companion.views.buttons import (
    Button,
    Group,
    card_button,
    drawn_cards,
    offered,
    seat_button,
)
from companion.views.language import _, card_name, ngettext
from companion.views.log import UNLISTED
from companion.views.sentences import told
from companion.views.sheets.question import Asked, Sheet


def line_sheet(asked: Asked) -> Sheet:
    steps = (step for step in asked.head.back_to_deal() if str(step.number) == asked.query.get("line"))
    step = next(steps, None)
    if step is None or step.move is None or step.previous is None or step.move.type in UNLISTED:
        return Sheet(_("That line is no longer in the log."), [])
    if "add" in asked.query:
        return _forgotten_play(asked, step)
    ways = [
        Button(_("Add a play before it")).opening("line", line=step.number, add=1),
        Button(_("Remove it"), "danger").logging(Move("amend", line=step.number, moves=())),
    ]
    groups = [_other_cards(asked, step), _other_seats(asked, step), Group("grid pairs", ways)]
    if later := next((n for n, each in enumerate(asked.game.undoable()) if each is step), 0):
        label = ngettext("Undo the move after it", "Undo the {count} moves after it", later)
        groups.append(Group("row", [Button(label, "link").logging(Move("rewind", count=later))]))
    return Sheet(told(step), groups)


def _changed(asked: Asked, step: Step, button: Button, move: Move) -> list[Button]:
    """The button, if the rules allowed that move at the time."""
    assert step.previous
    then = step.previous.state
    is_newer_card = move.card is not None and move.card not in then.copies
    if move == step.move or not (is_newer_card or offered(then, button, move)):
        return []
    return [button._replace(corner="").logging(in_place_of(asked.game, step, [move]))]


def _other_cards(asked: Asked, step: Step) -> Group:
    assert step.move
    move, state, choices, layout = replace(step.move, label=None), asked.state, [], "cards"
    if move.type in ("end_turn", "draw", "skip"):
        draw = Move("draw" if move.type == "draw" else "end_turn", move.seat, bottom=move.bottom)
        choices, layout = drawn_cards(state, draw), "row"
        if move.type == "end_turn":
            choices.append((Button(_("No draw"), icon="ban"), Move("skip", move.seat)))
    elif move.type == "identify":
        events = (card for card in state.setup.deck.events if not card.catch_all)
        choices = [(card_button(state, card), replace(move, card=card.id)) for card in events]
    elif move.type == "discard_unnamed" and (move.count or 1) == 1:
        choices = [(card_button(state, c), Move("discard", move.seat, c.id)) for c in asked.hand_cards]
    elif move.card and move.type in ("play", "discard", "transfer"):
        choices = [(card_button(state, card), replace(move, card=card.id)) for card in asked.hand_cards]
    buttons = [each for button, other in choices for each in _changed(asked, step, button, other)]
    buttons += _countered_cthulhu(asked, step) if layout == "row" and step is not asked.head else []
    return Group(layout, buttons, _("It really was") if buttons else "")


def _countered_cthulhu(asked: Asked, step: Step) -> list[Button]:
    """The later lines fit only if it was answered, and this is the usual answer."""
    assert step.move and step.previous
    then, deck = step.previous.state, asked.state.setup.deck
    draw = Move("draw" if step.move.type == "draw" else "end_turn", step.move.seat, deck.cthulhu.id)
    if step.move.card == deck.cthulhu.id or not then.cthulhus_in_deck:
        return []
    moves = (draw, Move("counter", referee.apply(then, draw).waiting_on))
    button = Button(card_name(deck.cthulhu), "danger", hint=f"+ {card_name(deck.counterspell)}")
    return (
        [button.logging(Move("amend", line=step.number, moves=moves))]
        if offered(then, button, *moves)
        else []
    )


def _other_seats(asked: Asked, step: Step) -> Group:
    assert step.move
    move, buttons = step.move, []
    for seat in range(len(asked.state.hands)):
        if move.type in ("pass", "swap"):
            other = replace(move, to=seat)
        elif move.type == "transfer":
            other = replace(move, to=seat) if move.source == "discard" else replace(move, source=seat)
        elif move.seat is not None:
            other = replace(move, seat=seat, earlier=move.type == "play" and seat != move.seat)
        else:
            break
        buttons += _changed(asked, step, seat_button(asked.state, seat), other)
    return Group("seats-grid", buttons, _("Another player") if buttons else "")


def _forgotten_play(asked: Asked, step: Step) -> Sheet:
    assert step.previous
    then = step.previous.state
    seat = then.active if asked.named_seat is None else asked.named_seat
    is_on_turn = (then.phase, then.active) == ("turn", seat)
    cards = [
        card_button(asked.state, card)
        ._replace(corner="")
        .logging(inserted_before(step, [Move("play", seat, card.id, earlier=not (is_on_turn or card.star))]))
        for card in asked.hand_cards
    ]
    others = [
        seat_button(then, other).opening("line", line=step.number, add=1, seat=other)
        for other in then.seats_in
        if other != seat
    ]
    groups = [Group("cards", cards), Group("seats-grid", others, _("Another player"))]
    return Sheet(_("What did {name} play before that?", name=then.name(seat)), groups)
