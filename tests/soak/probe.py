"""Asks both ports for health, on a new connection each time, until its input ends.

Its arguments are the two addresses and, for TLS, the authority's file. It is a process of its own,
so that the load does not slow it. It prints each port's longest wait.
"""

import ssl
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

HTTP, GRPC, *AUTHORITY = sys.argv[1:]
CONTEXT = ssl.create_default_context(cafile=AUTHORITY[0]) if AUTHORITY else None


def ask_http():
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=CONTEXT)
    urllib.request.build_opener(*handlers).open(f"{HTTP}/healthz").close()


def ask_grpc():
    tls = AUTHORITY and grpc.ssl_channel_credentials(Path(AUTHORITY[0]).read_bytes())
    with grpc.secure_channel(GRPC, tls) if tls else grpc.insecure_channel(GRPC) as channel:
        health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=30)


def longest_wait(ask):
    longest = 0
    while True:
        started = time.monotonic()
        ask()
        longest = max(longest, time.monotonic() - started)
        if done.wait(0.1):
            return longest


if __name__ == "__main__":
    done = threading.Event()
    with ThreadPoolExecutor() as threads:
        waits = threads.map(longest_wait, [ask_http, ask_grpc])
        print("probing", flush=True)
        sys.stdin.read()
        done.set()
        print(*waits)
