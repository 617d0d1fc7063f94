"""A failed call, in the terms that both transports report."""

from datetime import timedelta
from typing import Self

from google.protobuf.any_pb2 import Any
from google.protobuf.message import Message
from grpc import StatusCode

from numdeck import v1
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.errors import InvalidError

Reason = v1.ErrorReason
_CODES = {
    Reason.ERROR_REASON_INVALID_REQUEST: StatusCode.INVALID_ARGUMENT,
    Reason.ERROR_REASON_NO_SUCH_DEAL: StatusCode.FAILED_PRECONDITION,
    Reason.ERROR_REASON_TOO_MUCH_WORK: StatusCode.RESOURCE_EXHAUSTED,
    Reason.ERROR_REASON_DEADLINE_PASSED: StatusCode.DEADLINE_EXCEEDED,
    Reason.ERROR_REASON_OVERLOADED: StatusCode.RESOURCE_EXHAUSTED,
    Reason.ERROR_REASON_TOO_LARGE: StatusCode.RESOURCE_EXHAUSTED,
    Reason.ERROR_REASON_BAD_API_KEY: StatusCode.UNAUTHENTICATED,
    Reason.ERROR_REASON_CANCELLED: StatusCode.CANCELLED,
    Reason.ERROR_REASON_NO_SUCH_ROUTE: StatusCode.NOT_FOUND,
    Reason.ERROR_REASON_INTERNAL: StatusCode.INTERNAL,
}
RETRY_DELAY = timedelta(seconds=1)


class CallError(Exception):
    """Why a call failed. `fault` is the library's error, where a field was wrong."""

    def __init__(
        self, reason: "v1.ErrorReason.ValueType", message: str, fault: InvalidError | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.code = _CODES[reason]
        self.message = message
        self.fault = fault

    @classmethod
    def invalid(cls, fault: InvalidError) -> Self:
        return cls(Reason.ERROR_REASON_INVALID_REQUEST, str(fault), fault)

    @classmethod
    def too_large(cls, what: str, most: int = MAX_MESSAGE_BYTES) -> Self:
        message = f"the {what} must be at most {most >> 20} MiB: ask for less"
        return cls(Reason.ERROR_REASON_TOO_LARGE, message)

    @classmethod
    def overloaded(cls) -> Self:
        return cls(Reason.ERROR_REASON_OVERLOADED, "the server is busy: try again in a second")

    @classmethod
    def deadline_passed(cls) -> Self:
        message = "the call's deadline came before its work was done"
        return cls(Reason.ERROR_REASON_DEADLINE_PASSED, message)

    @classmethod
    def cancelled(cls) -> Self:
        return cls(Reason.ERROR_REASON_CANCELLED, "the caller went away")

    def detached(self) -> Self:
        """This error with no traceback, which would keep its request in memory, parsed."""
        self.__traceback__ = self.__context__ = None
        if self.fault:
            self.fault.__traceback__ = self.fault.__context__ = None
        return self

    @property
    def is_overload(self) -> bool:
        return self.reason == Reason.ERROR_REASON_OVERLOADED

    def details(self) -> dict[str, Message]:
        """The details by type URL: google.rpc's, since our messages match those on the wire."""
        info = v1.ErrorInfo(reason=Reason.Name(self.reason), domain="numdeck")
        details: list[Message] = [info]
        if self.fault:
            info.metadata.update(field=self.fault.field, allowed=self.fault.allowed)
            if self.fault.sent is not None:
                info.metadata["sent"] = self.fault.sent
            details.append(v1.BadRequest(field_violations=self._violations()))
        if self.is_overload:
            retry = v1.RetryInfo()
            retry.retry_delay.FromTimedelta(RETRY_DELAY)
            details.append(retry)
        return {f"type.googleapis.com/google.rpc.{d.DESCRIPTOR.name}": d for d in details}

    def as_status(self) -> v1.Status:
        packed = [Any(type_url=u, value=d.SerializeToString()) for u, d in self.details().items()]
        return v1.Status(code=self.code.value[0], message=self.message, details=packed)

    def as_result(self) -> v1.Error:
        return v1.Error(
            code=self.code.value[0],
            status=self.code.name,
            message=self.message,
            reason=self.reason,
            field_violations=self._violations(),
        )

    def _violations(self) -> list[v1.FieldViolation]:
        if not self.fault:
            return []
        return [v1.FieldViolation(field=self.fault.field, description=self.fault.description)]
