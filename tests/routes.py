"""One URL map for the apps that tests make, as compiling its rules is nine tenths of making an app."""

from unittest.mock import patch

from flask import Flask
from werkzeug.routing import Map

from sweepkeeper.app import create_app


class _Routes(Map):
    """Takes each rule once. A map holds no views, so every app still calls its own."""

    def __init__(self):
        super().__init__()
        self.known = set()

    def add(self, rule):
        if (key := (rule.rule, rule.endpoint, frozenset(rule.methods))) not in self.known:
            self.known.add(key)
            super().add(rule)


class AppFactory:
    def __init__(self):
        self._routes, self._count = _Routes(), 0

    def __call__(self, settings):
        if len(self._routes.known) != self._count:  # a test has added a route, which the next must not find
            self._routes = _Routes()
        with patch.object(Flask, "url_map_class", return_value=self._routes):
            app = create_app(settings)
        self._count = len(self._routes.known)
        return app
