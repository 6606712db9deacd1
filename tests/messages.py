"""Brings data/languages up to date with the source: python -m tests.messages"""

import json

from babel.messages.extract import extract_from_file

from companion.languages import LANGUAGES
from companion.resources import DATA, TEMPLATES
from tests.serving import ROOT

KEYWORDS = {"_": None, "ngettext": (1, 2), "Refusal": (2,), "malformed": None}
TRANSLATED = [language for language in LANGUAGES if language != "en"]


def in_source():
    """Each English message. One with a plural is a pair."""
    files = [("python", path) for path in sorted((ROOT / "companion").rglob("*.py"))]
    files += [("jinja2.ext:babel_extract", path) for path in sorted(TEMPLATES.rglob("*.html"))]
    found = (
        message
        for method, path in files
        for _line, message, *_rest in extract_from_file(method, path, KEYWORDS, options={"silent": "false"})
    )
    return list(dict.fromkeys(found))


def key_of(message):
    return message if isinstance(message, str) else message[0]


def update(language, english):
    """Drops the messages that the source has lost, and adds its new ones, empty."""
    file = DATA / "languages" / f"{language}.json"
    content = json.loads(file.read_text(encoding="utf-8"))
    content["messages"] = {key: content["messages"].get(key, "") for key in sorted(map(key_of, english))}
    file.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    print(language, "lacks", list(content["messages"].values()).count(""))


if __name__ == "__main__":
    found = in_source()
    for each in TRANSLATED:
        update(each, found)
