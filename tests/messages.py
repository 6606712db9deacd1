"""Brings data/translations up to date with the source: python -m tests.messages"""

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from companion.resources import DATA, TEMPLATES
from companion.views.language import LANGUAGES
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


def catalog_file(language):
    return DATA / "translations" / f"{language}.po"


def catalog(language):
    with catalog_file(language).open("rb") as file:
        return pofile.read_po(file)


def update(language):
    template, translated = Catalog(), catalog(language)
    for message in in_source():
        template.add(message)
    translated.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with catalog_file(language).open("wb") as file:
        pofile.write_po(file, translated, width=0, ignore_obsolete=True)
    print(language, "lacks", sum(not translated_forms(message) for message in translated if message.id))


def translated_forms(message):
    forms = list(message.string) if message.pluralizable else [message.string]
    return forms if all(forms) and not message.fuzzy else []


if __name__ == "__main__":
    for each in TRANSLATED:
        update(each)
