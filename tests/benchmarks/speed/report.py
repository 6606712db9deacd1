"""Figures as lines of a Markdown table: the median of the rounds, with the lowest and highest."""

import statistics
from typing import NamedTuple

HEADING = "| Measure | Ours | Against | Ratio | Target | |\n|---|---|---|---|---|---|"


def p95(values):
    return sorted(values)[int(0.95 * len(values))]


def spread(values, unit):
    middle = statistics.median(values)
    digits = 0 if middle >= 50 else 1 if middle >= 10 else 2
    low, middle, high = (f"{value:.{digits}f}" for value in (min(values), middle, max(values)))
    return f"{middle} {unit}" + (f" ({low}–{high})" if low != high else "")


class Line(NamedTuple):
    measure: str
    ours: str
    against: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self):
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {' | '.join([*self[:-1], verdict])} |"


def compared(measure, unit, ours, others, most=None):
    ratio = statistics.median(ours) / statistics.median(others)
    line = Line(measure, spread(ours, unit), spread(others, unit), f"{ratio:.2f}")
    return line._replace(target=f"≤ {most}", met=ratio <= most) if most else line


def limited(measure, unit, ours, most, others=None):
    against = spread(others, unit) if others else ""
    return Line(measure, spread(ours, unit), against, "", f"≤ {most} {unit}", max(ours) <= most)
