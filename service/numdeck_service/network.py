"""How addresses and API keys are written, for the server and its callers alike."""

import re


def address(host: str, port: int) -> str:
    """A host and port as one text, with brackets round an IPv6 address."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def check_api_key(key: str) -> str:
    """Raise ValueError, without showing the key, unless it fits in a header."""
    if not re.fullmatch(r"[!-~]+", key):
        raise ValueError("a key must be printable ASCII with no spaces")
    return key
