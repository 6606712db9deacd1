"""A phone's slow connection, as a proxy on loopback.

Chromium's own throttling delays requests, not packets, and so treats HTTP and WebSockets differently.
"""

import asyncio
import contextlib
import time

BYTES_A_SECOND = 1_600_000 / 8
ROUND_TRIP_SECONDS = 0.150
PACKET_BYTES = 1460


class _Direction:
    """All connections share its bandwidth."""

    def __init__(self):
        self.carried, self._free_at = 0, 0

    async def carry(self, reader, writer, not_before):
        packets = asyncio.Queue()

        async def deliver():
            while packet := await packets.get():
                arrival, data = packet
                await asyncio.sleep(arrival - time.monotonic())
                writer.write(data)
                await writer.drain()

        delivering = asyncio.create_task(deliver())
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(PACKET_BYTES):
                self.carried += len(data)
                self._free_at = max(self._free_at, time.monotonic()) + len(data) / BYTES_A_SECOND
                packets.put_nowait((max(self._free_at, not_before) + ROUND_TRIP_SECONDS / 2, data))
        packets.put_nowait(None)
        with contextlib.suppress(ConnectionError):
            await delivering
        writer.close()


@contextlib.asynccontextmanager
async def slow_link(port):
    """The port that leads there, and the direction towards the phone."""
    up, down = _Direction(), _Direction()

    async def connect(from_phone, to_phone):
        handshake_done = time.monotonic() + ROUND_TRIP_SECONDS
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            up.carry(from_phone, to_server, handshake_done), down.carry(from_server, to_phone, 0)
        )

    async with await asyncio.start_server(connect, "127.0.0.1", 0) as proxy:
        yield proxy.sockets[0].getsockname()[1], down
