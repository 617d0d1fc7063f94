"""The requests that the flags ask for."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import click
from google.protobuf.message import Message

from numdeck_service.api import CallError, rpc_for
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.cli.load.driver import Plan
from numdeck_service.cli.load.mixes import MIXES, USUAL_MAX_P99, answer_here, mix
from numdeck_service.cli.load.remote import server_catalogue
from numdeck_service.cli.load.report import Summary
from numdeck_service.cli.load.request_file import read_requests
from numdeck_service.cli.load.transports import Target
from numdeck_service.cli.requests import file_error
from numdeck_service.poker import PokerGame
from numdeck_service.variants import Catalogue


@dataclass(frozen=True)
class Workload:
    """Requests, and what they were made from."""

    requests: Sequence[Message]
    catalogue: Catalogue | None
    """The server's variants, unless the requests need only the presets of a usual mix."""
    mix: str | None = None
    seed: str | None = None
    variants: Sequence[str] = ()
    file: str | None = None

    @property
    def max_p99(self) -> float:
        return MIXES[self.mix].max_p99 if self.mix else USUAL_MAX_P99

    def settings(self) -> Summary:
        return {
            "mix": self.mix,
            "seed": self.seed,
            "variants": list(self.variants),
            "requests": self.file,
            "requestsDigest": self._digest() if self.file else None,
            "distinct": len(self.requests),
        }

    def _digest(self) -> str:
        """The same for the same requests, however their file is named and laid out."""
        digest = hashlib.sha256()
        for request in self.requests:
            digest.update(rpc_for(request).name.encode())
            digest.update(request.SerializeToString(deterministic=True))
        return digest.hexdigest()[:16]


def from_mix(
    target: Target,
    plan: Plan,
    name: str | None,
    seed: str,
    distinct: int | None,
    variants: Sequence[str],
) -> Workload:
    """Without a name, the solver's mix, or the class's if a variant is of poker."""
    catalogue = server_catalogue(target, plan.timeout) if variants else None
    has_poker = catalogue and any(isinstance(catalogue.find(v), PokerGame) for v in variants)
    name = name or ("class" if has_poker else "solver")
    size = distinct or MIXES[name].size
    try:
        requests = mix(name, seed, min(size, plan.count or size), variants, catalogue)
    except CallError as error:
        message = f"the {name} mix cannot be played with {', '.join(variants)}: {error}"
        raise click.ClickException(message) from None
    return Workload(requests, catalogue, name, seed, variants)


def from_file(target: Target, plan: Plan, name: str, may_fail: bool) -> Workload:
    """Unless calls `may_fail`, a request that the server would refuse is an error at once."""
    listed = read_requests(name)
    catalogue = server_catalogue(target, plan.timeout)
    for place, request in [] if may_fail else listed:
        try:
            if request.ByteSize() > MAX_MESSAGE_BYTES:
                raise CallError.too_large("request")
            answer_here(request, catalogue)
        except CallError as error:
            raise file_error(name, f"{place}: {error} (--max-errors sends it anyway)") from None
    return Workload([request for _, request in listed], catalogue, file=name)
