"""OpenAPI 3.1, derived from the protos and the table of RPCs."""

from importlib.metadata import version
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from numdeck import v1
from numdeck_service.api.rpcs import RPCS, SERVICE, Rpc
from numdeck_service.checks import LONGEST_LIST
from numdeck_service.contract import comment, comments, is_duration, map_value
from numdeck_service.server.http.rest import TIMEOUT_HEADER

Schema = dict[str, Any]

_SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
}
_FAILURES = {
    "400": "The request is wrong, or no deal meets it.",
    "401": "The API key is missing or wrong.",
    "413": "The request or its response would be past 4 MiB.",
    "415": "The Content-Encoding is neither gzip nor deflate.",
    "429": "The server is busy (with Retry-After), or the call is too much work (without).",
    "503": "The worker has too many connections.",
    "504": f"The time given in {TIMEOUT_HEADER} has passed.",
}
_HEADERS = {
    "X-Request-ID": ({"type": "string"}, "An ID for this call, which is logged and sent back."),
    TIMEOUT_HEADER: ({"type": "number", "exclusiveMinimum": 0}, "Seconds until the work stops."),
}


def document(needs_key: bool) -> Schema:
    schemas: dict[str, Schema] = {}
    paths = {rpc.path: {rpc.verb.lower(): _operation(rpc, schemas)} for rpc in RPCS}
    schemas["ErrorResponse"] = _error_response(schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "numdeck",
            "version": version("numdeck"),
            "description": comment(SERVICE),
        },
        "paths": paths,
        "security": [{"apiKey": []}] if needs_key else [],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(rpc: Rpc, schemas: dict[str, Schema]) -> Schema:
    method = SERVICE.methods_by_name[rpc.name]
    failure = {"$ref": "#/components/schemas/ErrorResponse"}
    operation: Schema = {
        "operationId": rpc.name,
        "summary": comment(method),
        "parameters": [
            {"name": name, "in": "header", "schema": schema, "description": description}
            for name, (schema, description) in _HEADERS.items()
        ],
        "responses": {
            "200": _content(comment(method.output_type), _refer(method.output_type, schemas)),
            **{status: _content(meaning, failure) for status, meaning in _FAILURES.items()},
        },
    }
    if rpc.verb == "POST":
        request = _refer(method.input_type, schemas)
        body = _content(comment(method.input_type), request, example=rpc.example)
        operation["requestBody"] = body
    return operation


def _content(description: str, schema: Schema, **more: Any) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema, **more}}}


def _refer(kind: Descriptor | EnumDescriptor, schemas: dict[str, Schema]) -> Schema:
    """A reference to a message or enum, which is added to `schemas` if it is new."""
    if kind.name not in schemas:
        is_enum = isinstance(kind, EnumDescriptor)
        schemas[kind.name] = _enum(kind) if is_enum else _message(kind, schemas)  # type: ignore[arg-type]
    return {"$ref": f"#/components/schemas/{kind.name}"}


def _enum(enum: EnumDescriptor) -> Schema:
    names = [value.name for value in enum.values]
    meanings = [f"- `{name}`: {comments()[f'{enum.full_name}.{name}']}" for name in names]
    return {"type": "string", "enum": names, "description": "\n".join([comment(enum), *meanings])}


def _message(message: Descriptor, schemas: dict[str, Schema]) -> Schema:
    properties = {
        field.json_name: _field(field, schemas) | {"description": comment(field)}
        for field in message.fields
    }
    schema = {"type": "object", "description": comment(message), "properties": properties}
    if any(len(oneof.fields) == len(properties) > 1 for oneof in message.oneofs):
        return schema | {"additionalProperties": False, "maxProperties": 1}
    return schema | {"additionalProperties": False}


def _field(field: FieldDescriptor, schemas: dict[str, Schema]) -> Schema:
    if value := map_value(field):
        return {"type": "object", "additionalProperties": _field(value, schemas)}
    if is_duration(field):
        return {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"}
    kind = field.message_type or field.enum_type
    one = _refer(kind, schemas) if kind else _SCALARS[field.type]
    return {"type": "array", "items": one, "maxItems": LONGEST_LIST} if field.is_repeated else one


def _error_response(schemas: dict[str, Schema]) -> Schema:
    details = []
    for kind in (v1.ErrorInfo, v1.BadRequest, v1.RetryInfo):
        detail = _message(kind.DESCRIPTOR, schemas)
        url = f"type.googleapis.com/google.rpc.{kind.DESCRIPTOR.name}"
        detail["properties"]["@type"] = {"type": "string", "const": url}
        details.append(detail | {"required": ["@type"]})
    fields = {
        "code": {"type": "integer", "description": "The HTTP status."},
        "status": {"type": "string", "description": "The name of the gRPC status."},
        "message": {"type": "string", "description": "What is wrong, for a developer."},
        "details": {"type": "array", "items": {"oneOf": details}},
    }
    return {
        "type": "object",
        "description": "A failed call, in the form of Google's AIP-193.",
        "properties": {"error": {"type": "object", "properties": fields, "required": [*fields]}},
        "required": ["error"],
    }
