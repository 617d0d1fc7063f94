"""What the load tester asks a server, apart from the load."""

from contextlib import closing

from google.protobuf import json_format
from google.protobuf.message import DecodeError

from numdeck import v1
from numdeck_service.api.variants import catalogue_of
from numdeck_service.cli.load.driver import Driver
from numdeck_service.cli.load.transports import OK, Outcome, Target
from numdeck_service.errors import clip
from numdeck_service.variants import Catalogue

_LONGEST_DETAIL = 300
_LONGEST_VERSION = 80


class UnreachableError(Exception):
    """The first call failed, so no load was sent."""


def probe(driver: Driver) -> None:
    """Make one call first, so that a wrong port or key is one error and not thousands."""
    outcome = driver.call(v1.ScoreHandRequest(number="142"))
    if outcome[0] not in (OK, "RESOURCE_EXHAUSTED"):
        raise _unreachable(outcome)


def server_catalogue(target: Target, timeout: float) -> Catalogue:
    """The server's variants, so that requests are made and checked here under its rules."""
    listed = _list_variants(target, timeout)
    try:
        return catalogue_of(listed)
    except (ValueError, LookupError, TypeError) as error:
        raise _unreadable(error) from None


def server_version(target: Target, timeout: float) -> str | None:
    """None if the server is too busy to say."""
    try:
        return clip(_list_variants(target, timeout).version, _LONGEST_VERSION)
    except UnreachableError:
        return None


def _list_variants(target: Target, timeout: float) -> v1.ListVariantsResponse:
    request = v1.ListVariantsRequest()
    with closing(Driver(target, [], 1, timeout)) as driver:
        status, response = outcome = driver.call(request)
    if status != OK:
        raise _unreachable(outcome)
    try:
        listed = driver.transport.decode(request, response)
        return json_format.ParseDict(listed, v1.ListVariantsResponse(), ignore_unknown_fields=True)
    except (ValueError, TypeError, DecodeError, json_format.Error) as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> UnreachableError:
    return UnreachableError(f"this release cannot read its variants: {error}")


def _unreachable(outcome: Outcome) -> UnreachableError:
    status, detail = outcome
    return UnreachableError(f"{status}: {detail[:_LONGEST_DETAIL].decode(errors='replace')}")
