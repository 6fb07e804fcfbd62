"""What the person who runs the server may choose."""

from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from sweepkeeper.store import limits


def default_database() -> str:
    return f"sqlite:///{user_data_path('sweepkeeper', appauthor=False) / 'matches.db'}"


@dataclass(frozen=True)
class Settings:
    database: str = field(default_factory=default_database)
    stored_bytes: int = limits.STORED_BYTES
    # For each address; 0 for no limit. A café of fifty tables, all behind one router, needs under a third of these.
    reads_a_minute: int = 240  # and, counted apart, ten times as many frames of the viewfinder
    matches_a_minute: int = 60
    lan_address: str | None = None  # where other phones find this machine, when a page is opened on it as localhost
    joinable: bool = True  # whether other phones can open its links; if not, pages offer none
    standalone: Path | None = None  # a site that `sweepkeeper standalone` wrote, to offer from the home page
