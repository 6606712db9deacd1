"""Connections that wait between requests are set aside, and must come back as they were."""

import re
import socket
from contextlib import closing

import gevent
import gevent.socket
import pytest

from companion.server import connections
from companion.server.serving import listen

REQUEST = b"POST /%d HTTP/1.1\r\nHost: here\r\nContent-Length: 3\r\n\r\nabc"


def echo(environ, start_response):
    start_response("200 OK", [])
    return [
        f"<{environ['PATH_INFO']} {environ['wsgi.input'].read().decode()} {environ['REMOTE_ADDR']}>".encode()
    ]


@pytest.fixture
def phone():
    server = connections.Server(listen("127.0.0.1", 0), echo, log=None)
    server.start()
    with closing(server), gevent.socket.create_connection(server.address, timeout=20) as phone:
        yield phone
        phone.shutdown(socket.SHUT_WR)
        assert phone.recv(1000) == b""


def replies(phone, count):
    text = b""
    while text.count(b">") < count:
        text += phone.recv(1000) or pytest.fail("The server hung up")
    return re.findall(r"<(.*?)>", text.decode())


def test_one_connection_serves_request_after_request(phone):
    for number in range(3):
        phone.sendall(REQUEST % number)
        assert replies(phone, 1) == [f"/{number} abc 127.0.0.1"]


def test_a_request_that_began_before_the_last_reply_is_not_lost(phone):
    second = REQUEST % 2
    phone.sendall(REQUEST % 1 + second[:10])
    assert replies(phone, 1) == ["/1 abc 127.0.0.1"]
    gevent.sleep(0.05)
    phone.sendall(second[10:])
    assert replies(phone, 1) == ["/2 abc 127.0.0.1"]


def test_a_connection_that_stays_silent_is_closed(phone, monkeypatch):
    phone.sendall(REQUEST % 1)
    monkeypatch.setattr(connections, "STALLED_SECONDS", 0.1)
    replies(phone, 1)
    assert phone.recv(1000) == b""
