"""What the viewfinder sends and is told. Its pile travels with the page, under a seal that any process can check."""

import base64
import hmac
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flask import current_app, request
from marshmallow import fields, validate

from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.service.card_styles import CardStyle
from sweepkeeper.service.dealing import Crops, DealtPile
from sweepkeeper.service.drafts.steps import Photo, SentBatch, StepBatch
from sweepkeeper.service.packs import load_pack
from sweepkeeper.service.schemas import MOST_SIDES, Input, Whole, load
from sweepkeeper.store import limits
from sweepkeeper.vision.moving.tally import Counted, Tally
from sweepkeeper.vision.packs.pack import PICTURE_DIMENSIONS
from sweepkeeper.vision.packs.pictures import is_whole_jpeg
from sweepkeeper.web.http.context import context, store
from sweepkeeper.web.http.inputs import value
from sweepkeeper.web.http.uploads import count_a_read, uploaded_frames
from sweepkeeper.web.i18n.card_names import card_name
from sweepkeeper.web.present.cards import jpeg_url

_CROP_DIMENSIONS = range(1, PICTURE_DIMENSIONS.stop)


class _Sent(Input):
    pile = fields.String(load_default="")
    out = fields.String(load_default="", validate=validate.Regexp(r"([0-9]{1,9}(,[0-9]{1,9})*)?\Z"))


def sent_pile(teaching: bool = False) -> DealtPile:
    """As this server last gave it to the page, less the cards that have been taken out. Without one, a new pile."""
    sent = load(_Sent(), request.form)
    pile = _unsealed(sent["pile"], teaching) if sent["pile"] else DealtPile(Tally(teaching=teaching))
    return pile.taking_out({int(number) for number in sent["out"].split(",") if number})


def answer_to_frame(
    style: CardStyle, teaching: bool = False, verdict_on: Callable[[DealtPile], str] | None = None
) -> dict[str, Any]:
    """A request without a frame only takes cards out, or puts them back. `verdict_on` words what a pile settles."""
    context().frames.take(request.remote_addr)
    pile = before = sent_pile(teaching)
    crops: dict[int, bytes] = {}
    if has_frame := "photo" in request.files:
        frames, pack = _sent_frames(), load_pack(store(), style.pack_id) if style.pack_id else None
        for jpeg, seconds in frames:
            pile, better = pile.after_frame(jpeg, seconds, pack)
            crops |= better
    # A card that is being taught is named by its place, so it is enough that it arrived.
    shown = [Counted(counted.number, None, read=True) for counted in pile.shown] if teaching else pile.shown
    answer = {
        "pile": _sealed(pile, teaching),
        "cards": [_described(counted, style) for counted in shown],
        "crops": {number: jpeg_url(crop) for number, crop in crops.items()},
        "flaws": pile.tally.flaws,
        "heap": pile.tally.is_heap,
    }
    if verdict_on and (pile.held != before.held or not has_frame):
        answer["verdict"] = verdict_on(pile)
    return answer


def _sent_frames() -> list[tuple[bytes, float]]:
    """Each with its time. Several come in one request when the page has had to wait."""
    count, time = len(request.files.getlist("photo")), fields.Float(validate=validate.Range(0, 10**7))
    if count > limits.FRAMES_AT_ONCE:
        raise Refusal("bad-request", N_("“%(field)s” is missing or cannot be read."), field="photo")
    sent = {"seconds": request.form.getlist("seconds")}
    times = value(sent, "seconds", fields.List(time, required=True, validate=validate.Length(equal=count)))
    for _ in times[1:]:  # the request has paid for the first
        context().frames.take(request.remote_addr)
    return list(zip(uploaded_frames(), times, strict=True))


def _described(counted: Counted, style: CardStyle) -> dict[str, object]:
    card = counted.card if counted.read else None
    code, name = (str(card), card_name(style, card)) if card else ("", "")
    return {"number": counted.number, "read": counted.read, "code": code, "name": name}


def sent_crops(pile: DealtPile, dimensions: range = _CROP_DIMENSIONS) -> Crops:
    """Those of a finished pile, which the page has kept. It has none of a card of which no frame gave one."""
    crops = {}
    for counted in pile.held:
        if file := request.files.get(field := f"crop-{counted.number}"):
            crop = file.stream.read(limits.CROP_BYTES + 1)
            if len(crop) > limits.CROP_BYTES or not is_whole_jpeg(crop, dimensions):
                raise Refusal("bad-request", N_("“%(field)s” is missing or cannot be read."), field=field)
            crops[counted.number] = crop
    return crops


def finished_pile() -> StepBatch:
    """The step that gives a dealt pile to its side."""
    form = request.form.to_dict()
    side = value(form, "side", Whole(0, MOST_SIDES - 1, required=True))
    gaps = value(form, "gaps", fields.Boolean(load_default=False))
    step = {**form, "do": "photo", "id": form.get("name"), "whose": side}
    batch: StepBatch = load(SentBatch(), {**form, "steps": [step]})
    (photo,), pile = batch.steps, sent_pile()
    assert isinstance(photo, Photo)
    if not pile.held:
        raise Refusal("no-cards", N_("I saw no cards. Deal the pile again."))
    count_a_read()
    photo = replace(photo, several=None, read=True, gaps=gaps or pile.tally.may_be_miscounted)
    reading = pile.reading(sent_crops(pile))
    return replace(batch, steps=[photo], readings={photo.name: reading})


def _sealed(pile: DealtPile, teaching: bool) -> str:
    packed = zlib.compress(json.dumps(pile.to_data(), separators=(",", ":")).encode())
    return f"{_seal(text := base64.b64encode(packed).decode(), teaching)}.{text}"


def _unsealed(sent: str, teaching: bool) -> DealtPile:
    seal, _, text = sent.partition(".")
    if sent.isascii() and hmac.compare_digest(seal, _seal(text, teaching)):
        with suppress(KeyError, TypeError, ValueError):  # another release sealed it
            return DealtPile.from_data(json.loads(zlib.decompress(base64.b64decode(text))))
    raise Refusal("bad-pile", N_("This pile cannot be continued. Start again, and deal it once more."))


def _seal(text: str, teaching: bool) -> str:
    key = f"{'lesson' if teaching else 'pile'} {current_app.secret_key!r}"
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()
