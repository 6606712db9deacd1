"""A table's results, as a list of games and as a spreadsheet."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from companion.formats.decks.csv_cells import written_cell
from companion.store.model import GameHeading, Table
from companion.tables import standings
from companion.tables.standings import Player
from companion.views.language import _, csv_separator


class GameLine(NamedTuple):
    number: int
    day: date
    words: str
    decided: bool
    counts: bool


def _ending(heading: GameHeading, players: dict[str, Player]) -> str:
    if (outcome := heading.outcome) is None:
        return _("Still running")
    if outcome.loser is not None:
        return _("{name} loses", name=players[heading.seats[outcome.loser].id].name)
    if outcome.winner is not None:
        return _("{name} wins", name=players[heading.seats[outcome.winner].id].name)
    return _("Game abandoned")


def history_values(table: Table, headings: Sequence[GameHeading], season: int | None) -> dict[str, Any]:
    """That season, or else the current one."""
    every, players = standings.seasons(table, headings), standings.players_by_seat(table, headings)
    shown = next((each for each in every if each.number == season), every[-1])
    lines = [
        GameLine(
            game.number,
            date.fromtimestamp(game.started),
            _ending(game, players),
            standings.is_decided(game),
            standings.counts(table, game),
        )
        for game in reversed(shown.games)
    ]
    return {"seasons": every, "season": shown, "games": lines}


def results_csv(table: Table, headings: Sequence[GameHeading]) -> bytes:
    """A row for each player of each game. The byte order mark tells spreadsheets that it is UTF-8."""
    players = standings.players_by_seat(table, headings)
    results = {
        "won": _("Won the game"),
        "lost": _("Lost the game"),
        "survived": _("Did not lose"),
        "left": _("Left the game"),
        "abandoned": _("Game abandoned"),
        "unfinished": _("Still running"),
    }
    rows = [[_("Season"), _("Game"), _("Date"), _("Player"), _("Result"), _("In the standings")]]
    rows += (
        [
            str(standings.season_of(table, game.number)),
            str(game.number),
            date.fromtimestamp(game.started).isoformat(),
            written_cell(players[seat.id].name),
            results[standings.result_of(game, place)],
            str(int(standings.counts(table, game))),
        ]
        for game in headings
        for place, seat in enumerate(game.seats)
    )
    return "".join(csv_separator().join(row) + "\r\n" for row in rows).encode("utf-8-sig")
