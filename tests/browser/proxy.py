"""An HTTP proxy on loopback that fails the way Wi-Fi and gateways do."""

import re
import socket
import threading
import time
from contextlib import suppress
from itertools import takewhile

BAD_GATEWAY = (
    b"HTTP/1.1 502 Bad Gateway\r\nContent-Type: text/html\r\nContent-Length: 20\r\n"
    b"Connection: close\r\n\r\n<h1>Bad Gateway</h1>"
)


class Link:
    def __init__(self, phone):
        self.phone, self.server, self.request, self.silent = phone, None, b"", False

    @property
    def is_stream(self):
        return b"/live " in self.request

    def close(self):
        for end in filter(None, (self.phone, self.server)):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()


def _requests(connection):
    """Also from a browser that has this as its web proxy. What it wants from other hosts is dropped."""
    with connection.makefile("rb") as incoming:
        while head := b"".join(takewhile(bytes.strip, incoming)):
            head = re.sub(rb"^(\w+) http://table\.lan[:\d]*", rb"\1 ", head)
            if not re.match(rb"\w+ /", head):
                return
            length = re.search(rb"(?im)^content-length: *(\d+)", head)
            yield head + b"\r\n" + incoming.read(int(length[1]) if length else 0)


class Proxy:
    """It answers 502 while the server is away."""

    def __init__(self, server_port):
        self._server_port, self._links, self._offline = server_port, [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.replies_to_lose, self.posts, self.bad_gateways, self.bytes_to_phones = 0, 0, 0, 0
        self._delay, self._doubles_posts, self._blocks_streams = 0, False, False
        threading.Thread(target=self._accept, daemon=True).start()

    def delay_and_double(self):
        """Every request is 150 ms late. Every post arrives twice, and the phone gets the second reply."""
        self._delay, self._doubles_posts = 0.15, True

    def silence_streams(self):
        """They stay open, and nothing arrives on them again."""
        for link in self._links:
            link.silent |= link.is_stream

    def block_streams(self):
        """New ones too, as behind a gateway that buffers."""
        self._blocks_streams = True
        self.silence_streams()

    def cut_streams(self):
        streams = [link for link in self._links if link.is_stream]
        for link in streams:
            link.close()
        return len(streams)

    def go_offline(self):
        self._offline = True
        for link in self._links:
            link.silent = True

    def come_back(self):
        """Connections that were open in the meantime are reset."""
        self._offline = False
        for link in self._links:
            if link.silent:
                link.close()

    def close(self):
        for link in [Link(self._listener), *self._links]:
            link.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                link = Link(self._listener.accept()[0])
                link.silent = self._offline
                self._links.append(link)
                threading.Thread(target=self._carry_requests, args=[link], daemon=True).start()

    def _carry_requests(self, link):
        with suppress(OSError):
            for request in _requests(link.phone):
                link.request = request.partition(b"\r\n")[0]
                link.silent |= link.is_stream and self._blocks_streams
                if link.silent:
                    continue
                time.sleep(self._delay)
                if request.startswith(b"POST "):
                    self.posts += 1
                    if self._doubles_posts:
                        self._send_aside(request)
                if not link.server and not self._connect(link):
                    break
                link.server.sendall(request)
        link.close()

    def _send_aside(self, request):
        with socket.create_connection(("127.0.0.1", self._server_port)) as server:
            server.sendall(request)
            server.recv(65536)

    def _connect(self, link):
        try:
            link.server = socket.create_connection(("127.0.0.1", self._server_port))
        except ConnectionRefusedError:
            self.bad_gateways += 1
            link.phone.sendall(BAD_GATEWAY)
            return False
        threading.Thread(target=self._carry_replies, args=[link], daemon=True).start()
        return True

    def _carry_replies(self, link):
        with suppress(OSError):
            while data := link.server.recv(65536):
                if link.request.startswith(b"POST ") and self.replies_to_lose:
                    self.replies_to_lose -= 1
                    break
                if not link.silent:
                    self.bytes_to_phones += len(data)
                    link.phone.sendall(data)
        if not link.silent:
            link.close()
