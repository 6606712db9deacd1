"""JSON as people's editors save it, and checks on single values.

msgspec could check the types, but its errors are in English only and do not quote the value.
"""

import difflib
import json
import unicodedata
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Any, NoReturn, TypeVar

from companion.engine.refusal import Refusal, malformed
from companion.formats.encodings import decoded

MAX_DEPTH = 20
MAX_NUMBER = 10**9

Choice = TypeVar("Choice", bound=str)

# Programs that are older than these fields may have their own that look like them, such as "count".
_ADDED_FIELDS = ("counted", "icon", "logging", "bottom", "event", "earlier")
# They reverse the text that follows them, and so could garble someone else's words.
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def parse_json(data: bytes | str) -> Any:
    try:
        value = json.loads(decoded(data), parse_constant=_refuse_constant, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise malformed(
            "This is not valid JSON: see line {line}, column {column}.", line=error.lineno, column=error.colno
        ) from None
    except ValueError:
        raise malformed("The JSON holds a number that is too long.") from None
    except RecursionError:
        raise _too_deep() from None
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [inner for each in level if isinstance(each, (dict, list)) for inner in _values(each)]
    if any(isinstance(each, (dict, list)) for each in level):
        raise _too_deep()
    return value


def _values(container: dict[str, Any] | list[Any]) -> Collection[Any]:
    return container.values() if isinstance(container, dict) else container


def _too_deep() -> Refusal:
    return malformed("The JSON is nested more than {most} levels deep.", most=MAX_DEPTH)


def _refuse_constant(name: str) -> NoReturn:
    raise malformed("JSON has no value {value}.", value=name)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for name, value in pairs:
            if fields[name] != value:
                raise malformed("The field {field} is given twice, with different values.", field=shown(name))
    return fields


def shown(value: object) -> str:
    """A value as it can safely be quoted in a message: short, and without control characters."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:61])
    return text if len(text) <= 60 else text[:59] + "…"


def as_object(value: object, field: str, known: Collection[str] = ()) -> Mapping[str, Any]:
    """Unknown fields are left for other programs, unless one looks like a slip for a missing known one."""
    if not isinstance(value, dict):
        raise malformed("“{field}” must be a JSON object, not {value}.", field=field, value=shown(value))
    missing = [each for each in known if each not in value and each not in _ADDED_FIELDS]
    # Comparing names is slow and a file may hold any number, so only a few likely ones are compared.
    initials = {each[0] for each in missing}
    likely = (name for name in value if name not in known and not initials.isdisjoint(name[:2].lower()))
    for name in islice(likely, 3 if missing else 0):
        if meant := difflib.get_close_matches(name[:40].lower(), missing, n=1, cutoff=0.75):
            raise malformed(
                "There is no field {field}. Did you mean “{meant}”?", field=shown(name), meant=meant[0]
            )
    return value


def as_list(value: object, field: str, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise malformed("“{field}” must be a list, not {value}.", field=field, value=shown(value))
    if len(value) > most:
        raise malformed("“{field}” can have at most {most} entries.", field=field, most=most)
    return value


def as_integer(value: object, field: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > MAX_NUMBER or value % 1:
        raise malformed("“{field}” must be a whole number, not {value}.", field=field, value=shown(value))
    return int(value)


def as_flag(value: object, field: str) -> bool:
    if not isinstance(value, bool):
        raise malformed("“{field}” must be true or false, not {value}.", field=field, value=shown(value))
    return value


def as_choice(value: object, field: str, choices: Collection[Choice]) -> Choice:
    for choice in choices:
        if value == choice:
            return choice
    raise malformed(
        "“{field}” must be one of {choices}, not {value}.",
        field=field,
        choices=", ".join(choices),
        value=shown(value),
    )


def as_text(value: object, field: str, most: int, *, may_be_empty: bool = False) -> str:
    """One line of text that is safe to store and to print."""
    if not isinstance(value, str) or not (may_be_empty or value.strip()):
        raise malformed("“{field}” must be some text, not {value}.", field=field, value=shown(value))
    if len(value) > most:
        raise malformed("{value} is too long: the limit is {most} characters.", value=shown(value), most=most)
    if any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") or c in _DIRECTION_OVERRIDES for c in value):
        raise malformed("{value} holds a control character.", value=shown(value))
    return value
