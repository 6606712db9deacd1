"""Refusals that say where in a file the fault is."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.engine.refusal import Refusal, malformed


def at_line(line: int, cause: Refusal) -> Refusal:
    return malformed("Line {line}: {cause}", line=line, cause=cause)


@contextmanager
def on_line(line: int) -> Iterator[None]:
    try:
        yield
    except Refusal as cause:
        raise at_line(line, cause) from None
