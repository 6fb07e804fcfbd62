"""The steps and photos that a live page sends, checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from flask import request

from sweepkeeper.service.drafts.steps import Photo, SentBatch, StepBatch, Way, check_length
from sweepkeeper.service.schemas import Choice, Input, Whole, load
from sweepkeeper.store import limits
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.web.http.inputs import json_body, value
from sweepkeeper.web.http.uploads import read_upload

Converter = Callable[[Mapping[str, Any]], dict[str, Any]]
"""Gives today's form of a batch from formats 1 and 2, which is known by its `key`."""


class _Shown(Input):
    way = Choice(*get_args(Way), load_default=None)
    shown = Whole(1, limits.DRAFTS, load_default=None)


@dataclass(frozen=True)
class Sent:
    batch: StepBatch
    way: Way | None  # in which the phone shows the round
    shown: int | None  # the deal whose screens it has open, if any
    is_earlier: bool


def sent_batch(todays: Converter) -> Sent:
    check_length((data := json_body()).get("steps"))
    if "key" in data:
        return Sent(load(SentBatch(), todays(data)), None, None, is_earlier=True)
    return Sent(load(SentBatch(), data), **load(_Shown(), data), is_earlier=False)


def sent_photo(pack: str | None, todays: Converter) -> tuple[PhotoReading, StepBatch | None]:
    """What the photo shows, and its steps, unless it would add nothing but doubts."""
    form: dict[str, Any] = request.form.to_dict()
    if "key" in form:
        numbers = load(Input.from_dict({name: Whole(0, 10**9) for name in ("known", "settled")})(), form)
        form |= todays({"key": form["key"], **numbers})
    step = {**form, "do": "photo", "id": form.get("name"), "whose": form.get("side")}
    batch: StepBatch = load(SentBatch(), {**form, "steps": [step]})
    (photo,), height = batch.steps, value(request.form, "height", Whole(0, 10**8, load_default=None))
    assert isinstance(photo, Photo)
    reading = read_upload(pack)
    if not reading.detections or "unknown-pack" in reading.flaws:
        return reading, None
    photo = replace(photo, height=height, several=None, read=True)
    return reading, replace(batch, steps=[photo], readings={photo.name: reading})
