"""Counts the taps of simulated games in Chromium: python -m tests.benchmarks.taps"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser.phones import PHONE, Phone, chromium
from tests.browser.players import Score, at_a_learnt_table, at_a_new_table, four_player_table, learnt_game
from tests.serving import Server


def at_one_table(phones, logging, seeds):
    players = at_a_new_table(phones, logging)
    for seed in seeds:
        score = players.play(table := four_player_table(seed))
        if score.typed:
            score.taps["copies"] = players.give_copies(table)
        yield score
        players.rematch()


def at_learnt_tables(phones, logging, seeds, server):
    for seed in seeds:
        players = at_a_learnt_table(phones, logging, server.table(learnt_game(logging)))
        yield players.play(four_player_table(seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logging", choices=["draws", "all"], default="draws")
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--phones", type=int, choices=[1, 4], default=1)
    parser.add_argument("--height", type=int, default=PHONE["height"], help="of the screen, in pixels")
    parser.add_argument(
        "--learnt", action="store_true", help="each game at a new table that knows every card"
    )
    asked = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder) / "games.sqlite3") as server,
        chromium() as browser,
    ):
        screen, total = PHONE | {"height": asked.height}, Score()
        phones = [Phone(browser, server.port, viewport=screen) for _ in range(asked.phones)]
        games = (phones, asked.logging, range(1, asked.games + 1))
        scores = at_learnt_tables(*games, server) if asked.learnt else at_one_table(*games)
        for number, score in enumerate(scores, 1):
            print(f"Game {number}: {score}", flush=True)
            total += score
        print(f"All games: {total}")


if __name__ == "__main__":
    main()
