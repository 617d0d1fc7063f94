"""What is noted about a call."""

import logging
import re
import time
from collections.abc import Mapping
from random import getrandbits

from numdeck_service.api.errors import CallError, Reason
from numdeck_service.errors import InvalidError

Headers = Mapping[bytes, bytes]
"""A request's, by their names in lower case. Few are read, so they are left as they were sent."""

REQUEST_ID = "x-request-id"
REQUEST_ID_HEADER = REQUEST_ID.encode()
_is_valid_request_id = re.compile(rb"[\w.:;/=+@-]{1,128}").fullmatch

log = logging.getLogger(__name__)


class CallRecord:
    """One call, from its arrival until `Telemetry.finish`."""

    status = "OK"
    reason: "Reason.ValueType | None" = None
    caller = ""
    """The name of its API key."""
    verb, http_status = "", 0
    """On the HTTP port, the request's method and the response's status."""

    def __init__(self, transport: str, method: str, headers: Headers) -> None:
        self.started = time.perf_counter()
        self.transport = transport
        self.method = method
        self.headers = headers
        if (sent := headers.get(REQUEST_ID_HEADER)) and _is_valid_request_id(sent):
            self.request_id = sent.decode()
        else:
            self.request_id = getrandbits(64).to_bytes(8).hex()

    def fail(self, error: Exception) -> CallError:
        """Note why the call failed, and give what its caller should be told."""
        if isinstance(error, InvalidError):
            error = CallError.invalid(error)
        elif not isinstance(error, CallError):
            log.error("a call failed", exc_info=error, extra={"request_id": self.request_id})
            message = f"a fault in the server, logged under request ID {self.request_id}"
            error = CallError(Reason.ERROR_REASON_INTERNAL, message)
        self.status, self.reason = error.code.name, error.reason
        return error.detached()
