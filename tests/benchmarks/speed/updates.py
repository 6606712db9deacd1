"""The size of live updates, over whole games in the language with the longest words."""

from tests.benchmarks.speed.games import whole_game
from tests.benchmarks.speed.ours import Ours
from tests.simulated_table import EVERY_RULE_OPTION

LONG_NAMES = (
    "Anna-Katharina Müller-Lüdenscheidt",
    "Jean-Baptiste d’Estournelles de Constant",
    "Maximilian Freiherr von Württemberg",
    "Éléonore Joséphine de La Rochefoucauld",
    "Konstantinos Papadimitriou-Großmann",
    "Małgorzata Wiśniewska-Brzęczyszczykowa",
)


async def update_sizes(port, games, languages=("de",)):
    """Bytes on the wire for every move, and for taking it back and putting it back, at both levels."""
    sizes = []
    for seed in range(games):
        rules = EVERY_RULE_OPTION[seed * 7 % len(EVERY_RULE_OPTION)]
        record, moves = whole_game(seed, players=LONG_NAMES, rules=rules, level=("all", "draws")[seed % 2])
        table = await Ours().open_table(port, record, languages)
        try:
            for move in moves:
                for step in (move, {"type": "undo"}, {"type": "redo"}):
                    await table.timed(step)
        finally:
            table.close()
        sizes += table.update_sizes
    return sizes
