"""What one player did, and whose turn it really is."""

from companion.engine.effects import round_asked_for
from companion.engine.moves import Move
from companion.engine.odds.chances import defence_estimates
from companion.engine.recovery import forgotten_draws
from companion.views.buttons import (
    QUICK_CARDS,
    Button,
    Group,
    offered,
)
from companion.views.chances import defence_chance
from companion.views.follow_ups import draw_buttons
from companion.views.language import _, ngettext
from companion.views.sentences import draws_added
from companion.views.sheets.cards import card_buttons
from companion.views.sheets.question import Asked, Sheet


def seat_sheet(asked: Asked) -> Sheet:
    """Also the one way in for a phone that is waiting."""
    state, seat, is_mine = asked.state, asked.seat, asked.query.get("seat") == "me"
    if state.outcome or seat in state.out:
        return Sheet(asked.name, [])
    groups = _cards_of(asked)
    if round_asked_for(asked.head) is None and (closing := draw_buttons(asked.head, Move("end_turn", seat))):
        groups.append(Group("draws low", closing, _("Ended the turn, and drew")))
    groups.append(
        Group(
            "draws low",
            draw_buttons(asked.head, Move("draw", seat)),
            _("A card made them draw") if not is_mine else _("A card made me draw"),
        )
    )
    ways = [
        Button(_("A card did something")).opening("effect", seat=seat),
        *_its_their_turn(asked, is_mine),
    ]
    groups.append(Group("grid pairs", ways))
    if is_mine:
        waiting = state.name(state.waiting_on) if seat != state.waiting_on else ""
        return Sheet(_("What happened?"), groups, stand_in_for=waiting)
    rare = [Button(_("Fix a count…"), "link").opening("counts")] if state.knows_hands else []
    groups.append(Group("row", [*rare, Button(_("Leaves the game"), "link").logging(Move("leave", seat))]))
    facts = [ngettext("{count} card", "{count} cards", state.hands[seat])] if state.knows_hands else []
    if not asked.table.counts_only:
        facts.append(defence_chance(defence_estimates(state, asked.head.belief)[seat]))
    return Sheet(asked.name, groups, " · ".join(facts), seat_id=asked.seat_id)


def _cards_of(asked: Asked) -> list[Group]:
    every = Button(_("All cards"), "card plain all", "ellipsis").opening("cards", seat=asked.seat)
    if round_asked_for(asked.head) == "discard":
        cards = card_buttons(asked, "discard", asked.hand_cards[:QUICK_CARDS])
        every = every.opening("cards", as_="discard", seat=asked.seat)
        return [Group("quick", [*cards, every], _("What was discarded?"))]
    if not asked.state.knows_hands:
        return []
    stars = [card for card in asked.hand_cards if card.star and not card.is_defence][:QUICK_CARDS]
    return [Group("quick", [*card_buttons(asked, "play", stars), every], _("Played a star card"))]


def _its_their_turn(asked: Asked, is_mine: bool) -> list[Button]:
    state, seat = asked.state, asked.seat
    if seat == state.active:
        return []
    label = _("It’s my turn") if is_mine else _("It’s their turn")
    # One forgotten tap is by far the commonest slip, so it needs no further question.
    direct = offered(state, Button(label, hint=_draws_added(asked)), Move("catch_up", seat))
    if direct and seat == state.up_next:
        return direct
    return [Button(label).opening("turn", seat=seat)]


def _draws_added(asked: Asked) -> str:
    return draws_added(forgotten_draws(asked.state, asked.seat))


def turn_sheet(asked: Asked) -> Sheet:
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


def fix_sheet(asked: Asked) -> Sheet:
    ways = [Button(_("Fix a count…"), icon="list-checks").opening("counts")]
    if asked.state.knows_hands:
        ways += offered(asked.state, Button(_("Log just draws"), icon="check"), Move("draws_only"))
    ways += offered(asked.state, Button(_("Abandon the game"), "danger"), Move("abandon"))
    whose = asked.seats_opening("turn")._replace(title=_("Whose turn is it really?"))
    return Sheet(_("Out of step with the table?"), [whose, Group("stack", ways)])
