"""What the views of one app share."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

from flask import current_app

from companion.tables.service import Tables
from companion.web.limits import CodeGuessing, RateLimit

if TYPE_CHECKING:
    from companion.web.audience import Audiences

NEW_TABLES_AN_HOUR = 2000


@dataclass(frozen=True)
class Hosting:
    host: str = "0.0.0.0"
    port: int = 8000
    public_url: str | None = None


@dataclass
class Shared:
    tables: Tables
    audiences: "Audiences"
    hosting: Hosting
    guessing: CodeGuessing = field(default_factory=CodeGuessing)
    new_tables: RateLimit = field(default_factory=lambda: RateLimit(NEW_TABLES_AN_HOUR, 3600))


def shared() -> Shared:
    return cast(Shared, current_app.extensions["companion"])
