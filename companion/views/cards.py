"""How cards and their effects are called and pictured."""

from companion.engine.cards import Card, Effect
from companion.views.language import _

_KIND_ICONS = {"cthulhu": "skull", "counterspell": "shield", "elder_sign": "sparkle", "event": "zap"}
_EFFECT_ICONS: dict[Effect, str] = {
    "draw": "waves",
    "transfer": "hand",
    "swap": "arrow-left-right",
    "peek": "eye",
    "shuffle": "shuffle",
    "reverse": "refresh-ccw",
    "skip": "ban",
    "end_turn": "hourglass",
    "reorder": "arrow-up-down",
    "extra_turn": "repeat",
    "pass_over": "skip-forward",
    "bottom_draw": "arrow-up-from-line",
    "take_back": "recycle",
    "pass_cards": "rotate-cw",
    "all_draw": "users",
    "all_discard": "flame",
}
ICON_CHOICES = (
    "moon",
    "ghost",
    "bug",
    "fish",
    "key",
    "book-open",
    "crown",
    "anchor",
    *_EFFECT_ICONS.values(),
)


def effect_icon(effect: Effect) -> str:
    return _EFFECT_ICONS[effect]


def card_icon(card: Card) -> str:
    """The owner's choice, else its effect's, else its kind's."""
    if card.icon in ICON_CHOICES:
        return card.icon
    return effect_icon(card.effect) if card.effect else _KIND_ICONS.get(card.kind, "moon")


def effect_name(effect: Effect) -> str:
    return {
        "draw": _("Someone draws"),
        "transfer": _("A card changes hands"),
        "swap": _("Hands swap"),
        "peek": _("Look at the top cards"),
        "shuffle": _("Shuffle the deck"),
        "reverse": _("Reverse the turn order"),
        "skip": _("Skip the draw"),
        "end_turn": _("End the turn"),
        "reorder": _("Reorder the top cards"),
        "extra_turn": _("An extra turn"),
        "pass_over": _("The next player misses a turn"),
        "bottom_draw": _("Draw from the bottom"),
        "take_back": _("A card back from the pile"),
        "pass_cards": _("Everyone passes a card"),
        "all_draw": _("Everyone draws"),
        "all_discard": _("Everyone discards"),
    }[effect]
