"""The one way that input is checked: marshmallow schemas, built from these fields and read with `load`.

A schema judges the shape. Whether a round could have been played is for the scorer to say.
"""

import base64
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields, validate

from sweepkeeper.scorer.refusals import N_, Refusal, quoted, whole_number
from sweepkeeper.store import limits

MOST_SIDES = limits.SIDES


class Input(Schema):
    class Meta:
        unknown = EXCLUDE


class Whole(fields.Integer):
    """A whole number, sent as one or typed in any digits."""

    def __init__(self, least: int, most: int, **options: Any) -> None:
        super().__init__(validate=validate.Range(least, most), **options)
        self.bounds = least, most

    def _deserialize(self, value: Any, *_where: Any, **_options: Any) -> int:
        if (number := whole_number(value, *self.bounds)) is None:
            raise self.make_error("invalid")
        return number


class Choice(fields.String):
    def __init__(self, *choices: str, **options: Any) -> None:
        super().__init__(validate=validate.OneOf(choices), **options)


class Time(fields.AwareDateTime):
    def __init__(self, **options: Any) -> None:
        sane = validate.Range(datetime(1971, 1, 1, tzinfo=UTC), datetime(2999, 12, 31, tzinfo=UTC))
        super().__init__(default_timezone=UTC, validate=sane, **options)

    def _serialize(self, value: datetime | None, *_where: Any, **_options: Any) -> str | None:
        return time_text(value) if value else None


class Base64(fields.Field[bytes]):
    def _deserialize(self, value: Any, *_where: Any, **_options: Any) -> bytes:
        try:
            return base64.b64decode("".join(value.split()), validate=True)
        except (AttributeError, ValueError) as error:
            raise self.make_error("validator_failed") from error

    def _serialize(self, value: bytes | None, *_where: Any, **_options: Any) -> str:
        return base64.b64encode(value or b"").decode()


def time_text(when: datetime) -> str:
    return when.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def load(
    schema: Schema,
    data: Mapping[str, Any],
    code: str = "bad-request",
    template: str = N_("“%(field)s” is missing or cannot be read."),
) -> Any:
    """What the schema makes of the data, or a refusal that names the first field at fault."""
    try:
        return schema.load(data)
    except ValidationError as error:
        raise Refusal(code, template, field=_path(error.messages).lstrip(".")) from error


def _path(messages: object) -> str:
    """As in `rounds[0].crops.7D`."""
    if not isinstance(messages, dict):
        return ""
    key, inner = next(iter(messages.items()))
    step = f"[{key}]" if isinstance(key, int) else "" if key in ("_schema", "key", "value") else f".{quoted(key)}"
    return step + _path(inner)
