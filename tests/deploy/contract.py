"""Seeded requests, right and wrong, made from nothing but the server's OpenAPI document."""

import subprocess
import sys
from pathlib import Path

from numdeck_service.api import RPCS

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CONFIG = Path(__file__).with_name("schemathesis.toml")


def run_schemathesis(server, folder, *options):
    """Fails on any 500, or any response that the document does not describe."""
    command = [SCHEMATHESIS, "--config-file", CONFIG, "run", f"{server.http}/openapi.json"]
    done = subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Tested: {len(RPCS)}" in done.stdout
    return done.stdout
