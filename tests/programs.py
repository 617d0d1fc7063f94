"""Outside programs that some tests need."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def go_without(reason):
    """Skip the test, except in CI, which skips nothing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    """The path of the first of these that is on PATH."""
    path = next(filter(None, map(shutil.which, names)), None)
    return path or go_without(f"{names[0]} is not on PATH")


def output(*command, cwd=ROOT, env=None):
    """What a command prints, with `env` added to its environment. It must succeed."""
    env = os.environ | (env or {})
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def npm_install(folder):
    quietly = "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"
    output(program("npm"), "install", *quietly, cwd=folder)
