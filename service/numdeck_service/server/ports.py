"""Claiming the two ports. gRPC would quietly share a taken one, so that is checked here."""

import ipaddress
import socket
import sys

from numdeck_service.flags import names
from numdeck_service.network import address
from numdeck_service.server.settings import Settings, SettingsError

PORTS = ("grpc_port", "http_port")


def cannot_listen(settings: Settings, setting: str, cause: str) -> SettingsError:
    where = address(settings.host, getattr(settings, setting))
    return SettingsError(f"cannot listen on {where}: {cause}; see --host and {names(setting)}")


def is_loopback(reserved: socket.socket) -> bool:
    return ipaddress.ip_address(reserved.getsockname()[0].partition("%")[0]).is_loopback


def reserve(settings: Settings, setting: str) -> socket.socket:
    """Hold a free port, without listening, against any server but this one's workers."""
    with listen(settings, setting, shared=False) as probe:
        family, where = probe.family, probe.getsockname()
    held = socket.socket(family)
    if sys.platform != "win32":
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    held.bind(where)
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    return held


def listen(settings: Settings, setting: str, shared: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server(
            (settings.host, getattr(settings, setting)),
            family=family,
            backlog=4096,
            reuse_port=shared,
            dualstack_ipv6=settings.host == "::",
        )
    except (OSError, ValueError, TypeError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (while")[0]
        raise cannot_listen(settings, setting, cause.lower()) from None
