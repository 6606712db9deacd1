"""The manual's links lead somewhere, and its commands for maintainers run, in a copy of the checkout."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.serving import ENVIRONMENT, ROOT
from tests.store.sample import current_format

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = {page: page.read_text(encoding="utf-8") for page in PAGES}
COMMANDS = sorted({found for text in TEXT.values() for found in re.findall(r"python -m ([^`\n]+)", text)})

SHORTER = {
    "tests.benchmarks.calibration": "--games 12",
    "tests.benchmarks.costs": "rewinds",
    "tests.benchmarks.speed": "--rows update --rounds 1",
    "tests.benchmarks.taps": "--games 1",
    "tests.chaos": "--kills 1",
    "tests.pocket.benchmark": "--starts 1 --taps 1",
}
PRINTS = {
    "tests.benchmarks.calibration": "48 games of simulated players",
    "tests.benchmarks.costs": "full rewinds and forwards",
    "tests.benchmarks.speed": "live updates, in German",
    "tests.benchmarks.taps": "taps a turn over",
    "tests.chaos": "all six phones agree",
    "tests.pocket.benchmark": "Tap to paint",
    "tests.messages": "de lacks 0",
}
MAKES = {
    "tests.benchmarks.calibration": "docs/calibration.svg",
    "tests.browser.screenshots": "docs/screens.webp",
    "tests.browser.screenshots --all de 6": "screenshots/de-6-cthulhu-mine.png",
    "tests.store.sample": f"tests/store/formats/format_{current_format()}.sqlite3",
}


def anchors(page):
    headings = re.findall("^#+ (.+)", TEXT.get(page, ""), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", TEXT[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.is_file()
        assert anchor in {"", *anchors(target)}


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in TEXT[PAGES[0]]] == []


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_a_documented_command_prints_or_makes_what_it_promises(command, tmp_path):
    for folder in ("companion", "templates", "static", "data", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    module, made = command.split()[0], MAKES.get(command)
    assert made or module in PRINTS
    if made:
        (tmp_path / made).unlink(missing_ok=True)
    done = subprocess.run(
        [sys.executable, "-m", *f"{command} {SHORTER.get(module, '')}".split()],
        cwd=tmp_path,
        env=ENVIRONMENT,
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    # Twelve games are too few to meet the calibration's targets.
    assert done.returncode == int(module == "tests.benchmarks.calibration"), done.stderr
    assert PRINTS.get(module, "") in done.stdout
    assert not made or (tmp_path / made).stat().st_size
