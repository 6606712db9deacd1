"""`--quick` leaves out what is marked `slow`, and the files that are slow throughout."""

from pathlib import Path

import pytest

SLOW_THROUGHOUT = [
    Path(__file__).parent / name
    for name in (
        "benchmarks",
        "browser",
        "pocket",
        "test_chaos.py",
        "test_cli_hosting.py",
        "test_installing.py",
        "web/test_behind_nginx.py",
    )
]


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path in SLOW_THROUGHOUT) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if any(map(item.path.is_relative_to, SLOW_THROUGHOUT)):
            item.add_marker(pytest.mark.slow)
    if config.getoption("quick"):
        config.option.markexpr = "not slow"
