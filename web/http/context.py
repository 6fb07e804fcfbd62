"""What every view can reach: the store, the settings, and this process's counters."""

from dataclasses import dataclass

from flask import Flask, current_app, request

from sweepkeeper.store.errors import WatchOnly
from sweepkeeper.store.records import StoredMatch
from sweepkeeper.store.store import Store
from sweepkeeper.web.http.rates import Rate
from sweepkeeper.web.settings import Settings

FRAMES_A_READ = 10  # a frame of the viewfinder costs about a tenth of a photo


@dataclass(frozen=True)
class AppContext:
    settings: Settings
    store: Store
    reads: Rate
    new_matches: Rate
    frames: Rate


def install(app: Flask, settings: Settings) -> None:
    opened = Store(settings.database, settings.stored_bytes)
    rates = Rate(settings.reads_a_minute), Rate(settings.matches_a_minute)
    app.extensions["sweepkeeper"] = AppContext(settings, opened, *rates, Rate(FRAMES_A_READ * settings.reads_a_minute))


def context(app: Flask = current_app) -> AppContext:
    found: AppContext = app.extensions["sweepkeeper"]
    return found


def store() -> Store:
    return context().store


def open_match(link: str) -> StoredMatch:
    """By the players' link or the watch link. The store refuses every write to a match opened by the second."""
    return store().matches.get(link)


def open_to_play(link: str) -> StoredMatch:
    """Refuses a watch link at once, for a view that would show or work something out before it writes."""
    if (match := open_match(link)).watching:
        raise WatchOnly
    return match


def count_a_start() -> None:
    """Counts something new that the store will keep against the caller's rate."""
    context().new_matches.take(request.remote_addr)
