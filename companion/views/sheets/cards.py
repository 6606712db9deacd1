"""Which card was played or discarded, and which Event was drawn."""

from companion.engine.cards import Card, catch_all_among
from companion.engine.effects import within_its_round
from companion.engine.moves import Move, MoveType
from companion.engine.setup import HAND_LIMIT
from companion.views.buttons import (
    Button,
    Group,
    card_button,
    in_the_game,
    offered,
)
from companion.views.language import _
from companion.views.sheets.question import Asked, Naming, Sheet


def card_buttons(asked: Asked, move_type: MoveType, cards: list[Card]) -> list[Button]:
    moves = ((card, Move(move_type, asked.seat, card.id)) for card in cards)
    return [
        button
        for card, move in moves
        for button in offered(
            asked.state, card_button(asked.state, card), *within_its_round(asked.head, move)
        )
    ]


def cards_sheet(asked: Asked) -> Sheet:
    state, seat = asked.state, asked.seat
    move_type: MoveType = "discard" if asked.query.get("as") == "discard" else "play"
    buttons = card_buttons(asked, move_type, asked.hand_cards)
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


def event_sheet(asked: Asked) -> Sheet:
    state, events = asked.state, asked.state.setup.deck.events
    named = [card for card in in_the_game(state, events) if not card.catch_all]
    buttons = [b for c in named for b in offered(state, card_button(state, c), Move("identify", card=c.id))]
    unnamed = catch_all_among(events)
    naming = Naming({"type": "identify", "card": unnamed.id, "label": ""}) if unnamed else None
    return Sheet(_("Which Event is it?"), [Group("cards", buttons)], naming=naming)
