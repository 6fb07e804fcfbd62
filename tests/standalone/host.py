"""The built site, as plain files under a sub-path, on a host that can be stopped, or made to fail."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sweepkeeper.app import main

PATH = "/some/where/"
SHARED = Path(os.environ.get("SHARED") or Path(__file__).parents[3] / "shared")


def built_site(scratch):
    """The site that $STANDALONE_SITE names, or else a new one."""
    if named := os.environ.get("STANDALONE_SITE"):
        return Path(named)
    assert main(["standalone", str(scratch)]) == 0
    return Path(scratch)


class _Files(SimpleHTTPRequestHandler):
    def __init__(self, host, *connection):
        self.host = host
        super().__init__(*connection)

    def do_GET(self):
        if self.path not in self.host.beside:
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(self.host.beside[self.path])

    def translate_path(self, path):
        self.host.asked.append(path)
        self.directory = str(self.host.folder)
        return super().translate_path(path.removeprefix(PATH[:-1]) if path.startswith(PATH) else "/nothing")

    def copyfile(self, source, target):
        name, data = self.path.removeprefix(PATH), source.read()
        sent = self.host.tamper(name, data)
        self.host.sent.append((name, len(sent)))
        target.write(sent)

    def log_message(self, *_):
        pass


class Host:
    def __init__(self, folder, port=0):
        self.folder = folder
        self.asked = []
        self.beside = {}  # more files, by paths outside the site's
        self.sent = []  # the name and size of each answer
        self.tamper = lambda _name, data: data
        self.port = port
        self._server = None

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), partial(_Files, self))
        self._server.handle_error = lambda *_: None  # a browser that was killed
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
        self._server = None

    close = stop
