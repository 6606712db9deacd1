"""Draws predicted against observed frequency as SVG."""

SIDE, LEFT, TOP, COLUMN, ROW = 220, 62, 48, 290, 310
BLUE, ORANGE, GREY = "#0b62a4", "#c25100", "#777"
# A bin with fewer cases would show mostly noise.
FEWEST_CASES = 300


def plot(results, held_out):
    panels = [
        _panel(0, 0, "Cthulhu on the next draw", 0.5, [(results.cthulhu, _dot)]),
        _panel(1, 0, "An Event on the next draw", 0.5, [(results.event, _dot)]),
    ]
    for column, style in enumerate(results.plain):
        name = f"{style.replace('_', ' ')}{' (held out)' * (style == held_out)}"
        series = [(results.plain[style], _square), (results.estimate[style], _dot)]
        panels.append(_panel(column, 1, f"Defence: {name}", 1, series))
        panels.append(_panel(column, 2, f"Just draws: {name}", 1, [(results.just_draws[style], _dot)]))
    width, height = len(results.plain) * COLUMN + 20, 3 * ROW + 20
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
            ' font-family="sans-serif" font-size="12" role="img">',
            "<title>Predicted against observed frequency in simulated games</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            *panels,
            _legend(),
            "</svg>\n",
        ]
    )


def _panel(column, row, title, most, series):
    parts = [_text(SIDE / 2, -14, title, more='font-size="14" font-weight="bold"')]
    for step in range(6):
        at, label = SIDE * step / 5, f"{most * step / 5:.0%}"
        parts.append(f'<path d="M{at} 0V{SIDE}M0 {at}H{SIDE}" stroke="#e4e4e4"/>')
        parts += [_text(at, SIDE + 16, label), _text(-6, SIDE - at + 4, label, "end")]
    parts.append(f'<path d="M0 {SIDE}L{SIDE} 0" stroke="{GREY}" stroke-dasharray="4 3"/>')
    parts.append(_text(SIDE / 2, SIDE + 34, "predicted"))
    parts.append(_text(-SIDE / 2, -44, "observed", more='transform="rotate(-90)"'))
    for forecasts, marker in series:
        parts += [
            marker(SIDE * each.predicted / most, SIDE * (1 - each.observed / most), each.can_tell)
            for _, each in sorted(forecasts.bins.items())
            if each.cases >= FEWEST_CASES and max(each.predicted, each.observed) <= most
        ]
    return f'<g transform="translate({LEFT + column * COLUMN} {TOP + row * ROW})">{"".join(parts)}</g>'


def _legend():
    entries = [
        (_dot(0, 0, True), "The odds that phones show"),
        (_square(0, 0, True), "The plain formula, can_defend"),
        (_dot(0, 0, False), "Hollow: too few cases to tell 1 point"),
        (f'<path d="M-7 6L7 -6" stroke="{GREY}" stroke-dasharray="4 3"/>', "Perfect calibration"),
        ("", "All players are simulated."),
    ]
    return "".join(
        f'<g transform="translate({LEFT + 2 * COLUMN - 10} {TOP + 50 + 28 * line})">'
        f"{marker}{_text(14, 4, words, 'start')}</g>"
        for line, (marker, words) in enumerate(entries)
    )


def _dot(x, y, filled):
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" stroke="{BLUE}" fill="{BLUE if filled else "none"}"/>'


def _square(x, y, filled):
    paint = f'stroke="{ORANGE}" fill="{ORANGE if filled else "none"}"'
    return f'<rect x="{x - 3.5:.1f}" y="{y - 3.5:.1f}" width="7" height="7" {paint}/>'


def _text(x, y, words, anchor="middle", more=""):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{words}</text>'
