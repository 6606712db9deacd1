"""This app's side: seated phones that use the same addresses and forms as the page does."""

import re
import secrets
from urllib.parse import urlencode

import msgspec

from tests.benchmarks.speed.processes import running
from tests.benchmarks.speed.tables import PHONES, WatchedTable
from tests.benchmarks.speed.wire import Connection
from tests.serving import COMPANION, ROOT


class Ours:
    def __init__(self, level="draws", command=COMPANION):
        self.level, self._command = level, command

    def serving(self, folder):
        options = ("--host", "127.0.0.1", "--port", "0", "--database", folder / "speed.sqlite3")
        return running([*self._command, "serve", *options], ROOT)

    async def open_table(self, port, record, languages):
        """Like a browser, each phone holds one connection for its stream and one for its taps."""
        table = OurTable(len(record["moves"]))
        table.connections = [await Connection.to(port) for _ in range(2 * PHONES)]
        await table.create(record)
        for seat in range(PHONES):
            await table.sit(seat, languages[seat % len(languages)])
        for seat in range(PHONES):
            await table.open_stream(seat)
        return table

    async def pages(self, port, record, seated):
        """A new table's address, and a cookie for each of its first seats."""
        table = OurTable(len(record["moves"]))
        table.connections = [await Connection.to(port)] * PHONES
        await table.create(record)
        cookies = [await table.sit(seat, "en") for seat in range(seated)]
        table.close()
        return table.home, cookies


class OurTable(WatchedTable):
    async def create(self, record):
        first = self.connections[0]
        made = await first.request("POST", "/api/tables", body=msgspec.json.encode(record))
        self.home = "/t/" + msgspec.json.decode(made.expecting(201).body)["code"]
        page = (await first.request("GET", self.home)).expecting(200).body.decode()
        self._seat_ids = re.findall(r'<button name="?seat"? value="?(\w+)', page)
        self._headers, self._screens = {}, {}

    async def sit(self, seat, language):
        origin = f"http://127.0.0.1:{self.connections[seat].port}"
        self._headers[seat] = {"Accept-Language": f"{language},en;q=0.9", "Referer": origin + self.home}
        reply = await self._post(seat, "sit", {"seat": self._seat_ids[seat]})
        cookie = self._headers[seat]["Cookie"] = reply.expecting(303).header("Set-Cookie").partition(";")[0]
        return cookie

    async def open_stream(self, seat):
        stream = self.connections[PHONES + seat]
        reply = await stream.request("GET", f"{self.home}/live", self._headers[seat])
        events = stream.events(reply.expecting(200))
        self._screens[seat] = msgspec.json.decode((await anext(events))[0])
        self.listen(self._follow(seat, events))

    async def _follow(self, seat, events):
        async for data, size in events:
            if message := msgspec.json.decode(data):
                if message["from"] != self._screens[seat]["stamp"] or not message["html"]:
                    raise AssertionError("A phone got an update that it could not apply")
                self._screens[seat] = message
                self.note_update(seat, int(self._moment(seat).partition("-")[0]), size)

    def _moment(self, seat):
        return self._screens[seat]["stamp"].rpartition("/")[2]

    async def send(self, seat, move):
        form = {"stamp": self._moment(seat), "seat": self._screens[seat]["waiting"]}
        form |= {"move": msgspec.json.encode(move), "key": secrets.token_hex(16)}
        (await self._post(seat, "moves", form)).expecting(200)

    async def _post(self, seat, action, form):
        connection = self.connections[seat]
        headers = self._headers[seat] | {
            "Content-Type": "application/x-www-form-urlencoded;charset=UTF-8",
            "HX-Request": "true",
            "Origin": f"http://127.0.0.1:{connection.port}",
        }
        return await connection.request("POST", f"{self.home}/{action}", headers, urlencode(form).encode())
