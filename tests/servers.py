"""Real servers on free loopback ports."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

NUMDECK = str(Path(sys.executable).with_name("numdeck"))
START_SECONDS = 300  # the first start compiles the solver
ORIGIN = "https://app.example"
PATIENT = ("--work-seconds", 60, "--http-timeout", 120)
"""Flags with which none of a server's time-outs ends before a test's own."""


@dataclass
class Server:
    process: subprocess.Popen
    log_path: Path
    grpc: str = ""
    """The address for a gRPC client: "127.0.0.1:50051"."""
    http: str = ""
    """The base URL: "http://127.0.0.1:8080"."""

    @property
    def log(self):
        return self.log_path.read_text()

    def entries(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{")]

    def wait_for_entry(self, seconds=10, **fields):
        """The first log entry that has these fields."""

        def find():
            running = self.process.poll() is None
            found = [entry for entry in self.entries() if fields.items() <= entry.items()]
            assert found or running, f"the server ended:\n{self.log}"
            return found

        return wait_until(find, seconds)[0]

    def stop(self):
        """Send SIGTERM, and give the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()


@contextmanager
def start_server(*flags, env=None, command=(NUMDECK,), cwd=None):
    """Run `numdeck serve` with these flags until the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        log_path = Path(folder) / "server.log"
        with log_path.open("w") as log:
            process = subprocess.Popen(
                [*command, "serve", *map(str, flags)],
                env=clean_environment(NUMDECK_GRPC_PORT="0", NUMDECK_HTTP_PORT="0")
                | {"NUMDECK_STATE_DIR": folder}
                | (env or {}),
                cwd=cwd,
                stdout=log,
                stderr=log,
            )
        server = Server(process, log_path)
        try:
            ready = server.wait_for_entry(START_SECONDS, message="ready")
            server.grpc, server.http = ready["grpc"], ready["http"]
            yield server
        finally:
            server.stop()


def clean_environment(**settings):
    """This process's environment, without the developer's own numdeck settings."""
    return {k: v for k, v in os.environ.items() if not k.startswith("NUMDECK_")} | settings


def connect(server):
    url = httpx.URL(server.http)
    return socket.create_connection((url.host, url.port), timeout=10)


@contextmanager
def paused(pid):
    """Stop a process until the block ends. All that is sent meanwhile reaches it at once."""
    process = psutil.Process(pid)
    process.suspend()
    try:
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
        yield
    finally:
        process.resume()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=10):
    """Poll until the condition gives something true, and give that."""
    give_up = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < give_up, f"still waiting after {seconds} s"
        time.sleep(0.02)
    return outcome


def peak_megabytes(server):
    """The most memory that a server of one worker has had. Only Linux keeps this."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def metric(server, name, headers=None, **labels):
    """The sum of a metric's samples that have these labels."""
    # This is polled, and loading the authorities for TLS would take most of its time.
    scraped = httpx.get(server.http + "/metrics", headers=headers, verify=False)
    families = text_string_to_metric_families(scraped.text)
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())
