"""Reads labelled photos through the API of a phone and of the native app, and compares the two."""

import base64
import io
import json

from sweepkeeper.scorer.cards import Card
from sweepkeeper.service import camera
from sweepkeeper.service.card_styles import CardStyle
from sweepkeeper.service.packs import keep_pack
from sweepkeeper.web.http.context import context

_ADD_PACK = """(async (base64) => {
  const form = new FormData();
  form.append("csrf_token", document.querySelector("meta[name=csrf-token]").content);
  form.append("style", "italian");
  form.append("file", new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]), "pack");
  return (await top.fetch("app/packs", { method: "POST", body: form })).url.split("/").at(-1);
})(...arguments)"""


def labels_of(folder):
    return json.loads((folder / "labels.json").read_text())


def taught(folder):
    pictures = {}
    for photo in labels_of(folder)["photos"]:
        pictures |= camera.pictures_in((folder / photo["file"]).read_bytes(), [Card.of(photo["cards"][0])], False)
    return camera.teach(pictures)


def add_pack(phone, pack):
    """Gives its link."""
    return phone.run(_ADD_PACK, base64.b64encode(pack.to_bytes()).decode())


def compare(phone, app, folder, teach=True, every=1):
    """For the phone and then the native app: the cards found and the cards right, in percent."""
    labels, on_phone, natively = labels_of(folder), {}, {}
    if teach and "teach" in labels:
        pack = taught(folder.parent / labels["teach"])
        on_phone["pack"] = add_pack(phone, pack)
        natively["pack"] = keep_pack(context(app).store, "", pack, CardStyle("italian")).stored.link
    photos = labels["photos"][::every]
    files = [(folder / photo["file"]).read_bytes() for photo in photos]
    client = app.test_client()
    return (
        _figures(photos, [phone.api("POST", "/read", on_phone, photo=file)[1] for file in files]),
        _figures(
            photos,
            [
                client.post("/api/v1/read", data={**natively, "photo": (io.BytesIO(file), "photo")}).json
                for file in files
            ],
        ),
    )


def _figures(photos, readings):
    labelled = read = both = 0
    for photo, reading in zip(photos, readings, strict=True):
        assert "cards" in reading, (photo["file"], reading)
        cards = {card["card"] for card in reading["cards"]} - set(photo.get("optional", []))
        labelled, read, both = (
            labelled + len(set(photo["cards"])),
            read + len(cards),
            both + len(cards & set(photo["cards"])),
        )
    return 100 * both / labelled, 100 * both / max(read, 1)
