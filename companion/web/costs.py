"""What one address may take of the memory and the disk that all tables share."""

from collections import Counter

from flask import Flask, g, has_request_context, request

from companion.engine.refusal import Refusal
from companion.tables.service import Tables
from companion.web.context import Hosting
from companion.web.limits import RateLimit
from companion.web.visitor import client_address

# No move and no form comes near this. Only a file does.
LARGE_BYTES = 64_000
UPLOADS_AT_ONCE = 12
UPLOADS_AT_ONCE_FROM_AN_ADDRESS = 3
STORED_BYTES_AN_HOUR = 100_000_000


class Uploads:
    """A body is held in memory until all of it has come, which a stalled sender can put off."""

    def __init__(self) -> None:
        self._under_way = Counter[str]()

    def begin(self) -> None:
        length = request.content_length
        if (length or 0) <= LARGE_BYTES and "HTTP_TRANSFER_ENCODING" not in request.environ:
            return
        address, under_way = client_address(), self._under_way
        if under_way.total() >= UPLOADS_AT_ONCE or under_way[address] >= UPLOADS_AT_ONCE_FROM_AN_ADDRESS:
            raise Refusal("rate_limited", "Too many files are being sent at once. Try again in a moment.")
        under_way[address] += 1
        g.uploader = address

    def end(self, error: BaseException | None) -> None:
        if "uploader" in g:
            self._under_way -= Counter([g.pop("uploader")])


class Growth:
    def __init__(self) -> None:
        self._stored = RateLimit(STORED_BYTES_AN_HOUR, 3600)

    def count(self, added_bytes: int) -> None:
        """Files get only half of the allowance, so that they cannot stop the games at a shared address."""
        if not has_request_context():
            return
        address, most = client_address(), self._stored.most
        if self._stored.used(address) + added_bytes > (most // 2 if added_bytes > LARGE_BYTES else most):
            raise Refusal(
                "rate_limited", "This address has stored too much in the last hour. Try again later."
            )
        self._stored.count(address, added_bytes)


def limit(app: Flask, tables: Tables, hosting: Hosting) -> None:
    if not hosting.pocket:
        uploads = Uploads()
        app.before_request(uploads.begin)
        app.teardown_request(uploads.end)
        tables.store.on_growth = Growth().count
