"""`--quick` leaves out what is marked `slow` or listed here, property tests, and most seeds of a sweep."""

import pytest
from hypothesis import is_hypothesis_test

# Browsers, real servers and installations, and tests that walk every page.
SLOW = (
    "benchmarks",
    "browser",
    "pocket",
    "test_chaos.py",
    "test_cli.py",
    "test_cli_hosting.py",
    "test_installing.py",
    "web/test_access.py",
    "web/test_bad_input.py",
    "web/test_behind_nginx.py",
    "web/test_costs.py",
    "web/test_decks_sharing.py",
    "web/test_fair_table.py",
    "web/test_limits.py",
    "web/test_live.py",
    "web/test_notes_privacy.py",
    "web/test_text.py",
    "web/test_ways_on.py",
    "web/test_without_a_server.py",
    "web/test_effects.py::test_the_board_and_the_seats_open_after_any_effect",
    "web/test_referee.py::test_every_path_gives_the_expected_verdict",
)
SEEDS_APART = 7


def _is_listed(name):
    return name.removeprefix("tests/").startswith(SLOW)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_configure(config):
    if config.getoption("quick"):
        config.option.markexpr = "not slow"


def pytest_ignore_collect(collection_path, config):
    """Only importing the browsers' drivers takes seconds."""
    name = collection_path.relative_to(config.rootpath).as_posix()
    return (config.getoption("quick") and _is_listed(name)) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        seed = item.callspec.params.get("seed") if hasattr(item, "callspec") else None
        is_further_seed = isinstance(seed, int) and seed % SEEDS_APART
        if _is_listed(item.nodeid) or is_hypothesis_test(item.obj) or is_further_seed:
            item.add_marker(pytest.mark.slow)
