"""Asks both ports for health, on a new connection each time, until its input ends.

It is a process of its own, so that the load does not slow it. It prints each port's longest wait.
"""

import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc


def ask_http():
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        f"{sys.argv[1]}/healthz"
    ).close()


def ask_grpc():
    with grpc.insecure_channel(sys.argv[2]) as channel:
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
