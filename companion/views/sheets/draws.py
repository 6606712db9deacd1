"""What a player drew, and on whose turn. The app never guesses that, because the verdict depends on it."""

from collections.abc import Sequence

from companion.engine.catch_up import is_up, seats_before
from companion.engine.moves import Move
from companion.engine.odds.chances import defence_estimates
from companion.engine.state import State
from companion.tables.loggers import logger_of, seats_logged_by
from companion.tables.reports import EarlierReport, earlier_reports, kind_drawn
from companion.views.buttons import Button, Group, draw_buttons, drawn_cards, offered, seat_button
from companion.views.chances import defence_chance
from companion.views.language import _, card_name, ngettext
from companion.views.sheets.sheet import Asked, Sheet
from companion.views.stage import own_seat


def draw_sheet(asked: Asked, seat: int, tapped: Move | None = None, remarks: Sequence[str] = ()) -> Sheet:
    """`tapped` is the draw that could not be logged without asking."""
    game, state, name = asked.game, asked.state, asked.state.name(seat)
    is_you, bottom = seat == own_seat(asked.live, asked.phone), bool(tapped and tapped.bottom)
    catch_up = () if is_up(state, seat) else (Move("catch_up", seat),)
    closing = draw_buttons(game, Move("end_turn", seat, bottom=bottom), *catch_up)
    if seat not in (*seats_logged_by(asked.live, asked.phone), asked.live.seat_number(asked.phone)):
        closing = [_to_log_for(asked, seat) if b.icon == "check" else b for b in closing]
    report, of_the_round = _report_like(asked, seat, tapped), _round_row(asked, seat, tapped)
    if of_the_round or (report and report.moves):
        forced = _("One more draw, because of a card")
    elif seat == state.active and not state.turn_ending:
        forced = _("Because of a card")
    else:
        forced = _("On someone else’s turn")
    draw = Move("draw", seat, bottom=bottom)
    own_turn = _("On my turn") if is_you else _("On {name}’s turn", name=name)
    groups = [
        Group("draws low", _marking(state, closing, tapped), own_turn, "all"),
        Group("draws low forced", _marking(state, draw_buttons(game, draw), tapped), forced, "one"),
    ]
    lesser = offered(game, Button(_("No draw")), *catch_up, Move("skip", seat))
    if before := seats_before(state, seat) if closing else []:
        if not tapped or kind_drawn(state, tapped) == "safe":  # Any other card ends the turn (R8, R10).
            lesser += offered(game, Button(_("Drew, and the turn goes on")), *catch_up, draw)
        lesser += offered(game, Button(_("The turn has just begun")), *catch_up)
    if tapped and tapped.type == "end_turn" and len(before) == len(state.seats_in) - 1:
        lesser += offered(game, Button(_("An extra turn")), Move("repair", active=seat), tapped)
    if state.phase == "cthulhu":
        facing = state.name(state.waiting_on)
        remarks = [*remarks, _("{name} must answer Cthulhu first.", name=facing)]
        spell = Button(card_name(state.setup.deck.counterspell), icon="shield", hint=facing)
        lesser += offered(game, spell, Move("counter", state.waiting_on))
    return Sheet(
        _("You drew") if is_you else _("{name} drew", name=name),
        [*groups, Group("lesser", lesser)],
        remarks,
        asked.that_was_it(report),
        [seat_button(state, other).opening("seat", seat=other) for other in before],
        of_the_round=of_the_round,
    )


def _report_like(asked: Asked, seat: int, tapped: Move | None) -> EarlierReport | None:
    """What the tap may repeat. With none, what everyone saw and another phone logged for this seat."""
    seen = [*(move for _button, move in drawn_cards(asked.state, Move("draw", seat))), Move("skip", seat)]
    reports = (
        report
        for move in ([tapped] if tapped else seen)
        for report in earlier_reports(asked.stored, asked.phone, move)
        if not report.is_a_round and (tapped or (report.step.move and report.step.move.seat == seat))
    )
    return max(reports, key=lambda report: report.step.number, default=None)


def _round_row(asked: Asked, seat: int, tapped: Move | None) -> Group | None:
    """What the seat really drew in a round whose cards were all taken to be safe."""
    state, buttons, kinds = asked.state, [], []
    for button, move in drawn_cards(state, Move("draw", seat)):
        reports = earlier_reports(asked.stored, asked.phone, move)
        if report := next((each for each in reports if each.is_a_round), None):
            buttons.append(button.logging(*report.moves))
            kinds.append(kind_drawn(state, move))
        elif kind_drawn(state, move) == "safe":
            buttons.append(button)
    if not kinds or (tapped and kind_drawn(state, tapped) not in kinds):
        return None
    return Group("draws low forced", _marking(state, buttons, tapped), _("When everyone had to draw"))


def _marking(state: State, buttons: list[Button], tapped: Move | None) -> list[Button]:
    """After a tap on Event or Cthulhu, the safe card must not be the brightest button."""
    kind = kind_drawn(state, tapped) if tapped else "safe"
    return [
        each._replace(style=f"{each.style} tapped")
        if each.moves and kind_drawn(state, each.moves[-1]) == kind != "safe"
        else each
        for each in buttons
    ]


def _to_log_for(asked: Asked, seat: int) -> Button:
    label = _("I log for {name}", name=asked.state.name(seat))
    seat_id = asked.stored.heading.seats[seat].id
    return Button(label, "other").leading_to("play.set_logger")._replace(field=("seat", seat_id))


def seat_sheet(asked: Asked) -> Sheet:
    state, seat, table = asked.state, asked.seat, asked.live.table
    if state.outcome or seat in state.out:
        return Sheet(
            asked.name, remarks=[_("{name} is out of the game.", name=asked.name)] * (seat in state.out)
        )
    facts = [ngettext("{count} card", "{count} cards", state.hands[seat])] if state.knows_hands else []
    if not table.counts_only:
        facts.append(defence_chance(defence_estimates(state, asked.game.head.belief)[seat]))
    if asked.phone not in table.members:
        return Sheet(asked.name, remarks=facts)
    sheet, rare = draw_sheet(asked, seat), []
    if state.knows_hands:
        played = Button(_("Played a card"), icon="layers").opening("cards", seat=seat)
        discarded = Button(_("Discarded")).opening("cards", seat=seat, as_="discard")
        sheet = sheet._replace(groups=[*sheet.groups, Group("lesser", [played, discarded])])
    mine = seats_logged_by(asked.live, asked.phone)
    place = next((each for each in table.seats if each.id == asked.stored.heading.seats[seat].id), None)
    if place and logger_of(table, place) == asked.phone != place.phone:
        stop = _to_log_for(asked, seat)._replace(label=_("Stop logging for {name}", name=asked.name))
        rare.append(stop.leading_to("play.set_logger", logs="no"))
    if len(mine) < len(state.hands):
        rare.append(_to_log_for(asked, seat)._replace(label=_("I log for everyone"), field=("seat", "all")))
    rare.append(Button(_("Leaves the game"), "danger").logging(Move("leave", seat)))
    return sheet._replace(rare=rare, remarks=[*sheet.remarks, *([" · ".join(facts)] if facts else [])])


def forced_draw_sheet(asked: Asked) -> Sheet:
    game, state = asked.game, asked.state
    if asked.named_seat is not None:
        buttons = draw_buttons(game, Move("draw", asked.seat))
        return Sheet(_("{name} drew", name=asked.name), [Group("draws", buttons)])
    first, *others = state.seats_from(state.waiting_on)
    rows = [Group("draws low", draw_buttons(game, Move("draw", s)), state.name(s)) for s in (*others, first)]
    return Sheet(_("Who drew what?"), rows)
