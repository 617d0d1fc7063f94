"""OpenAPI 3.1, derived from the protos and the table of RPCs."""

from importlib.metadata import version
from typing import Any

from numdeck_service.api.rpcs import RPCS, SERVICE, Rpc
from numdeck_service.contract import comment
from numdeck_service.server.http.openapi.errors import FAILURES, refer_to_error
from numdeck_service.server.http.openapi.presence import Form
from numdeck_service.server.http.openapi.schemas import Schema, Schemas
from numdeck_service.server.http.rest import TIMEOUT_HEADER

_HEADERS = {
    "X-Request-ID": ({"type": "string"}, "An ID for this call, which is logged and sent back."),
    TIMEOUT_HEADER: ({"type": "number", "exclusiveMinimum": 0}, "Seconds until the work stops."),
}


def document(needs_key: bool) -> Schema:
    schemas = Schemas()
    # Requests come first, so a message that goes both ways has its plain name as it is sent.
    bodies = {rpc: _request_body(rpc, schemas) for rpc in RPCS if rpc.verb == "POST"}
    error = refer_to_error(schemas)
    failures = {status: _content(meaning, error) for status, meaning in FAILURES.items()}
    paths = {
        rpc.path: {rpc.verb.lower(): _operation(rpc, bodies.get(rpc), failures, schemas)}
        for rpc in RPCS
    }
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
            "schemas": dict(sorted(schemas.by_name.items())),
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
        },
    }


def _request_body(rpc: Rpc, schemas: Schemas) -> Schema:
    request = SERVICE.methods_by_name[rpc.name].input_type
    body = _content(comment(request), schemas.refer(request, Form.REQUEST), example=rpc.example)
    # No body is read as {}, which will do unless a field is needed.
    schema = schemas.by_name[request.name]
    return body | {"required": "required" in schema or "oneOf" in schema}


def _operation(rpc: Rpc, body: Schema | None, failures: Schema, schemas: Schemas) -> Schema:
    method = SERVICE.methods_by_name[rpc.name]
    response = schemas.refer(method.output_type, Form.RESPONSE)
    operation = {
        "operationId": rpc.name,
        "summary": comment(method),
        "parameters": [
            {"name": name, "in": "header", "schema": schema, "description": description}
            for name, (schema, description) in _HEADERS.items()
        ],
        "responses": {"200": _content(comment(method.output_type), response), **failures},
    }
    return operation | {"requestBody": body} if body else operation


def _content(description: str, schema: Schema, **more: Any) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema, **more}}}
