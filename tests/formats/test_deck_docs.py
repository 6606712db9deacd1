"""The examples of docs/deck-format.md do what the page says."""

import re
from pathlib import Path

from companion.formats.decks.files import read_deck, write_csv
from companion.formats.decks.words import EFFECT_WORDS, FLAG_WORDS, HEADINGS, KIND_WORDS, word
from tests.formats.samples import refusal_of

PAGE = (Path(__file__).parents[2] / "docs" / "deck-format.md").read_text(encoding="utf-8")


def blocks(section):
    text = PAGE.split(f"\n## {section}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_english_and_the_german_list_are_the_same_deck():
    english, german = blocks("A list in CSV")
    assert read_deck(english) == read_deck(german)
    assert read_deck(english).total == 60


def test_the_json_deck_is_exported_as_shown():
    (deck,), (export,) = blocks("A deck in JSON"), blocks("Export")
    assert write_csv(read_deck(deck)).decode("utf-8-sig").splitlines() == export.splitlines()


def test_the_faulty_list_is_refused_as_shown():
    faulty, sentence = blocks("Refusals")
    assert refusal_of(read_deck, faulty) == sentence.strip()


def test_every_word_in_the_table_of_words_has_the_meaning_of_its_row():
    table = PAGE.split("\n### Words\n")[1].split("\n#")[0]
    rows = [re.findall("`(.+?)`", line) for line in table.splitlines() if line.startswith("| `")]
    meanings = {each: columns[0] for each, (_, columns) in HEADINGS.items()} | KIND_WORDS | EFFECT_WORDS
    assert rows
    for first, *others in rows:
        words = FLAG_WORDS if first in ("yes", "no") else meanings
        assert {words[word(each)] for each in others} == {words[word(first)]}
