"""A client or REST behind one function: JSON in, and JSON or a RefusedError out."""

from dataclasses import dataclass

import pytest
from google.protobuf import json_format
from google.rpc.error_details_pb2 import BadRequest, ErrorInfo

from numdeck import NumdeckError
from numdeck_service.api import RPCS

BY_NAME = {rpc.name: rpc for rpc in RPCS}
TRANSPORTS = ["grpc", "rest", "connect", "grpc-web", "local"]


def over(transport, *more, **options):
    """The parameters of a test that gets its `call` over this transport."""
    marks = [pytest.mark.connectrpc] if transport in ("connect", "grpc-web") else []
    return pytest.param(transport, *more, marks=marks, **options)


@dataclass
class RefusedError(Exception):
    status: str
    message: str
    reason: str
    field: str | None


def refusal(status, message, details):
    """From an error's details: the bytes of each, by the name of its type."""
    info = ErrorInfo.FromString(details.get("google.rpc.ErrorInfo", b""))
    faults = BadRequest.FromString(details.get("google.rpc.BadRequest", b"")).field_violations
    return RefusedError(status, message, info.reason, faults[0].field if faults else None)


def through(client):
    def call(name, request):
        message = json_format.ParseDict(request, BY_NAME[name].request_type())
        try:
            response = client.call(message)
        except NumdeckError as error:
            raise RefusedError(error.code.name, error.message, error.reason, error.field) from None
        return json_format.MessageToDict(response, always_print_fields_with_no_presence=True)

    return call


def over_rest(http):
    def call(name, request):
        rpc = BY_NAME[name]
        response = http.request(rpc.verb, rpc.path, json=request or None)
        if response.is_success:
            return response.json()
        error = response.json()["error"]
        info, *more = error["details"]
        field = next(
            (d["fieldViolations"][0]["field"] for d in more if "fieldViolations" in d), None
        )
        raise RefusedError(error["status"], error["message"], info["reason"], field)

    return call
