"""One phone's Wi-Fi: an HTTP proxy on loopback that sends every request to the test's server, and nowhere else.

Being a proxy, it lets pages have a host name that is not a secure origin, with no entry in /etc/hosts. It also adds
watch.js to every page, because WebKit tells its driver nothing about script errors.
"""

import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from sweepkeeper.tests.serving import send

SITE = "http://table.test"
WATCH = "/watch.js"
SCRIPT = Path(__file__).with_name("watch.js").read_bytes()
CHUNK_BYTES = 4096
OWN_HEADERS = {"accept-encoding", "connection", "content-length", "proxy-connection", "transfer-encoding"}


class Relay(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, site_port):
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.site_port = site_port
        self.online = True  # turning it off also breaks what is under way
        self.bytes_per_second = None  # for each body, either way
        self.script = SCRIPT  # what runs before each page's own
        self.faults = []


@contextmanager
def relaying(site_port):
    with Relay(site_port) as relay:
        Thread(target=relay.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.online = False
            relay.shutdown()


class _Exchange(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def relay(self):
        if not self.path.startswith(f"{SITE}/"):
            return  # the browser's own business
        path, length = self.path.removeprefix(SITE), int(self.headers.get("Content-Length", 0))
        if path == WATCH:
            self._watch(self.rfile.read(length))
        else:
            self._pass_on(path, b"".join(self.rfile.read(size) for size in self._paced(length)))

    do_GET = do_POST = do_PUT = do_DELETE = relay  # noqa: N815

    def _watch(self, fault):
        if fault:
            self.server.faults.append(fault.decode())
        self._begin(200, [("Content-Type", "text/javascript")], self.server.script)
        self.wfile.write(self.server.script)

    def _pass_on(self, path, body):
        site = HTTPConnection("127.0.0.1", self.server.site_port)
        answer = send(site, self.command, path, body or None, dict(_passed(self.headers)))
        if answer.status == 500:
            self.server.faults.append(f"500 at {path}")
        body = answer.body
        if answer.headers.get_content_type() == "text/html":
            body = body.replace(b"<head>", f'<head><script src="{WATCH}"></script>'.encode(), 1)
        self._stay_online()
        self._begin(answer.status, _passed(answer.headers), body)
        sent = 0
        for size in self._paced(len(body)):
            sent += self.wfile.write(body[sent : sent + size])

    def _begin(self, status, headers, body):
        self.send_response_only(status)
        for name, value in (*headers, ("Content-Length", len(body))):
            self.send_header(name, value)
        self.end_headers()

    def _paced(self, length):
        """The sizes of a body's chunks, each given when the connection would have carried it."""
        self._stay_online()
        for start in range(0, length, CHUNK_BYTES):
            size = min(CHUNK_BYTES, length - start)
            if rate := self.server.bytes_per_second:
                time.sleep(size / rate)
            self._stay_online()
            yield size

    def _stay_online(self):
        if not self.server.online:
            raise ConnectionAbortedError


def _passed(headers):
    return [(name, value) for name, value in headers.items() if name.lower() not in OWN_HEADERS]
