"""The limits of docs/hosting.md."""

import io
import json
from contextlib import closing

import pytest

from companion.web.context import Hosting
from companion.web.limits import REMEMBERED, RateLimit
from tests.engine.support import record
from tests.web.support import Host, Phone


def guess(phone, times, **options):
    return [phone.request("GET", f"/api/tables/WRONG{n}", **options).status for n in range(times)]


def test_after_60_wrong_codes_an_address_cannot_tell_a_right_code_from_a_wrong_one(host, table):
    guesser = Phone(host, table.home, address="192.0.2.66")
    assert guess(guesser, 61) == [404] * 60 + [429]
    for path in (table.home, f"{table.home}/qr.svg", f"/api/tables/{table.code}", f"/join?code={table.code}"):
        assert guesser.request("GET", path).status == 429
    assert guesser.request("POST", "/new", data={"deck_of": table.code}).status == 429
    assert table.visitor(address="192.0.2.67").open().status == 200


def test_wrong_codes_from_a_shared_address_do_not_lock_out_seated_players(host, table):
    host.restart()
    assert guess(host.phone(), 61)[-1] == table.visitor().open().status == 429
    table.phones[0].log("draw 0")
    assert table.phones[1].open().status == 200


def test_wrong_codes_from_a_shared_address_do_not_lock_out_a_spectator_who_was_there(host, table):
    display = table.visitor(address="192.0.2.66")
    display.open()
    assert (guess(display, 61)[-1], display.open().status) == (429, 200)


@pytest.mark.parametrize(
    ("public_url", "peer", "trusted"),
    [
        ("https://a.example", "127.0.0.1", True),
        ("https://a.example", "192.0.2.9", False),
        (None, "127.0.0.1", False),
    ],
)
def test_only_a_proxy_on_this_machine_names_the_visitors_address(tmp_path, public_url, peer, trusted):
    with closing(Host(tmp_path / "db", Hosting(public_url=public_url))) as host:
        phone = host.phone(address=peer)
        guess(phone, 60, headers={"X-Forwarded-For": "192.0.2.1"})
        assert guess(phone, 1, headers={"X-Forwarded-For": "192.0.2.3, 192.0.2.1"}) == [429]
        assert guess(phone, 1, headers={"X-Forwarded-For": "192.0.2.2"}) == [404 if trusted else 429]


def test_the_addresses_of_one_ipv6_network_count_as_one(host):
    guess(host.phone(address="2001:db8::1"), 60)
    assert guess(host.phone(address="2001:db8::2"), 1) == [429]
    assert guess(host.phone(address="2001:db8:1::1"), 1) == [404]


def test_a_rate_limit_ends_with_its_time_and_remembers_a_bounded_number_of_addresses():
    now = [0]
    limit = RateLimit(1, 60, lambda: now[0])
    for address in range(REMEMBERED + 1):
        limit.count(str(address))
    assert (limit.reached("0"), limit.reached("1")) == (False, True)
    now[0] = 60
    assert not limit.reached("1")


def test_one_address_opens_2000_tables_an_hour_by_any_route(host):
    phone = host.phone()
    for _ in range(1999):
        host.app.extensions["companion"].new_tables.count(phone.environ["REMOTE_ADDR"])
    assert phone.post("/api/tables", json=record()).status == 201
    for reply in (
        phone.post("/api/tables", json=record()),
        phone.post("/new", {"practice": "yes"}),
        phone.upload("/import", "record", record()),
    ):
        assert (reply.status, "2000 tables an hour" in reply.text) == (429, True)
    assert host.phone(address="192.0.2.99").post("/api/tables", json=record()).status == 201


@pytest.mark.parametrize("chunked", [False, True])
def test_a_request_holds_up_to_4_mb(host, chunked):
    def send(size):
        body = io.BytesIO(json.dumps(record()).ljust(size).encode())
        unmeasured = {"CONTENT_LENGTH": "", "wsgi.input_terminated": True} if chunked else {}
        return host.phone().post("/api/tables", input_stream=body, environ_overrides=unmeasured)

    assert send(3_999_999).status == 201
    reply = send(4_000_001)
    assert (reply.status, reply.json["error"]["code"]) == (413, "too_large")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_request_that_is_too_large_is_not_read_to_its_end(host, chunked):
    body = io.BytesIO(bytes(5_000_000))
    body.close = lambda: None  # The client would close it before it can be asked.
    unmeasured = {"CONTENT_LENGTH": "", "wsgi.input_terminated": True} if chunked else {}
    assert host.phone().post("/api/tables", input_stream=body, environ_overrides=unmeasured).status == 413
    assert body.tell() <= 4_000_001


def test_json_nests_up_to_20_levels(host, table):
    deep = "[" * 100_000
    assert "20 levels" in host.phone().post("/api/tables", deep).json["error"]["message"]
    assert "20 levels" in table.creator.post("/moves", {"move": deep, "stamp": table.creator.stamp}).words


@pytest.mark.slow
def test_a_game_holds_10000_moves_and_then_the_table_starts_another(host):
    table = host.table(record() | {"moves": [{"type": "reverse"}] * 9999}, seated=False)
    table.creator.log("shuffle")
    assert "at most 10000 moves" in table.creator.tap("abandon").words
    table.creator.post("/start")
    table.creator.log("shuffle")
    assert table.view["version"] == 1
    too_long = record() | {"moves": [{"type": "reverse"}] * 10_001}
    assert "at most 10000" in host.phone().post("/api/tables", json=too_long).text
