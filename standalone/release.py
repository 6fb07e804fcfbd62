"""A release: every file that a phone keeps, cut into pieces that are named by their hashes.

A phone checks each piece as it arrives, so an interrupted download goes on where it stopped, and an update fetches
only the files that changed. The pieces are compressed here, as few static hosts compress WebAssembly.
"""

import gzip
import hashlib
import json
from collections.abc import Mapping
from pathlib import PurePosixPath

PIECE_BYTES = 2**20  # before compression

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def version_of(files: Mapping[str, bytes]) -> str:
    return digest(json.dumps(sorted((name, digest(data)) for name, data in files.items())).encode())[:12]


def published(version: str, stages: Mapping[str, Mapping[str, bytes]]) -> dict[str, bytes]:
    """The pieces, and last `release.json`, which lists them."""
    pieces: dict[str, bytes] = {}
    listed = {}
    for stage, files in stages.items():
        for name, data in files.items():
            cut = [gzip.compress(data[at : at + PIECE_BYTES], 9, mtime=0) for at in range(0, len(data), PIECE_BYTES)]
            pieces |= {f"pieces/{digest(piece)}.bin": piece for piece in cut}
            listed[name] = {
                "stage": stage,
                "hash": digest(data),
                "type": _TYPES.get(PurePosixPath(name.partition("?")[0]).suffix, "application/octet-stream"),
                "pieces": [{"hash": digest(piece), "size": len(piece)} for piece in cut],
            }
    return {**pieces, "release.json": json.dumps({"version": version, "files": listed}).encode()}
