"""The cache on disk, tried on a two-file kernel so that nothing large is compiled."""

import os
import shutil
import subprocess
import sys

import pytest

from numdeck_service.numbers_game.solver import cache, compiling

ENTRY = """
from .compiling import awaits_caching, entry_point
from .helper import answer

@entry_point
def ask():
    return answer()

was_awaited = awaits_caching(ask)
print(ask(), "loaded" if ask.stats.cache_hits else "compiled")
assert not awaits_caching(ask)
assert was_awaited == bool(ask.stats.cache_path and not ask.stats.cache_hits)
"""
HELPER = """
from .compiling import inlined

@inlined
def answer():
    return {}
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    for module in (cache, compiling):
        shutil.copy(module.__file__, folder)
    (folder / "entry.py").write_text(ENTRY)
    (folder / "helper.py").write_text(HELPER.format(1))
    return folder


def run(package, home):
    environment = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    environment["TMPDIR"] = str(package.parent)
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-B", "-c", "import tiny.entry"]
    return subprocess.check_output(
        command, cwd=package.parent, env=environment, text=True, stderr=subprocess.STDOUT
    ).strip()


def test_the_cache_is_used_until_an_inlined_file_changes(package, tmp_path):
    assert run(package, tmp_path) == "1 compiled"
    assert run(package, tmp_path) == "1 loaded"
    (package / "helper.py").write_text(HELPER.format(2))
    assert run(package, tmp_path) == "2 compiled"


@pytest.fixture
def blocked(package):
    """A file where a folder should be stops even root, which read-only modes do not."""
    path = package / "__pycache__"
    path.touch()
    return path


def test_a_read_only_install_caches_in_a_temporary_folder(package, blocked):
    assert run(package, blocked) == "1 compiled"
    assert run(package, blocked) == "1 loaded"


def test_a_temporary_folder_that_others_can_write_is_not_used(package, blocked, tmp_path):
    shared = tmp_path / f"numdeck-{os.getuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    warning, result = run(package, blocked).splitlines()
    assert f"cannot keep the compiled solver in {blocked} (File exists)" in warning
    assert result == "1 compiled"
    assert not any(shared.iterdir())
