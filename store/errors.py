"""Why the store would not or could not do something."""

from typing import Literal

from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.store.limits import Limit
from sweepkeeper.store.records import StoredMatch

Fault = Literal["disk-full", "locked", "unreachable", "database-damaged", "database-moved"]
Kind = Literal["match", "round", "crop", "draft", "pack", "group", "player"]

_MISSING: dict[Kind, str] = {
    "match": N_("There is no match at this link. It may have been deleted."),
    "round": N_("This match has no such round."),
    "crop": N_("There is no picture of that card."),
    "draft": N_("What was being entered here has been saved or cleared."),
    "pack": N_("There is no pack at this link. It may have been deleted."),
    "group": N_("There is no group at this link. It may have been deleted."),
    "player": N_("This group has no player of that name. They may have been renamed."),
}
_TOO_MANY_PHOTOS = N_("There are too many photos here. Remove one first.")
_LIMITS: dict[Limit, str] = {
    "name-length": N_("That name is too long. The most letters allowed: %(most)s."),
    "rounds": N_("This match has too many rounds. The most allowed: %(most)s."),
    "changes": N_("This match has too many corrections. The most allowed: %(most)s."),
    "amendments": N_("This match has been changed too often. The most allowed: %(most)s."),
    "group-matches": N_("This group has too many matches. The most allowed: %(most)s."),
    "group-players": N_("This group has too many players. The most allowed: %(most)s."),
    "steps": N_("Too many taps were sent at once. The most allowed: %(most)s."),
    "statements": N_("Too much has been entered for this round. Start again."),
    "photos": _TOO_MANY_PHOTOS,
    "attached-bytes": _TOO_MANY_PHOTOS,
    "json-depth": N_("The JSON is nested too deeply. The most levels allowed: %(most)s."),
    "json-values": N_("The JSON has too many parts. The most allowed: %(most)s."),
    "stored-bytes": N_("This server has no room for anything new. Matches that have begun can be finished by tapping."),
}
_FAULTS: dict[Fault, str] = {
    "disk-full": N_("The server's disk is full, so this was not saved. Keep this page open and try again."),
    "locked": N_("The database is busy, so this was not saved. Keep this page open and try again."),
    "unreachable": N_("The server cannot reach its database. Keep this page open and try again."),
    "database-damaged": N_("The server's database is damaged. Tell whoever runs the server to restore a backup."),
    "database-moved": N_("The server's database was moved or deleted, so nothing can be saved. Tell whoever runs it."),
}
_ADVICE: dict[Fault, str] = {
    "database-damaged": "The database is damaged (%s). Put a backup in its place with `sweepkeeper restore FILE`.",
    "database-moved": "The database %s. Put it back, or restart the server to use what is there now.",
}


class NotFound(Refusal):
    def __init__(self, kind: Kind) -> None:
        super().__init__(f"no-such-{kind}", _MISSING[kind])


class WatchOnly(Refusal):
    def __init__(self) -> None:
        super().__init__("watch-only", N_("This link only watches. It cannot change anything."))


class Conflict(Refusal):
    """Someone else changed the match first. `match` is how it stands now."""

    def __init__(self, match: StoredMatch, number: int) -> None:
        super().__init__(
            "conflict", N_("Round %(n)s was saved or changed on another phone. Look at it first."), n=number
        )
        self.match = match


class OverLimit(Refusal):
    def __init__(self, limit: Limit, most: int) -> None:
        template = _LIMITS.get(limit, N_("That is more than a match can hold (%(limit)s: %(most)s)."))
        super().__init__(limit, template, limit=limit, most=most)


class Unavailable(Refusal):
    """The database failed. Nothing was half written, and the same request may be sent again."""

    def __init__(self, fault: Fault, cause: str) -> None:
        super().__init__(fault, _FAULTS[fault])
        self.fault = fault
        self.cause = cause

    def __str__(self) -> str:
        """For whoever runs the server: players are not shown the database's own words."""
        return _ADVICE.get(self.fault, "The database cannot be used: %s") % self.cause


class Unusable(Exception):
    """This database or backup cannot be opened at all. The sentence is for whoever runs the server."""
