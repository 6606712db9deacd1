"""Listening, serving, and stopping cleanly."""

import contextlib
import gc
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial

import gevent
from flask import Flask
from gevent.event import Event

from companion.engine.refusal import Refusal
from companion.server.addresses import base_urls
from companion.server.broadcaster import StreamBroadcaster
from companion.server.connections import Server
from companion.tables.service import Tables
from companion.web.app import create_app
from companion.web.context import Hosting, Shared

OUTSIDE_CHANGES_SECONDS = 0.25
LAST_REQUESTS_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener: socket.socket = Server.get_listener((host, port), backlog=1024, family=family)
    return listener


def allow_many_streams() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (max(soft, 10_240 if hard < 0 else min(hard, 65_536)), hard)
            )


def served_app(tables: Tables, hosting: Hosting) -> Flask:
    addresses = partial(base_urls, hosting.host, hosting.port, hosting.public_url)
    return create_app(tables, hosting, StreamBroadcaster(), addresses)


def serve(app: Flask, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Runs until interrupted or terminated, then ends the streams and finishes the open requests."""
    shared: Shared = app.extensions["companion"]
    server, stopping = Server(listener, app, log=None, spawn=gevent.spawn_raw), Event()
    allow_many_streams()
    for number in (signal.SIGINT, signal.SIGTERM):
        gevent.signal_handler(number, stopping.set)
    gc.freeze()  # The imported code stays for good, and searching it for garbage would stall a move.
    server.start()
    on_ready()
    while not stopping.wait(OUTSIDE_CHANGES_SECONDS):
        with contextlib.suppress(Refusal):
            shared.tables.notice_outside_changes()
    server.close()
    shared.broadcaster.dismiss_all()
    with gevent.Timeout(LAST_REQUESTS_SECONDS, False):
        while server.unanswered:
            gevent.sleep(0.01)
