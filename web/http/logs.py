"""Logs that say what was asked and how it went, and never give away a link."""

import logging
import re
import time

from flask import Flask, Response, g, request

from sweepkeeper.store.values import LINK

log = logging.getLogger("sweepkeeper")


class WithoutLinks(logging.Formatter):
    """Our own lines hold none, but a library's message or a traceback may."""

    def format(self, record: logging.LogRecord) -> str:
        return LINK.sub("<link>", super().format(record))


def to_standard_error(quiet: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutLinks("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever two requests arrive together
    log.setLevel(logging.WARNING if quiet else logging.INFO)


def install(app: Flask) -> None:
    app.before_request(_start_the_clock)
    app.after_request(_log_the_request)


def _start_the_clock() -> None:
    g.started = time.perf_counter()


def _log_the_request(response: Response) -> Response:
    """Changes and failures only, by their route's pattern. Phones poll all the time, and frames change nothing."""
    changes = request.method not in ("GET", "HEAD") and not request.path.endswith("/frames")
    if changes or response.status_code >= 400:
        milliseconds = 1000 * (time.perf_counter() - g.get("started", time.perf_counter()))
        log.info("%.10s %s %d %.0f ms", request.method, route(), response.status_code, milliseconds)
    return response


def route() -> str:
    return re.sub("<[^>]*:", "<", request.url_rule.rule) if request.url_rule else "(no route)"
