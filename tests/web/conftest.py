from contextlib import closing

import pytest

from tests.web.support import Host


@pytest.fixture
def host(tmp_path):
    with closing(Host(tmp_path / "games.sqlite3")) as host:
        yield host


@pytest.fixture
def table(host):
    """A fresh game in which North, East and South each hold a phone."""
    return host.table()
