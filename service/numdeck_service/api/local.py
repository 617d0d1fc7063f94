"""The client's methods, answered in this process."""

import math
from os import PathLike
from typing import Any, Self

from google.protobuf.message import Message

from numdeck import Methods, NumdeckError
from numdeck_service.api.errors import CallError
from numdeck_service.api.limits import MAX_MESSAGE_BYTES, WORK_SECONDS
from numdeck_service.api.rpcs import rpc_for
from numdeck_service.api.service import Service
from numdeck_service.variants import load_catalogue


class LocalClient(Methods):
    """`numdeck.Client`'s methods, responses and errors, with no server.

    It can be pickled, with its variants, and shared by threads.
    """

    def __init__(
        self,
        variants: str | PathLike[str] | None = None,
        *,
        timeout: float | None = 15.0,
        work_seconds: float = WORK_SECONDS,
    ) -> None:
        """`variants` and `work_seconds` are the server's settings, and `timeout` is the client's.

        Raises VariantFileError for a folder of variants that cannot be used.
        """
        self._service = Service(load_catalogue(variants), work_seconds)
        self._timeout = math.inf if timeout is None else timeout

    def call(
        self, request: Message, *, timeout: float | None = None, request_id: str | None = None
    ) -> Any:
        """Answer any request of `numdeck.v1`, or raise NumdeckError."""
        try:
            if request.ByteSize() > MAX_MESSAGE_BYTES:
                raise CallError.too_large("request")
            time_left = self._timeout if timeout is None else timeout
            return self._service.call(rpc_for(request), request, time_left)
        except CallError as error:
            raise NumdeckError.from_status(error.as_status(), request_id or "") from None

    def close(self) -> None:
        """There is no connection to close."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
