"""A damaged or full cache, tried on one small function. `make soak` tries the real kernel."""

import resource
from types import FunctionType

import numba
import pytest

from numdeck_service.numbers_game.solver.compiling import awaits_caching, entry_point


def double(number):
    return 2 * number


def fresh():
    """The function as a new process would have it."""
    return entry_point(FunctionType(double.__code__, globals()))


def is_loaded(number=21):
    function = fresh()
    assert function(number) == 2 * number
    return bool(function.stats.cache_hits)


def zeroed(content, start):
    return content[:start] + bytes(len(content[start : start + 64])) + content[start + 64 :]


DAMAGE = {
    "empty": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "zeroed at the start": lambda content: zeroed(content, 0),
    "zeroed in the middle": lambda content: zeroed(content, len(content) // 2),
    "zeroed at the end": lambda content: zeroed(content, len(content) - 8),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("suffix", ["nbi", "nbc", "sha256"])
def test_a_damaged_file_is_compiled_again(folder, suffix, damage):
    assert not is_loaded()
    [file] = folder.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert awaits_caching(fresh())
    assert [is_loaded(), is_loaded()] == [False, True]


@pytest.mark.parametrize("suffix", ["nbi", "nbc", "sha256"])
def test_a_save_that_was_cut_short_is_compiled_again(folder, suffix):
    assert not is_loaded()
    next(folder.rglob(f"*.{suffix}")).unlink()
    assert [is_loaded(), is_loaded()] == [False, True]


def test_code_for_other_types_joins_a_sound_cache_but_vouches_for_no_damage(folder):
    assert [is_loaded(1), is_loaded(0.5), is_loaded(1), is_loaded(0.5)] == [False] * 2 + [True] * 2
    next(folder.rglob("*.1.nbc")).write_bytes(b"")
    assert [is_loaded(0.5), is_loaded(1)] == [False, False]


def test_a_failed_save_is_one_warning_that_names_the_folder(folder, caplog, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # or the limit could cut a .pyc short
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        loaded = [is_loaded(), is_loaded()]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert loaded == [False, False]
    [warning] = caplog.messages
    assert f"{next(folder.iterdir())} (File too large)" in warning
    assert [is_loaded(), is_loaded()] == [False, True]
