"""The log of the running game."""

from collections.abc import Iterator
from itertools import islice

from flask import Blueprint, Response

from companion.engine.game import Step
from companion.views.log import LogLine, log_line
from companion.web.pages import go_to, page
from companion.web.visitor import visit

blueprint = Blueprint("log", __name__)


LOG_LINES = 300


@blueprint.get("/t/<code>/log")
def log(code: str) -> Response:
    here = visit(code)
    if (stored := here.live.current) is None:
        return go_to(here.home)

    def lines(steps: Iterator[Step]) -> list[LogLine]:
        return [log_line(stored, step) for step in islice(steps, LOG_LINES)]

    standing, undone = lines(stored.game.head.back_to_deal()), lines(stored.game.redoable())
    return page(
        "log/log.html",
        here,
        standing=standing,
        undone=undone,
        stamp=stored.stamp,
        number=stored.heading.number,
    )
