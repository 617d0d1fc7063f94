"""Failed calls as exceptions that show the field at fault."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import grpc

from numdeck import v1

_CODES = {code.value[0]: code for code in grpc.StatusCode}


class NumdeckError(Exception):
    """A call failed."""

    def __init__(
        self,
        code: grpc.StatusCode,
        message: str,
        reason: str = "",
        field_violations: Sequence[v1.FieldViolation] = (),
        retry_after: float | None = None,
        request_id: str = "",
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.reason = reason
        """The name of a `v1.ErrorReason`; empty if the failure was not the service's own."""
        self.field_violations = list(field_violations)
        self.retry_after = retry_after
        """The seconds that a busy server asks the caller to wait."""
        self.request_id = request_id
        """What the server's log calls this call."""

    @staticmethod
    def from_status(status: v1.Status, request_id: str = "") -> NumdeckError:
        """The error, of the fitting subclass, that a status and its details describe."""
        code = _CODES[status.code]
        details = {detail.type_url.rpartition(".")[2]: detail.value for detail in status.details}
        kind, retry_after = NumdeckError, None
        if code is grpc.StatusCode.INVALID_ARGUMENT:
            kind = InvalidRequestError
        elif "RetryInfo" in details:
            delay = v1.RetryInfo.FromString(details["RetryInfo"]).retry_delay
            kind, retry_after = OverloadedError, delay.ToMilliseconds() / 1e3
        reason = v1.ErrorInfo.FromString(details.get("ErrorInfo", b"")).reason
        violations = v1.BadRequest.FromString(details.get("BadRequest", b"")).field_violations
        return kind(code, status.message, reason, violations, retry_after, request_id)

    @property
    def field(self) -> str | None:
        """The path of the field at fault, as in JSON: "players[1].hands[0].cards"."""
        return self.field_violations[0].field if self.field_violations else None

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


class InvalidRequestError(NumdeckError):
    """The request is wrong, at `field`."""


class OverloadedError(NumdeckError):
    """The server is busy. The same call may succeed after `retry_after` seconds."""


def translate(failure: Any) -> NumdeckError:
    """Read a failed call of either grpc or grpc.aio."""
    trailers = {key: value for key, value in failure.trailing_metadata() or ()}  # noqa: C416 (aio's is no mapping)
    status = v1.Status.FromString(trailers.get("grpc-status-details-bin", b""))
    status.code, status.message = failure.code().value[0], failure.details() or ""
    return NumdeckError.from_status(status, trailers.get("x-request-id", ""))
