"""Outside programs that some tests need."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def program(name):
    """Its path. Without it the test is skipped, except in CI, which skips nothing."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    return path


def output(*command, cwd=ROOT, env=None):
    """What a command prints, with `env` added to its environment. It must succeed."""
    env = os.environ | (env or {})
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def npm_install(folder):
    quietly = "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"
    output(program("npm"), "install", *quietly, cwd=folder)
