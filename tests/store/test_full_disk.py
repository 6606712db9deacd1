"""A move that was not stored is never shown as stored."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.engine.support import as_json, record
from tests.serving import COMPANION, Server

OWN_MOUNTS = ("unshare", "--user", "--map-root-user", "--mount")


def test_a_commit_waits_for_the_disk(host):
    assert host.tables.store.db.execute("PRAGMA synchronous").fetchone() == (2,)


def test_a_move_whose_commit_fails_reaches_no_page_and_no_listener_and_can_be_sent_again(host, table, caplog):
    def fail_to_commit(action, name, *details):
        return sqlite3.SQLITE_DENY if (action, name) == (sqlite3.SQLITE_TRANSACTION, "COMMIT") else 0

    north, told, connection = table.phones[0], [], host.tables.store.db.conn
    host.tables.on_change, seen = told.append, north.stamp
    connection.set_authorizer(fail_to_commit)
    for _ in range(2):
        reply = north.tap("play 0 dagon", seen, key="same")
        assert (reply.status, "Not saved" in reply.words) == (503, True)
    assert (told, table.view["version"], north.stamp) == ([], 0, seen)
    assert "Is the disk full" in caplog.text
    connection.set_authorizer(None)
    assert north.tap("play 0 dagon", seen, key="same").status == 200
    assert (len(told), table.view["discard"]) == (1, ["dagon"])


def test_a_database_that_another_program_holds_refuses_the_move_and_still_shows_the_game(host, table):
    host.tables.store.db.execute("PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(host.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert table.creator.tap("draw 0").status == 503
        assert table.view["version"] == 0
    table.creator.log("draw 0")


def test_a_server_on_a_really_full_disk_says_so_and_goes_on_once_there_is_room(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    small_disk = (*OWN_MOUNTS, "sh", "-c", 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"', str(disk))
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"], capture_output=True).returncode:
        pytest.skip("This system cannot give one process a small disk of its own")
    with Server(disk / "games.sqlite3", command=(*small_disk, *COMPANION)) as server:
        table, inside = server.table(record()), Path(f"/proc/{server.process.pid}/root{disk}")
        table.log("play 0 dagon")
        with pytest.raises(OSError, match="No space"):
            (inside / "ballast").write_bytes(bytes(2_000_000))
        status, reply = table.send(as_json("end_turn 0"), key="same")
        assert (status, reply["error"]["code"], table.view["version"]) == (503, "storage", 1)
        assert "Is the disk full" in server.output
        (inside / "ballast").unlink()
        assert table.send(as_json("end_turn 0"), key="same")[0] == 200
        shutil.copytree(inside, tmp_path / "copy")
    with Server(tmp_path / "copy" / "games.sqlite3", port=server.port):
        assert table.moves == [as_json("play 0 dagon"), as_json("end_turn 0")]
