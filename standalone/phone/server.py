"""What a WSGI server is to the app elsewhere. browser/app-worker.js hands it each request."""

import io
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote, urlsplit

from flask import Flask, request
from jinja2 import ModuleLoader
from werkzeug.test import run_wsgi_app

from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.service import camera
from sweepkeeper.standalone.phone import storage
from sweepkeeper.standalone.phone.jar import Jar
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.web.http.context import context
from sweepkeeper.web.settings import Settings

_TEMPLATES = Path(__file__).parents[2] / "templates" / "compiled"

# What the page round the app may know against a request, and the refusal that then answers it.
_TROUBLES = {
    "full": ("disk-full", N_("This phone’s storage is full, so this was not saved. Free some space, and try again.")),
    "reader-absent": (
        "reader-busy",
        N_("The card reader has not arrived yet: it needs a connection once. You can play by tapping."),
    ),
    "reader-stopped": (
        "reader-busy",
        N_("The card reader stopped, perhaps for want of memory. Try again, or tap the cards."),
    ),
}


class Server:
    def __init__(self, create_app: Callable[[Settings], Flask], folder: str, site: str) -> None:
        self._site = urlsplit(site)
        self._jar = Jar(Path(folder, "cookies.json"))
        self._cookies_before = self._jar.cookies
        database = f"sqlite:///{folder}/matches.db"
        self.app = create_app(
            Settings(database, storage.MOST_BYTES, reads_a_minute=0, matches_a_minute=0, joinable=False)
        )
        self.app.jinja_env.loader = ModuleLoader(_TEMPLATES)
        self.app.before_request(_refuse_in_trouble)
        self.app.register_error_handler(MemoryError, _give_up)
        storage.install(self.app)
        self._database = context(self.app).store.database
        with self._database.reading() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = DELETE")  # so that between requests it is one whole file
        self._database.close()  # or it would take the log's going for a fault

    def respond(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        self._cookies_before = self._jar.cookies
        parts, status, headers = run_wsgi_app(self.app, self._environ(asked), buffered=True)
        self._jar.take(headers.getlist("Set-Cookie"))
        headers.remove("Set-Cookie")
        # An index.html that an earlier release downloaded has this header, and frames only pages that have it too.
        headers["Cross-Origin-Embedder-Policy"] = "require-corp"
        if policy := headers.get("Content-Security-Policy"):
            headers["Content-Security-Policy"] = policy.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
        return {"status": int(status[:3]), "headers": [*map(list, headers)], "body": b"".join(parts)}

    def warm_up(self, sample: Iterable[int]) -> None:
        camera.watch(bytes(sample), 0, Tally(), None)

    def take_back(self) -> None:
        """What the last request wrote could not be stored, and the files are about to be put back as they were."""
        self._jar.cookies = self._cookies_before
        self._database.close()

    def _environ(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        """Pages are under `app/`, clear of the site's own files. The API is also where the site is, as on a server."""
        url, body = urlsplit(asked["url"]), bytes(asked["body"])
        root = self._site.path + "app" if url.path.startswith(self._site.path + "app/") else self._site.path[:-1]
        headers = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in asked["headers"]}
        return {
            **headers,
            "HTTP_ACCEPT_ENCODING": "identity",
            "HTTP_ACCEPT_LANGUAGE": headers.get("HTTP_ACCEPT_LANGUAGE", asked["languages"]),
            "HTTP_COOKIE": self._jar.header,
            "HTTP_HOST": url.netloc,
            "REQUEST_METHOD": asked["method"],
            "SCRIPT_NAME": root,  # left quoted, as Flask puts it into addresses as it is
            "PATH_INFO": unquote(url.path.removeprefix(root), "latin-1"),
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": headers.get("HTTP_CONTENT_TYPE", ""),
            "CONTENT_LENGTH": str(len(body)),
            "SERVER_NAME": url.hostname,
            "SERVER_PORT": str(url.port or 443),
            "SERVER_PROTOCOL": "HTTP/1.1",
            "wsgi.url_scheme": url.scheme,
            "wsgi.input": io.BytesIO(body),
            "wsgi.errors": sys.stderr,
            storage.REPORT: asked["storage"],
            "sweepkeeper.trouble": asked.get("trouble"),
        }


def _refuse_in_trouble() -> None:
    if trouble := request.environ["sweepkeeper.trouble"]:
        raise Refusal(*_TROUBLES[trouble])


def _give_up(error: MemoryError) -> NoReturn:
    """WebAssembly never gives memory back, so only a new worker helps. Flask lets this pass."""
    raise SystemExit("Python is out of memory.") from error
