"""The statuses and the body of a failed call."""

from google.protobuf.descriptor import Descriptor

from numdeck import v1
from numdeck_service.server.http.openapi.presence import Form
from numdeck_service.server.http.openapi.schemas import Schema, Schemas
from numdeck_service.server.http.rest import TIMEOUT_HEADER

FAILURES = {
    "400": "The request is wrong, or no deal meets it.",
    "401": "The API key is missing or wrong.",
    "413": "The request or its response would be past 4 MiB.",
    "415": "The `Content-Encoding` is neither gzip nor deflate.",
    "429": "The server is busy (with `Retry-After`), or the call is too much work (without).",
    "500": "A fault in the server. Report it, with the `X-Request-ID`.",
    "503": "A balancer in front of the server has no replica that is serving.",
    "504": f"The time given in `{TIMEOUT_HEADER}` has passed.",
}


def refer_to_error(schemas: Schemas) -> Schema:
    """A reference to the body that `Rest.error_reply` writes."""
    kinds = v1.ErrorInfo, v1.BadRequest, v1.RetryInfo
    fields = {
        "code": {"type": "integer", "description": "The HTTP status."},
        "status": {"type": "string", "description": "The name of the gRPC status."},
        "message": {"type": "string", "description": "What is wrong, for a developer."},
        "details": {
            "type": "array",
            "items": {"oneOf": [_refer_to_detail(kind.DESCRIPTOR, schemas) for kind in kinds]},
            "description": "An `ErrorInfo`, then a `BadRequest` or `RetryInfo` where one applies.",
        },
    }
    status = schemas.add("ErrorStatus", _object("Why a call failed.", fields))
    error = {"error": status | {"description": "The failure."}}
    about = "A failed call, in the form of Google's AIP-193."
    return schemas.add("ErrorResponse", _object(about, error))


def _refer_to_detail(message: Descriptor, schemas: Schemas) -> Schema:
    detail = schemas.message(message, Form.RESPONSE)
    url = f"type.googleapis.com/google.rpc.{message.name}"
    fields = {"@type": {"type": "string", "const": url, "description": f"Always `{url}`."}}
    fields |= detail["properties"]
    if "reason" in fields:  # text in the proto, since it is in google.rpc's
        reasons = schemas.refer_to_enum(v1.ErrorReason.DESCRIPTOR)
        fields["reason"] = reasons | {"description": fields["reason"]["description"]}
    required = ["@type", *detail["required"]]
    return schemas.add(message.name, detail | {"properties": fields, "required": required})


def _object(description: str, fields: Schema) -> Schema:
    required = [*fields]
    return {
        "type": "object",
        "description": description,
        "properties": fields,
        "required": required,
    }
