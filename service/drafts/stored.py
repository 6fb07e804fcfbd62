"""Drafts as the store keeps them: a JSON document, with what each photo showed attached to it."""

import json
from collections.abc import Mapping
from typing import Any

from sweepkeeper.scorer.rounds import stored_round
from sweepkeeper.service.drafts.deal import Deal
from sweepkeeper.service.drafts.draft import Draft
from sweepkeeper.service.drafts.photos import Readings
from sweepkeeper.service.drafts.steps import Photo, all_of, step_data, step_of
from sweepkeeper.store import limits, records
from sweepkeeper.store.store import Store
from sweepkeeper.store.values import within
from sweepkeeper.vision.detections import PhotoReading

FORMAT = 3


def deal_data(deal: Deal) -> dict[str, Any]:
    return {"format": FORMAT, **vars(deal), "draft": _draft_data(deal.draft), "closed": _draft_data(deal.closed)}


def _draft_data(draft: Draft | None) -> dict[str, Any] | None:
    if draft is None:
        return None
    statements, base = [step_data(it) for it in draft.statements], draft.base and draft.base.to_data()
    return {**vars(draft), "statements": statements, "base": base, "aside": _draft_data(draft.aside)}


def deal_of(document: Mapping[str, Any]) -> Deal:
    draft, closed = _draft_of(document["draft"]), _draft_of(document["closed"])
    return Deal(draft, closed, tuple(document["heard"]), document["changed"], document["was"])


def _draft_of(data: Mapping[str, Any] | None) -> Draft | None:
    if data is None:
        return None
    parts: dict[str, Any] = {name: tuple(data[name]) for name in ("sweeps", "extra")}
    parts |= {"statements": tuple(map(step_of, data["statements"])), "aside": _draft_of(data["aside"])}
    return Draft(**{**data, **parts, "base": data["base"] and stored_round(data["base"])})


def photos_in(deal: Deal) -> set[str]:
    drafts = (deal.draft, deal.draft and deal.draft.aside, deal.closed)
    return {photo.name for draft in drafts if draft for photo in all_of(Photo, draft.statements)}


def readings_of(store: Store, row: records.Draft | None) -> dict[str, PhotoReading]:
    if row is None or not row.id or '"photo"' not in json.dumps(row.document):
        return {}
    return {name: PhotoReading.from_data(json.loads(it)) for name, it in store.drafts.attachments(row.id).items()}


def keep_readings(store: Store, draft_id: str, deal: Deal, old: Readings, new: Readings) -> None:
    """Attaches the new photos, and drops those that are in no draft any more."""
    within("photos", limits.PHOTOS_A_ROUND, len(all_of(Photo, deal.draft.statements if deal.draft else ())))
    used = photos_in(deal)
    for name in old.keys() - used:
        store.drafts.detach(draft_id, name)
    for name in used & new.keys():
        store.drafts.attach(draft_id, name, json.dumps(new[name].to_data()).encode())
