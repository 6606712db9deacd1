"""Serving, and the host's commands beside a running server."""

import os
import socket
import subprocess
import sys
from contextlib import closing

import click
import pytest
import zxingcpp
from click.testing import CliRunner
from PIL import Image

from companion import cli
from companion.server import addresses, serving
from companion.tables.codes import spaced_code
from companion.tables.service import Tables
from companion.web.qr import qr_text
from tests.engine.support import as_json, record
from tests.serving import COMPANION, ENVIRONMENT, ROOT, ApiTable, Server, call, run, wait_until
from tests.web.served import ServedHost


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served") / "games.sqlite3") as running:
        yield ServedHost(running)


def one_line(done):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done.stderr
    return done.stderr


def serve(database, port=0):
    return run("serve", "--host", "127.0.0.1", "--port", port, "--database", database)


def scanned(output, light_terminal=False):
    """As a terminal shows it, with two rows of squares to a line. A scanner need not read a negative."""
    lines = [line for line in output.splitlines() if "█" in line or "▀" in line]
    ink, paper = (0, 255) if light_terminal else (255, 0)
    if all(line.startswith("\x1b[38;5;231;48;5;16m") for line in lines):
        lines, ink, paper = map(click.unstyle, lines), 255, 0
    rows = [[ink if c in inked else paper for c in line] for line in lines for inked in ("█▀", "█▄")]
    image = Image.new("L", (len(rows[0]), len(rows)))
    image.putdata([square for row in rows for square in row])
    image = image.resize((image.width * 4, image.height * 4), Image.Resampling.NEAREST)
    return getattr(zxingcpp.read_barcode(image, try_invert=False), "text", None)


def test_the_qr_code_scans_on_a_light_terminal_too():
    drawn = qr_text("http://192.168.1.23:8000")
    assert scanned(drawn, light_terminal=True) == "http://192.168.1.23:8000"
    assert scanned(click.unstyle(drawn), light_terminal=True) is None


def test_the_qr_code_survives_a_pipe_whose_own_encoding_is_that_of_windows(tmp_path, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PYTHONIOENCODING", "cp1252")
    with Server(tmp_path / "db") as server:
        assert scanned(server.output) == f"http://127.0.0.1:{server.port}"


def test_starting_asks_no_name_server(tmp_path):
    program = (
        "import socket, gevent.socket; socket.getfqdn = gevent.socket.getfqdn = None;"
        "from companion.cli import main; main()"
    )
    with Server(tmp_path / "db", command=(sys.executable, "-c", program)) as server:
        assert server.streams == 0


@pytest.mark.parametrize(
    ("hard", "kernels_most", "raised_to"),
    [(2**63 - 1, 10_240, 10_240), (2**63 - 1, 245_760, 65_536), (-1, 10**6, 65_536), (4096, 4096, 4096)],
)
def test_the_limit_on_open_files_is_raised_as_far_as_the_system_lets(
    monkeypatch, hard, kernels_most, raised_to
):
    resource, limits = pytest.importorskip("resource"), [256, hard]

    def set_limits(kind, wanted):
        if wanted[0] > kernels_most:
            raise ValueError("current limit exceeds maximum limit")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda kind: limits)
    monkeypatch.setattr(resource, "setrlimit", set_limits)
    serving.allow_many_streams()
    assert limits == [raised_to, hard]


def test_serve_prints_a_qr_code_of_its_address(host):
    assert scanned(host.server.output) == f"http://127.0.0.1:{host.server.port}"


def test_the_terminal_shows_the_wifi_address_and_offers_the_others(tmp_path, monkeypatch):
    found = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("wlan0", "192.168.1.23")]
    monkeypatch.setattr(addresses, "interfaces", lambda: found)
    monkeypatch.setattr(serving, "listen", lambda host, port: socket.create_server(("127.0.0.1", 0)))
    monkeypatch.setattr(serving, "serve", lambda app, listener, on_ready: on_ready())
    output = CliRunner().invoke(cli.serve, ["--database", str(tmp_path / "db")]).output
    assert scanned(output).startswith("http://192.168.1.23:")
    assert f"open {scanned(output)}\nIf a phone cannot connect, try http://172.17.0.1:" in output


def test_with_no_command_it_serves_from_the_users_data_folder(tmp_path):
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(tmp_path))
    command, log = [*COMPANION, "--host", "127.0.0.1", "--port", "0"], tmp_path / "output"
    with (
        log.open("wb") as file,
        subprocess.Popen(command, stdout=file, cwd=ROOT, env=ENVIRONMENT | home) as process,
    ):
        try:
            wait_until(lambda: b"Ctrl+C" in log.read_bytes(), 60)
        finally:
            process.terminate()
    (database,) = tmp_path.rglob("*.sqlite3")
    assert str(database) in log.read_text(encoding="utf-8")
    assert process.returncode == 0 or os.name == "nt"


def test_a_taken_port_gets_one_line_and_makes_no_database(host, tmp_path):
    assert "Try another --port" in one_line(serve(tmp_path / "db", host.server.port))
    assert not list(tmp_path.iterdir())


def test_an_unwritable_or_damaged_database_gets_one_line(tmp_path):
    (tmp_path / "file").write_text("not a database\n" * 99)
    (tmp_path / "folder").mkdir()
    assert "Cannot read and write" in one_line(serve(tmp_path / "file" / "db"))
    assert "Cannot read and write" in one_line(serve(tmp_path / "folder"))
    assert "is damaged" in one_line(serve(tmp_path / "file"))


def test_a_second_server_on_the_same_database_refuses_and_the_first_goes_on(host):
    table = host.server.table(record())
    assert "already serving" in one_line(serve(host.database))
    assert table.log("draw 0")["version"] == 1


@pytest.mark.parametrize(
    "url", ["a.example", "https://a.example/cards", "https://me@a.example", "http://a:x"]
)
def test_a_public_url_that_phones_cannot_use_is_refused(url):
    with pytest.raises(cli.click.BadParameter, match="a scheme and a host"):
        cli.serve.make_context("serve", ["--public-url", url])


def test_a_move_made_by_a_program_shows_live_and_no_code_or_secret_is_logged(host):
    table = host.table()
    with host.listening(table.phones[1]) as changes:
        ApiTable(host.server.port, table.code, table.creator.secret).log("play 0 dagon")
        assert "North played Dagon." in next(changes)["html"]
    assert call(host.server.port, "POST", f"/api/tables/{table.code}/moves", {})[0] == 401
    assert host.server.output.endswith("Ctrl+C stops the app.\n")


def test_replacing_the_code_ends_a_spectators_stream(host):
    table = host.table()
    with host.listening(table.visitor()) as changes:
        table.creator.post("/settings", {"new_code": "yes"})
        assert list(changes) == []


def test_tables_lists_a_request_for_a_seat_and_approve_grants_it_without_the_notes(host):
    table, database = host.table(), ("--database", host.database)
    table.phones[0].post("/notes", {"mark": '["rare"]'})
    browser = table.visitor()
    number = browser.press(browser.open("/seat"), "North").find("strong", **{"class": "code"})[0].words
    listed = run("tables", *database).stdout.partition(spaced_code(table.code))[2]
    assert listed.startswith(f"  {table.home}  ")
    assert (
        f"North, East, South\n  A phone asks for the seat of North: companion approve {table.code} {number}"
        in listed
    )
    assert run("approve", table.code.lower(), number, *database).returncode == 0
    browser.log("draw 1")
    (hand,) = browser.open("/notes").find(id="noted-hand")
    assert ("Counterspell" in hand.words, "Rare" in hand.words) == (True, False)
    assert "already been answered" in one_line(run("approve", table.code, number, *database))


def test_approving_a_seat_ends_no_other_tables_streams(host):
    table, other = host.table(), host.table()
    table.visitor().post("/sit", {"seat": stored(table).seats[0].id})
    other.creator.log("draw 0")
    with host.listening(table.phones[1]) as its_own, host.listening(other.phones[1]) as the_others:
        done = run("approve", table.code, stored(table).claims[0].number, "--database", host.database)
        assert "North" in done.stdout
        assert list(its_own) == []
        other.creator.log("end_turn 0")
        assert next(the_others)["html"]


def stored(table):
    with closing(Tables(table.host.database)) as tables:
        return tables.get(table.code).table


def test_delete_asks_first_and_then_ends_the_tables_streams(host):
    table, database = host.table(), ["--database", str(host.database)]
    assert CliRunner().invoke(cli.companion, ["delete", table.code, *database], input="n").exit_code == 1
    with host.listening(table.phones[0]) as changes:
        assert run("delete", table.code, "--yes", *database).returncode == 0
        assert list(changes) == []
    assert table.creator.open().status == 404


def test_a_restore_while_serving_reaches_open_phones_and_refuses_a_tap_from_the_newer_game(host, tmp_path):
    table, database = host.table(), ("--database", host.database)
    north = table.phones[0]
    north.log("play 0 dagon")
    older = north.stamp
    assert run("backup", tmp_path / "copy", *database).returncode == 0
    north.log("end_turn 0")
    newer = north.stamp
    with host.listening(north) as changes:
        assert "kept as" in run("restore", tmp_path / "copy", *database).stdout
        assert list(changes) == []  # A phone whose stream ends fetches its page again.
    assert north.stamp == older
    assert north.tap("draw 1", newer).status == 409
    assert table.moves == [as_json("play 0 dagon")]


@pytest.mark.parametrize("command", [["tables"], ["backup"], ["approve", "CODE", "100"], ["restore", "none"]])
def test_a_missing_file_is_reported_and_not_made(tmp_path, command):
    done = CliRunner().invoke(cli.companion, [*command, "--database", str(tmp_path / "db")])
    assert (done.exit_code, "There is no database at" in done.stderr) == (1, True)
    assert not list(tmp_path.iterdir())
