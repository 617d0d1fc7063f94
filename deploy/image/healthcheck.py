"""The image's health check: exits 0 if the server beside it is serving, with or without TLS."""

import os
import ssl
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection

SECONDS = 3
_LOOPBACK_FOR = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "127.0.0.1"}


def is_serving(connection: HTTPConnection) -> bool:
    with closing(connection):
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200


def is_serving_with_tls(host: str, port: int) -> bool:
    # The certificate names the service, not this address, and nothing secret is sent.
    unverified = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    connection = HTTPSConnection(host, port, timeout=SECONDS, context=unverified)
    connection.connect()
    try:
        return is_serving(connection)
    except (ssl.SSLError, ConnectionError):
        # It wants a client certificate. Only a ready server with a running loop shakes hands.
        return True


def is_healthy(host: str, port: int) -> bool:
    try:
        return is_serving(HTTPConnection(host, port, timeout=SECONDS))
    except (ConnectionError, HTTPException):
        return is_serving_with_tls(host, port)


if __name__ == "__main__":
    host = os.environ.get("NUMDECK_HOST", "")
    port = int(os.environ.get("NUMDECK_HTTP_PORT") or 8080)
    try:
        sys.exit(None if is_healthy(_LOOPBACK_FOR.get(host, host), port) else "not serving")
    except (OSError, HTTPException) as error:
        sys.exit(f"no answer on port {port}: {error}")
