"""Live streams of the real server: what they carry, what they cost, and how they end."""

import json
import socket
import struct
import sys
import zlib
from contextlib import ExitStack, closing

import pytest

from companion.server.broadcaster import STREAMS_PER_STRANGER, STREAMS_PER_TABLE
from tests.engine.support import record
from tests.serving import Server, call, wait_until

UNDO, REDO = {"type": "undo"}, {"type": "redo"}


class Listener:
    def __init__(self, table, *, member=True, method="GET", receive_buffer=None, **headers):
        self.socket = socket.socket()
        self.socket.settimeout(20)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.connect(("127.0.0.1", table.port))
        headers |= {"Host": "127.0.0.1"} | ({"Cookie": f"phone={table.token}"} if member else {})
        fields = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
        self.socket.sendall(f"{method} /t/{table.code}/live HTTP/1.1\r\n{fields}\r\n".encode())
        self.head = ""
        while not self.head.endswith("\r\n\r\n"):
            self.head += self.socket.recv(1).decode() or pytest.fail(f"The reply ended after {self.head!r}")
        self.status, self._text = int(self.head.split()[1]), b""
        self._unpack = zlib.decompressobj(31).decompress if "Content-Encoding: gzip" in self.head else bytes

    def event(self):
        """The next one, or None at the stream's end."""
        while b"\n\n" not in self._text:
            if not (data := self.socket.recv(65_536)):
                return None
            self._text += self._unpack(data)
        event, _, self._text = self._text.partition(b"\n\n")
        return json.loads(event.removeprefix(b"data:"))

    def message(self):
        return next(event for event in (self.event() for _ in range(20)) if event != {})

    def close(self):
        self.socket.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("live") / "games.sqlite3") as server:
        yield server


@pytest.fixture
def table(server):
    wait_until(lambda: server.streams == 0)
    return server.table(record())


@pytest.fixture
def listen():
    with ExitStack() as stack:
        yield lambda table, **options: stack.enter_context(closing(Listener(table, **options)))


def test_an_update_holds_only_the_parts_that_changed_since_the_stamp_it_names(table, listen):
    listener = listen(table)
    first = listener.message()
    table.log("end_turn 0")
    update = listener.message()
    assert update["from"] == first["stamp"] != update["stamp"]
    assert (first["waiting"], update["waiting"]) == ("0", "1")
    assert "id=seat0" in update["html"]
    assert "id=seat2" not in update["html"]


def test_each_phone_hears_a_move_in_its_own_language(table, listen):
    listeners = {tag: listen(table, Accept_Language=tag) for tag in ("en", "de-AT", "fr", "fry", "it,fr;q=0")}
    table.log("end_turn 0")
    heard = {tag: [listener.message(), listener.message()][1]["html"] for tag, listener in listeners.items()}
    assert heard["en"] == heard["fry"] == heard["it,fr;q=0"]
    assert len({heard["en"], heard["de-AT"], heard["fr"]}) == 3


def test_a_compressed_stream_says_the_same_as_a_plain_one_whenever_it_joined(table, listen):
    plain, early = listen(table), listen(table, Accept_Encoding="gzip")
    assert "Content-Encoding" not in plain.head
    assert "Content-Encoding: gzip" in early.head
    table.log("end_turn 0")
    assert [early.message(), early.message()] == [plain.message(), plain.message()]
    late = listen(table, Accept_Encoding="gzip")
    late.message()
    table.log("end_turn 1")
    assert early.message() == late.message() == plain.message()


def test_a_quiet_stream_carries_heartbeats_and_is_neither_buffered_nor_cached(table, listen):
    listener = listen(table)
    assert "X-Accel-Buffering: no" in listener.head
    assert "Cache-Control: no-store" in listener.head
    assert listener.event()["phase"] == "turn"
    assert listener.event() == {}


def test_a_listener_that_stops_reading_is_cut_off_and_holds_up_nobody(server, table, listen):
    stalled, reading = listen(table, receive_buffer=2048), listen(table)
    stamp, carried = reading.message()["stamp"], 0
    table.log("end_turn 0 cthulhu")
    reading.message()
    while server.streams == 2:
        assert carried < 500_000, "The server keeps what the stalled phone does not read"
        for move in (UNDO, REDO):
            table.log(move)
            carried += len(reading.message()["html"])
    table.log(UNDO)
    assert reading.message()["stamp"].rpartition("/")[2].startswith(f"{table.view['version']}-")
    assert stalled.message()["stamp"] == stamp
    assert None in (stalled.event() for _ in range(table.view["version"] + 100))


def test_streams_are_limited_and_spectators_cannot_crowd_out_the_players(server, table, listen):
    spectators = [listen(table, member=False).status for _ in range(STREAMS_PER_STRANGER + 1)]
    assert spectators == [200] * STREAMS_PER_STRANGER + [429]
    members = [listen(table) for _ in range(STREAMS_PER_TABLE + 1)]
    assert [member.status for member in members] == [200] * STREAMS_PER_TABLE + [429]
    assert listen(server.table(record())).status == 200
    members[0].close()
    wait_until(lambda: server.streams == STREAMS_PER_STRANGER + STREAMS_PER_TABLE)
    assert listen(table).status == 200


@pytest.mark.parametrize("abruptly", [False, True])
def test_a_closed_connection_leaves_no_stream(server, table, listen, abruptly):
    for _ in range(100):
        listener = listen(table)
        if abruptly:
            linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
            listener.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        else:
            listener.message()
        listener.close()
    wait_until(lambda: server.streams == 0)
    listener = listen(table)
    table.log("end_turn 0")
    assert listener.message()["stamp"] == listener.message()["from"]


def test_a_hang_up_is_noticed_without_waiting_for_a_write_to_fail(table, listen):
    listener = listen(table)
    listener.message()
    listener.socket.shutdown(socket.SHUT_WR)
    assert None in (listener.event() for _ in range(3))


def test_asking_only_for_the_headers_opens_no_stream(server, table, listen):
    assert listen(table, method="HEAD").status == 200
    assert server.streams == 0


def test_a_request_that_announces_a_body_it_never_sends_still_gets_its_stream(table, listen):
    listener = listen(table, Content_Length=10)
    table.log("end_turn 0")
    assert listener.message()["stamp"] == listener.message()["from"]


def test_health_counts_the_open_streams(server, table, listen):
    assert call(server.port, "GET", "/health") == (200, {"status": "ok", "streams": 0})
    listen(table), listen(table, member=False)
    assert call(server.port, "GET", "/health") == (200, {"status": "ok", "streams": 2})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask another process to end")
def test_shutting_down_ends_the_open_streams_and_finishes_a_request_under_way(tmp_path, listen):
    with Server(tmp_path / "games.sqlite3") as server:
        table = server.table(record())
        listeners = [listen(table) for _ in range(6)]
        body = json.dumps({"version": 0, "key": "last", "move": {"type": "end_turn", "seat": 0}}).encode()
        with socket.create_connection(("127.0.0.1", server.port), timeout=20) as slow:
            slow.sendall(
                f"POST /api/tables/{table.code}/moves HTTP/1.1\r\nHost: 127.0.0.1\r\nExpect: 100-continue\r\n"
                f"Authorization: Bearer {table.token}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            )
            assert slow.recv(1000).startswith(b"HTTP/1.1 100")
            server.process.terminate()
            for listener in listeners:
                assert listener.message()["phase"] == "turn"
                assert listener.message() is None
            slow.sendall(body)
            assert slow.recv(1000).startswith(b"HTTP/1.1 200")
        assert server.process.wait(20) == 0
    with server:
        assert table.view["version"] == 1
