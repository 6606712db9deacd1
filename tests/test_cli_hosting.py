"""Serving, and the host's commands beside a running server."""

import os
import socket
import subprocess

import pytest
import zxingcpp
from click.testing import CliRunner
from PIL import Image

from companion import cli
from companion.server import addresses, serving
from companion.tables.codes import spaced_code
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


def scanned(output):
    """As a dark terminal shows it, with two rows of squares to a line."""
    lines = [line for line in output.splitlines() if "█" in line or "▀" in line]
    image = Image.new("L", (len(lines[0]), 2 * len(lines)))
    image.putdata([255 * (c in lit) for line in lines for lit in ("█▀", "█▄") for c in line])
    return zxingcpp.read_barcode(
        image.resize((image.width * 4, image.height * 4), Image.Resampling.NEAREST)
    ).text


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
    assert [each.words for each in browser.open("/notes").find(name="unmark")] == ["Counterspell ✕"]
    assert "already been answered" in one_line(run("approve", table.code, number, *database))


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
