"""Failed calls as exceptions that show the field at fault."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import grpc

from numdeck import v1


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
    details = {detail.type_url.rpartition(".")[2]: detail.value for detail in status.details}

    kind, retry_after = NumdeckError, None
    if failure.code() is grpc.StatusCode.INVALID_ARGUMENT:
        kind = InvalidRequestError
    elif "RetryInfo" in details:
        kind = OverloadedError
        retry_after = (
            v1.RetryInfo.FromString(details["RetryInfo"]).retry_delay.ToMilliseconds() / 1e3
        )
    return kind(
        failure.code(),
        failure.details() or "",
        v1.ErrorInfo.FromString(details.get("ErrorInfo", b"")).reason,
        v1.BadRequest.FromString(details.get("BadRequest", b"")).field_violations,
        retry_after,
        trailers.get("x-request-id", ""),
    )
