"""The form in which a box is counted in four piles."""

from flask import request

from companion.engine.cards import Deck
from companion.engine.setup import MIN_PLAYERS, Rules, deal
from companion.tables.presets import counted_deck
from companion.views.language import _
from companion.web.pages import typed_number


def typed_box() -> Deck:
    form = request.form
    deck = counted_deck(
        elder_signs=typed_number(form.get("elder_signs"), _("Elder Signs")),
        counterspells=typed_number(form.get("counterspells"), _("Counterspells")),
        events=typed_number(form.get("events"), _("Events")),
        others=typed_number(form.get("others"), _("All other cards")),
        dagons=typed_number(form.get("dagons"), "Dagon", default=0),
        stargates=typed_number(form.get("stargates"), _("Stargate"), default=0),
    )
    deal(deck, Rules(), MIN_PLAYERS)
    return deck
