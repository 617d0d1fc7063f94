"""One plain function for each RPC, message in and message out, whatever the transport."""

from numdeck_service.api.errors import CallError
from numdeck_service.api.rpcs import RPCS, Rpc, rpc_for
from numdeck_service.api.service import Service

__all__ = ["RPCS", "CallError", "Rpc", "Service", "rpc_for"]
