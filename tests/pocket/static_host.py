"""A plain static host on loopback: it compresses nothing, and knows nothing of the app."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PATH = "/some/where/"


def listed_files(site):
    """What the service worker keeps, by address."""
    script = (site / "service-worker.js").read_text(encoding="utf-8")
    return json.JSONDecoder().raw_decode(script, script.index("{"))[0]


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PATH[:-1]) if path.startswith(PATH) else "/nothing")

    def copyfile(self, source, output):
        data = source.read()
        self.server.sent += len(data)
        output.write(data)

    def end_headers(self):
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def send_head(self):
        del self.headers["If-Modified-Since"]  # Two releases of a test can be written in one second.
        return super().send_head()

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 100
    sent = 0

    def handle_error(self, request, address):
        pass  # A browser may hang up.


class StaticHost:
    """Browsers treat loopback like HTTPS."""

    def __init__(self, folder):
        self._server = _Server(("127.0.0.1", 0), None)
        self.publish(folder)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}{PATH}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def publish(self, folder):
        self._server.RequestHandlerClass = partial(_Handler, directory=folder)

    @property
    def bytes_sent(self):
        return self._server.sent

    def close(self):
        self._server.shutdown()
        self._server.server_close()
