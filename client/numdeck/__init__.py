"""The numdeck client. Its messages and enums are in `numdeck.v1`."""

from numdeck._client import AsyncClient, Client, Tls
from numdeck._errors import InvalidRequestError, NumdeckError, OverloadedError
from numdeck._methods import Methods

__all__ = [
    "AsyncClient",
    "Client",
    "InvalidRequestError",
    "Methods",
    "NumdeckError",
    "OverloadedError",
    "Tls",
]
