"""The licences of all that the site is made of, as one text."""

import re
from importlib.metadata import distribution
from pathlib import Path

from sweepkeeper.standalone.bundles import HERE, TOP, unzipped
from sweepkeeper.standalone.parts import JPEG, Parts

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E)")


def licences(parts: Parts) -> bytes:
    texts = {"Sweepkeeper": _own()}
    texts |= {path.stem: path.read_bytes() for path in sorted((HERE / "licences").iterdir())}  # their packages lack one
    codec = parts.files(JPEG, ["LICENSE", "codec/LICENSE.codec.md"])
    texts |= {f"{JPEG.name} {JPEG.version}: {name}": text for name, text in codec.items()}
    for wheel in parts.wheels():
        texts |= {
            _LICENCE_FILE.sub(": ", name): text for name, text in unzipped(wheel).items() if _LICENCE_FILE.search(name)
        }
    rule = "=" * 80
    return b"".join(f"{rule}\n{title}\n{rule}\n\n".encode() + text.strip() + b"\n\n" for title, text in texts.items())


def _own() -> bytes:
    in_checkout = Path(TOP, "LICENSE")
    if in_checkout.exists():
        return in_checkout.read_bytes()
    return (distribution("sweepkeeper").read_text("licenses/LICENSE") or "").encode()
