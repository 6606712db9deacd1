"""The game record of docs/record.md: reading it, replaying it and writing it."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from companion.engine.cards import MAX_KINDS, MAX_NAME
from companion.engine.facts import Place
from companion.engine.game import MAX_MOVES, Game, new_game, play
from companion.engine.moves import FIELDS, Move
from companion.engine.refusal import Refusal, malformed
from companion.engine.setup import Rules, Setup
from companion.formats.decks.json_deck import card_from_json, deck_from_json, deck_to_json
from companion.formats.json_text import as_choice, as_flag, as_integer, as_list, as_object, as_text, shown

FORMAT = 1
MAX_PLAYER_NAME = 40
MAX_MOVES_FOR_A_LINE = 10


class Replay(Struct, frozen=True):
    """The valid beginning of a record, and the refusal that stopped it, if any."""

    games: list[Game]
    """The game after the deal, and after each accepted move."""
    moves: list[Move]
    refusal: Refusal | None = None


def replay(record: object) -> Replay:
    """Raises a refusal for an unusable set-up, and returns one for a refused move."""
    fields = as_object(record, "record", ("format", "deck", "rules", "players", "first", "moves"))
    if as_integer(version := fields.get("format", FORMAT), "format") != FORMAT:
        raise malformed("This release reads records of format 1, not {value}.", value=shown(version))
    setup = Setup(
        deck_from_json(fields.get("deck")),
        rules_from_json({} if fields.get("rules") is None else fields["rules"]),
        tuple(
            as_text(name, "players", MAX_PLAYER_NAME)
            for name in as_list(fields.get("players"), "players", 99)
        ),
        as_integer(fields.get("first", 0), "first"),
    )
    games, moves = [new_game(setup)], list[Move]()
    for value in as_list(fields.get("moves", []), "moves", MAX_MOVES):
        try:
            move = move_from_json(value)
            games.append(play(games[-1], move))
        except Refusal as refusal:
            return Replay(games, moves, refusal)
        moves.append(move)
    return Replay(games, moves)


def rules_from_json(value: object) -> Rules:
    fields = {**asdict(Rules()), **as_object(value, "rules", Rules.__struct_fields__)}
    return Rules(
        elder_sign=as_choice(fields["elder_sign"], "elder_sign", ("any", "next")),
        keep_last_card=as_flag(fields["keep_last_card"], "keep_last_card"),
        variant=as_choice(fields["variant"], "variant", ("red", "green")),
        cthulhus=as_integer(fields["cthulhus"], "cthulhus"),
        ending=as_choice(fields["ending"], "ending", ("first_loser", "last_survivor")),
        logging=as_choice(fields["logging"], "logging", ("all", "draws")),
    )


def move_from_json(value: object) -> Move:
    move_type = as_object(value, "move").get("type")
    if not isinstance(move_type, str) or move_type not in FIELDS:
        raise malformed("There is no move of type {value}.", value=shown(move_type))
    needed, optional = FIELDS[move_type]
    given = as_object(value, "move", ("type", *needed, *optional))
    present = [name for name in (*needed, *optional) if given.get(name) is not None]
    if given.get("from") == "discard" or ("label" in present and move_type not in ("resolve", "define")):
        needed = (*needed, "card")
    for name in needed:
        if name not in present:
            raise malformed("This move needs the field “{field}”.", field=name)
    fields = {
        "source" if name == "from" else name: _move_field(move_type, name, given[name]) for name in present
    }
    return Move(move_type, **fields)


def _move_field(move_type: str, name: str, value: object) -> Any:
    match name:
        case "card" | "label":
            return as_text(value, name, MAX_NAME)
        case "from" | "to" if move_type == "transfer":
            pile: Place = "discard" if name == "from" else "deck"
            return pile if value == pile else as_integer(value, name)
        case "hands":
            return tuple(as_integer(cards, name) for cards in as_list(value, name, 99))
        case "discard" | "removed":
            return tuple(as_text(card, name, MAX_NAME) for card in as_list(value, name, MAX_MOVES))
        case "copies":
            entries = as_list(list(as_object(value, name).items()), name, MAX_KINDS)
            return {as_text(card, name, MAX_NAME): as_integer(copies, name) for card, copies in entries}
        case "bottom" | "event" | "earlier":
            return as_flag(value, name)
        case "does":
            return as_choice(value, name, ("draw", "discard"))
        case "entry":
            return card_from_json(value)
        case "moves":
            return tuple(map(move_from_json, as_list(value, name, MAX_MOVES_FOR_A_LINE)))
        case "count" if as_integer(value, name) < 1:
            raise malformed("“count” must be at least 1.")
    return as_integer(value, name)


def record_to_json(setup: Setup, moves: Iterable[Move]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "deck": deck_to_json(setup.deck),
        # Left out while it is the default, so that such a record is written as it always was.
        "rules": {
            name: value for name, value in asdict(setup.rules).items() if (name, value) != ("logging", "all")
        },
        "players": list(setup.players),
        "first": setup.first,
        "moves": [msgspec.to_builtins(move) for move in moves],
    }
