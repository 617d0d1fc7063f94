"""The RPCs, whatever the transport. Each converts a request to a call of a game, and back."""

from numdeck_service.api.errors import CallError
from numdeck_service.api.rpcs import RPCS, Rpc, rpc_for
from numdeck_service.api.service import Service

__all__ = ["RPCS", "CallError", "Rpc", "Service", "rpc_for"]
