"""What a request carries, checked."""

from collections.abc import Mapping
from typing import Any

from flask import abort, request
from marshmallow import fields, validate

from sweepkeeper.service.documents import read_object
from sweepkeeper.service.schemas import Input, load
from sweepkeeper.store import limits

# Browsers take a second slash, or a backslash, for the start of another site's name.
_OWN_PATH = validate.Regexp(r"/(?!/)[!-\[\]-~]{0,1000}\Z")


def json_body() -> dict[str, Any]:
    """The request's JSON object. Its Content-Type is not looked at, as `curl -d` sends the wrong one."""
    request.max_content_length = limits.BODY_BYTES
    if (request.content_length or 0) > limits.BODY_BYTES:
        abort(413)
    return read_object(request.get_data())


def own_path(sent: Mapping[str, str], name: str) -> str | None:
    """An address on this site to go on to, if one was sent."""
    path: str | None = value(sent, name, fields.String(validate=_OWN_PATH, load_default=None))
    return path


def value(sent: Mapping[str, str | list[str]], name: str, field: fields.Field[Any]) -> Any:
    """One value of a form or an address. Left empty, it counts as not sent."""
    return load(Input.from_dict({name: field})(), {name: sent[name]} if sent.get(name) else {})[name]
