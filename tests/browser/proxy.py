"""A TCP proxy on loopback that fails the way Wi-Fi and gateways do."""

import socket
import threading
from contextlib import suppress

BAD_GATEWAY = (
    b"HTTP/1.1 502 Bad Gateway\r\nContent-Type: text/html\r\nContent-Length: 20\r\n"
    b"Connection: close\r\n\r\n<h1>Bad Gateway</h1>"
)


class Link:
    def __init__(self, phone):
        self.phone, self.server, self.request, self.silent = phone, None, b"", False

    def close(self):
        for end in filter(None, (self.phone, self.server)):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()


class Proxy:
    """It answers 502 while the server is away."""

    def __init__(self, server_port):
        self._server_port, self._links, self._offline = server_port, [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.replies_to_lose, self.posts, self.bad_gateways = 0, 0, 0
        threading.Thread(target=self._accept, daemon=True).start()

    def silence_streams(self):
        """They stay open, and nothing arrives on them again."""
        for link in self._links:
            link.silent |= b"/live " in link.request

    def go_offline(self):
        self._offline = True
        for link in self._links:
            link.silent = True

    def come_back(self):
        """Connections that were open in the meantime stay dead."""
        self._offline = False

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
            while data := link.phone.recv(65536):
                if link.silent:
                    continue
                if data.startswith((b"GET ", b"POST ")):
                    link.request = data.partition(b"\r\n")[0]
                    self.posts += data.startswith(b"POST ")
                if not link.server and not self._connect(link):
                    break
                link.server.sendall(data)
        link.close()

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
                    link.phone.sendall(data)
        if not link.silent:
            link.close()
