import re
from string import Formatter

import pytest
from jinja2 import Environment, nodes

from companion.engine.cards import EFFECTS
from companion.formats.known_cards import COUNTERSPELL, ELDER_SIGN
from companion.languages import LANGUAGES
from companion.resources import TEMPLATES
from companion.views.chances import percent
from companion.views.language import current_language, ngettext, speaking
from tests import messages

each_language = pytest.mark.parametrize("language", messages.TRANSLATED)


def forms(message):
    return [message] if isinstance(message, str) else message


def fields(text):
    return {name for _text, name, _spec, _conversion in Formatter().parse(text) if name is not None}


def language_of(page):
    return page.find("html")[0].attrs["lang"]


@pytest.fixture(scope="module")
def english():
    return set(messages.in_source())


@each_language
def test_every_message_is_translated_and_no_translation_is_left_over(language, english):
    """`python -m tests.messages` adds and removes the entries."""
    done = {key for key, translation in LANGUAGES[language].messages.items() if translation}
    wanted = set(map(messages.key_of, english))
    assert wanted - done == set()
    assert done - wanted == set()


@each_language
def test_a_translation_has_the_forms_and_placeholders_of_its_message(language, english):
    for message in english:
        if translation := LANGUAGES[language].messages.get(messages.key_of(message)):
            assert isinstance(translation, str) == isinstance(message, str), message
            assert list(map(fields, forms(translation))) == list(map(fields, forms(message))), message


@each_language
def test_a_language_says_who_wrote_it_and_knows_the_words_of_a_deck_list(language):
    file = LANGUAGES[language]
    assert file.credit
    assert {"name", "kind", "copies", "star"} <= set(file.list_words.columns)
    assert set(file.list_words.effects) == set(EFFECTS)
    for card in (COUNTERSPELL, ELDER_SIGN):
        assert file.cards[card.name] == file.translate(card.name)


def test_french_punctuation_never_starts_a_line():
    for message, translation in LANGUAGES["fr"].messages.items():
        assert not re.search(" [?!:;»%]|« ", "".join(forms(translation))), message


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["0 cards", "1 card", "2 cards"]),
        ("fr", ["0 carte", "1 carte", "2 cartes"]),
        ("es", ["0 cartas", "1 carta", "2 cartas"]),
        ("de", ["0 Karten", "1 Karte", "2 Karten"]),
    ],
)
def test_plurals_follow_the_language(language, expected):
    with speaking(language):
        assert [ngettext("{count} card", "{count} cards", count) for count in range(3)] == expected


def test_a_percentage_is_written_as_the_language_writes_it():
    with speaking("fr"):
        assert percent(0.25) == "25\xa0%"


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("fr-CA,fr;q=0.9,en;q=0.8", "fr"),
        ("DE-at", "de"),
        ("it,de;q=0.5,fr;q=0.7", "fr"),
        ("it,fr;q=0", "en"),
        ("es-419,en;q=0.5", "es"),
        ("fry", "en"),
        ("*", "en"),
        ("", "en"),
    ],
)
def test_the_language_is_the_browsers_favourite_among_ours(host, header, language):
    assert language_of(host.phone(language=header).open("/")) == language


def test_a_chosen_language_beats_the_browsers_and_is_that_phones_alone(table):
    north, east, _south = table.phones
    north.log("end_turn 0 cthulhu", "counter 0")
    north.press(north.open("/menu"), "Deutsch")
    north.request("POST", "/language", data={"language": "xx"})
    assert "Gegenzauber von North. Mischt Cthulhu wieder ein." in north.open("/log").words
    assert "North used a Counterspell. Shuffle Cthulhu back." in east.open("/log").words


def test_a_refusal_and_the_card_in_it_are_in_the_phones_language(table):
    east = table.phones[1]
    east.environ["HTTP_ACCEPT_LANGUAGE"] = "fr"
    assert "Signe des Anciens a déjà un nom." in east.tap("play 0 elder-sign Brume").words


def test_no_template_holds_words_of_its_own():
    """Text between tags, and in the attributes that people read or hear, must come through gettext."""
    for path in TEMPLATES.rglob("*.html"):
        source = Environment().parse(path.read_text(encoding="utf-8"))
        for block in source.find_all(nodes.Block):
            if block.name in ("tab", "kind", "follows", "attributes"):  # These go into attributes.
                block.body = []
        html = "".join(data.data for data in source.find_all(nodes.TemplateData))
        spoken = re.findall(r'\b(?:aria-label|alt|title|placeholder)="([^"]*)"', html)
        text = re.sub(r"<code>.*?</code>|<[^>]*>|&\w+;", " ", html)  # A command is the same everywhere.
        assert re.findall(r"[^\W\d_]{2,}", " ".join([text, *spoken])) == [], path.name


def test_a_request_leaves_no_language_behind(host):
    assert 'lang="fr"' in host.phone().request("GET", "/", headers={"Accept-Language": "fr"}).text
    assert current_language.get() == "en"
