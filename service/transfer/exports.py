"""Writes a match file."""

import io
import json
from dataclasses import replace
from typing import Any

from sweepkeeper.service.card_styles import CardStyle
from sweepkeeper.service.drafts.rounds import Rounds
from sweepkeeper.service.matches import sheet_of
from sweepkeeper.service.packs import NamedPack
from sweepkeeper.service.transfer.match_file import FORMAT, VERSION, FileRound, MatchFile
from sweepkeeper.store import limits
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.records import Entry, Setup, StoredMatch
from sweepkeeper.store.store import Store

_CROPS = FileRound(only=["crops"])
_BYTES_AROUND_A_CROP = 24  # its card, quotes and indentation
_ROOM_FOR_THE_UPLOAD = 64 * limits.KB  # the form's other fields, and the line ends that Windows may add


def export_match(store: Store, match: StoredMatch) -> bytes:
    """Never too large to import: a very long match goes without the crops of its oldest rounds, and says so."""
    file = without_crops(store, match)
    room, left_out = limits.MATCH_FILE_BYTES - _ROOM_FOR_THE_UPLOAD - len(_written(file)), 0
    for saved in reversed(file["rounds"]):
        crops = crops_of(store, match, saved["serial"])
        room -= sum(len(text) + _BYTES_AROUND_A_CROP for text in crops.values())
        if room >= 0:
            saved["crops"] = crops
        elif crops:
            left_out += 1
    return _written({**file, "crops_left_out": left_out} if left_out else file)


def crops_of(store: Store, match: StoredMatch, serial: int) -> dict[str, str]:
    """A round's, as a file holds them."""
    crops: dict[str, str] = _CROPS.dump({"crops": store.matches.crops(match, serial)})["crops"]
    return {str(card): text for card, text in crops.items()}


def without_crops(store: Store, match: StoredMatch) -> dict[str, Any]:
    sheet, setup = sheet_of(match), with_pack(match.setup, None)
    past = Rounds(store, match)
    rounds = [
        {**vars(saved), **_entry(saved.entry), "points": points, "crops": {}}
        for saved, points in zip(match.rounds, sheet.points, strict=True)
    ]
    history = [
        {**vars(change), "before": _entry(change.before), "after": change.after and _entry(change.after)}
        for change in past.history
    ]
    amendments = store.matches.amendments(match)
    entries = [*rounds, *(change[when] or {} for change in history for when in ("before", "after"))]
    pencilled = any({"written", "extra", "note"} & entry.keys() for entry in entries)
    file = {
        **vars(setup),
        "format": FORMAT,
        "version": VERSION if pencilled or amendments or setup.start or setup.ended else 1,
        "start": sheet.opening,
        "options": setup.stored_options(),
        "created": match.created,
        "totals": sheet.totals,
        "winner": sheet.winner,
        "rounds": rounds,
        "history": history,
        "amendments": amendments,
        "pack": pack_in_file(store, match.setup.pack),
        "sweeps": past.open().draft.sweeps,
        "series": {"id": match.series[0], "place": match.series[1]} if match.rematch or match.series[1] else None,
    }
    return dict(MatchFile().dump(file))


def _written(file: dict[str, Any]) -> bytes:
    """Piece by piece: as one text, a single emoji would make every letter of every crop take four bytes."""
    written = io.BytesIO()
    for piece in json.JSONEncoder(ensure_ascii=False, indent=1).iterencode(file):
        # Half a character in the options becomes \udXXX, which is also how JSON spells it.
        written.write(piece.encode(errors="backslashreplace"))
    written.write(b"\n")
    return written.getvalue()


def with_pack(setup: Setup, link: str | None) -> Setup:
    """The set-up with another taught pack, or none. Its card style may name the pack too."""
    options = setup.options.copy()
    try:
        options["look"] = str(CardStyle.parse(options.get("look", "")).with_pack(link))
    except ValueError:
        options.pop("look", None)
    return replace(setup, pack=link, options=options)


def _entry(entry: Entry) -> dict[str, Any]:
    data = entry.to_data()
    return {**data.pop("round"), **data}


def pack_in_file(store: Store, link: str | None) -> dict[str, Any] | None:
    """For `FilePack` to write, unless there is no such pack."""
    try:
        pack = NamedPack.of(store.packs.get(link or ""))
        file = store.packs.data(pack.stored.link)
    except NotFound:
        return None
    return {"name": pack.stored.name, "look": pack.style.with_pack(None), "file": file}
