"""Building a request from keyword arguments."""

from collections.abc import Mapping
from typing import Any

import grpc
from google.protobuf.message import Message

from numdeck import v1
from numdeck._errors import InvalidRequestError


def build(kind: type[Message], **fields: Any) -> Message:
    """The request, or an error that names the argument at fault, as protobuf's own do not."""
    request = kind()
    for name, value in fields.items():
        if value is not None:
            try:
                _check(kind.DESCRIPTOR, {name: value})
                request.MergeFrom(kind(**{name: value}))
            except (TypeError, ValueError) as error:
                field = kind.DESCRIPTOR.fields_by_name[name].json_name
                raise _invalid(field, f"cannot be {value!r:.80}: {error}") from None
    return request


def _check(message: Any, fields: object) -> None:
    """Refuse what protobuf would silently misread: text for a list, or two members of a oneof."""
    if not isinstance(fields, Mapping):
        return
    for oneof in message.oneofs:
        if len(given := [f.name for f in oneof.fields if fields.get(f.name) is not None]) > 1:
            raise ValueError(f"{given[0]} cannot go with {given[1]}")
    for name, value in fields.items():
        if field := message.fields_by_name.get(name):
            # Protobuf 5 and 7 share no plainer way to ask whether a field is a list.
            if isinstance(value, str) and field.default_value == []:
                raise TypeError(f"{name} must be a list")
            if field.message_type:
                for item in value if isinstance(value, list | tuple) else [value]:
                    _check(field.message_type, item)


def _invalid(field: str, description: str) -> InvalidRequestError:
    return InvalidRequestError(
        grpc.StatusCode.INVALID_ARGUMENT,
        f"{field}: {description}",
        "ERROR_REASON_INVALID_REQUEST",
        [v1.FieldViolation(field=field, description=description)],
    )
