"""Joins the page's ES modules into one. Sent singly, their headers would outweigh them.

A module imports by `import { a, b } from "./name.js";` and exports constants and functions, each under a
name that no other exports.
"""

import re
from graphlib import TopologicalSorter

_IMPORT = re.compile(r'^import \{[\w\s,]+\} from "\./(\w+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|function|async function) (\w+))", re.MULTILINE)
_COMMENT_OR_INDENT = re.compile(r"^\s*(//.*\n\s*)*", re.MULTILINE)


def joined(modules: dict[str, str]) -> str:
    """`modules` are sources by file name. Each keeps its own scope, and runs after those that it imports."""
    sources = {name: source.replace("\r\n", "\n") for name, source in modules.items()}
    order = TopologicalSorter({name: _IMPORT.findall(source) for name, source in sources.items()})
    return "".join(_in_own_scope(sources[name]) for name in order.static_order())


def _in_own_scope(source: str) -> str:
    exports = ",".join(_EXPORT.findall(source))
    body = _COMMENT_OR_INDENT.sub("", _EXPORT.sub("", _IMPORT.sub("", source)))
    return f"const {{{exports}}} = (() => {{\n{body}\nreturn {{{exports}}};\n}})();\n"
