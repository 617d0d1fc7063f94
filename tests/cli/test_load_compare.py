import json
from copy import deepcopy
from pathlib import Path

import pytest

from numdeck_service.cli import terminal
from numdeck_service.cli.load.html_page import html_page
from numdeck_service.cli.load.views import terminal_page
from tests.cli.running import answered, refused, run

STORED = Path(__file__).with_name("saved_runs")
"""Runs that earlier releases saved. They are never edited."""
FIGURES = {
    "calls": 10_000,
    "answered": 10_000,
    "throughput": 1000,
    "latencyMs": {"p50": 20, "p95": 40, "p99": 80, "max": 100},
    "generator": {"bottleneck": []},
}


@pytest.fixture(scope="module")
def saved(server):
    """A real run's JSON, with known figures."""
    return answered("load --count 3 --server", server.http) | FIGURES


@pytest.fixture
def files(tmp_path):
    def write(before, after):
        for name, content in ("before", before), ("after", after):
            (tmp_path / name).write_text(json.dumps(content), encoding="utf-16")  # as PowerShell
        return f"load compare {tmp_path / 'before'} {tmp_path / 'after'}"

    return write


def slower(**latencies):
    return {"latencyMs": FIGURES["latencyMs"] | latencies}


def with_settings(saved, **settings):
    return saved | {"settings": saved["settings"] | settings}


@pytest.mark.parametrize(
    ("change", "flags", "regression"),
    [
        ({}, "", None),
        ({"throughput": 901}, "", None),
        ({"throughput": 2000} | slower(p50=2, max=9000), "", None),
        ({"throughput": 899}, "", "throughput went from 1,000 to 899"),
        ({"throughput": 899}, "--tolerance 15", None),
        (slower(p50=23), "", "p50 ms went from 20 to 23"),
        (slower(p99=99), "", None),
        (slower(p99=99), "--tolerance 10", "p99 ms went from 80 to 99"),
        (slower(p99=101), "", "p99 ms went from 80 to 101"),
        (slower(p50=20.9), "--tolerance 0", None),
        (slower(p99=900) | {"calls": 200, "answered": 200}, "", None),
        ({"answered": 9995}, "", None),
        ({"answered": 9900}, "", "errors % went from 0 to 1"),
        ({"answered": 0, "latencyMs": None}, "", "errors % went from 0 to 100"),
        ({"wrongAnswers": 1}, "--tolerance 1000", "wrong answers went from 0 to 1"),
    ],
)
def test_only_a_change_beyond_noise_is_a_regression(saved, files, change, flags, regression):
    result = run(f"{files(saved, saved | change)} {flags}")
    expected = (3, f"Error: {regression}\n") if regression else (0, "")
    assert (result.exit_code, result.stderr) == expected
    assert ("worse" in result.stdout) == bool(regression)


def test_stages_are_compared_one_by_one(server, files):
    before = answered("load --rate 200,400 --count 2 --server", server.http)
    before["stages"] = [stage | FIGURES for stage in before["stages"]]
    after = deepcopy(before)
    after["stages"][1] |= slower(p95=70)
    result = run(files(before, after), "--json")
    assert json.loads(result.stdout)["regressions"] == ["p95 ms at 400 a second went from 40 to 70"]
    assert result.exit_code == 3


@pytest.mark.parametrize(("capacity", "exit_code"), [(950, 0), (800, 3), (None, 3)])
def test_searches_are_compared_by_their_capacity(saved, files, capacity, exit_code):
    before = saved | {"capacity": 1000, "limitedBy": "server"}
    after = saved | slower(p99=240) | {"capacity": capacity, "limitedBy": "generator"}
    result = run(files(before, after))
    assert result.exit_code == exit_code
    assert "after was limited by generator" in result.stdout


def test_runs_with_different_loads_are_compared_only_on_request(saved, files):
    compare = files(saved, with_settings(saved, transport="connect"))
    assert 'the loads differ: transport was "rest", and is "connect"' in refused(compare)
    assert len(answered(compare, "--ignore-settings")["notes"]) == 1


def test_other_differences_are_noted(saved, files):
    compare = files(saved, with_settings(saved, count=9))
    assert answered(compare)["notes"] == ["count was 3, and is 9"]


def stored(name):
    return json.loads((STORED / f"{name}-1.json").read_text())


@pytest.mark.parametrize("name", ["single", "stages", "search"])
def test_a_stored_run_opens_whole(name, capsys):
    path, old = STORED / f"{name}-1.json", stored(name)
    changes = answered("load compare", path, path)["changes"]
    assert changes[0]["before"] == old.get("capacity", old.get("stages", [old])[0]["throughput"])
    terminal.show(terminal_page(old))
    for page in capsys.readouterr().out, html_page(old):
        assert f"{old['server']} over {old['transport']}" in page
        assert f"{old['throughput']:,.1f} answers a second" in page


def test_a_stored_run_is_compared_with_a_new_one_by_all_its_settings(saved, files):
    error = refused(files(stored("single"), saved))
    assert 'mix was "class", and is "solver"' in error
    assert (
        "count was 40, and is 3" in run(files(stored("single"), saved), "--ignore-settings").stdout
    )


def test_the_earliest_runs_have_their_settings_only_at_the_top(files):
    new = stored("single")
    old = {k: v for k, v in new.items() if k not in ("date", "versions", "settings", "series")}
    assert answered(files(old, new))["regressions"] == []
    assert "rates was [500], and is []" in refused(files(old | {"rate": 500}, new))
    assert 'mix was "worst", and is "class"' in refused(files(old | {"mix": "worst"}, new))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"limitedBy": "server"}, "is a search for the capacity"),
        ({"limitedBy": "outage"}, "the server stopped answering"),
        ({"interrupted": True}, "interrupted"),
        ({"throughput": "fast"}, "is not what `numdeck load --json` saves (throughput"),
    ],
)
def test_what_cannot_be_compared_is_refused(saved, files, change, said):
    assert said in refused(files(saved, saved | change), "--ignore-settings")


def test_a_tolerance_must_be_a_number(saved, files):
    assert "not a number" in refused(files(saved, saved), "--tolerance", "nan")
