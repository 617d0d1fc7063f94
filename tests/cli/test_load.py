import json
import signal
import subprocess
import threading
import time
from datetime import UTC, datetime
from importlib.metadata import version

import pytest

from numdeck import v1
from numdeck_service.cli.load import MIXES, Plan, Report, mix
from numdeck_service.cli.load import run as run_load
from numdeck_service.cli.load.transports import TRANSPORTS
from tests.cli.faulty_server import faulty_server
from tests.cli.running import answered, printed, refused, run
from tests.servers import NUMDECK, clean_environment, free_port, wait_until

SCORE = [v1.ScoreHandRequest(number="142")]


@pytest.mark.parametrize("name", MIXES)
def test_a_seed_fixes_a_mix(name):
    assert mix(name, "a", 20) == mix(name, "a", 20) != mix(name, "b", 20)


def aimed(server, transport):
    return f"--transport {transport} --server {server.grpc if transport == 'grpc' else server.http}"


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize(("name", "calls"), [("solver", 60), ("class", 120), ("worst", 2)])
def test_every_mix_is_answered_rightly(server, transport, name, calls):
    figures = answered(f"load --mix {name} --count {calls} {aimed(server, transport)}")
    assert (figures["answered"], figures["errors"], figures["wrongAnswers"]) == (calls, {}, 0)
    assert sum(bucket["calls"] for bucket in figures["histogram"]) == calls
    assert figures["throughput"] == pytest.approx(calls / figures["seconds"], rel=0.1)
    assert len(figures["byRpc"]) == (7 if name == "class" else 1)


def test_a_rate_fixes_the_number_of_calls(server):
    page = printed("load --rate 100 --duration 0.3 --distinct 5 --server", server.grpc)
    assert "Wrong answers  0 of 30\n" in page
    assert "█" in page


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_keys_and_tls(guarded, transport):
    load = f"load --count 5 {aimed(guarded, transport)}"
    figures = answered(load, *guarded.tls, "--api-key", "sesame")
    assert (figures["answered"], figures["settings"]["transport"]) == (5, transport)
    assert figures["versions"]["server"] == version("numdeck")
    assert figures["settings"]["tls"]
    assert "sesame" not in json.dumps(figures)
    assert "UNAUTHENTICATED" in refused(load, *guarded.tls)
    assert "UNAVAILABLE" in refused(load, "--tls-ca", guarded.ca)


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_no_server_is_one_error(transport):
    load = f"load --count 5 --transport {transport} --server 127.0.0.1:{free_port()}"
    assert "UNAVAILABLE" in refused(load)


def test_thresholds_set_the_exit_code(server):
    load = f"load --count 5 --server {server.http} --json"
    assert run(f"{load} --max-p99 60000 --min-throughput 0.01").exit_code == 0
    missed = run(f"{load} --max-p50 0.001 --max-p95 0.001 --min-throughput 1000000")
    assert missed.exit_code == 3
    assert [m.split()[0] for m in json.loads(missed.stdout)["missed"]] == [
        "throughput",
        "p50",
        "p95",
    ]


def test_errors_are_counted_by_status_and_never_retried():
    busy = {"error": {"status": "RESOURCE_EXHAUSTED", "message": "busy"}}
    replies = {1: (429, busy), 2: (429, busy), 3: (502, "Bad Gateway"), 4: "hang up"}
    for allowed, exit_code in (39, 3), (40, 0):
        with faulty_server(lambda turn, answer: replies.get(turn)) as target:
            flags = f"--count 10 --max-errors {allowed} --server http://{target.address}/"
            result = run(f"load --json {flags}")
        errors = {
            status: row["calls"] for status, row in json.loads(result.stdout)["errors"].items()
        }
        assert errors == {"RESOURCE_EXHAUSTED": 2, "HTTP_502": 1, "UNAVAILABLE": 1}
        assert result.exit_code == exit_code


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_refusal_has_one_name_on_every_transport(server, transport, tmp_path):
    (tmp_path / "calls").write_text('{"scoreHand": {"number": "142"}} {"scoreHand": {}}')
    load = f"load --count 4 --max-errors 50 {aimed(server, transport)} --requests"
    assert answered(load, tmp_path / "calls")["errors"]["INVALID_ARGUMENT"]["calls"] == 2


def test_at_a_rate_a_stall_counts_against_every_call_that_it_delays():
    with faulty_server(lambda turn, answer: time.sleep(0.5) if turn == 1 else None) as target:
        report = run_load(target, SCORE, Plan(concurrency=1, rate=100, count=20))
    assert min(report.latencies()) >= 300  # the last was due 190 ms into the stall
    assert "held back" in report.summary()["generator"]["bottleneck"][-1]


def test_a_server_that_stops_answering_cannot_prolong_a_run():
    over = threading.Event()
    with faulty_server(lambda turn, answer: over.wait(30) and "hang up") as target:
        report = run_load(target, SCORE, Plan(concurrency=1, rate=1000, seconds=0.2, timeout=0.5))
        over.set()
    assert report.errors.keys() == {"DEADLINE_EXCEEDED", "NOT_SENT"}
    assert report.calls == 200
    assert report.errors["DEADLINE_EXCEEDED"] <= 2


def test_the_figures_of_known_timings():
    report = Report(seconds=2, cpu_seconds=0.2)
    for milliseconds in range(1, 101):
        report.record("Deal", "OK", milliseconds / 1000)
    report.record("Deal", "UNAVAILABLE", 9)
    figures = report.summary()
    assert figures["latencyMs"] == {"p50": 50, "p95": 95, "p99": 99, "max": 100}
    assert (figures["calls"], figures["throughput"]) == (101, 50)
    buckets = {bucket["upToMs"]: bucket["calls"] for bucket in figures["histogram"]}
    assert buckets == {1: 1, 2: 1, 5: 3, 10: 5, 20: 10, 50: 30, 100: 50}
    assert figures["generator"]["bottleneck"] == []

    report.cpu_seconds, report.lags = 1.9, [0.03]
    busy, behind = report.summary()["generator"]["bottleneck"]
    assert "95% of a core" in busy
    assert "30 ms behind" in behind
    assert behind.endswith("give it a core of its own")


def test_ctrl_c_keeps_the_figures_so_far(heeding_ctrl_c):
    seen = []
    with faulty_server(lambda turn, answer: seen.append(turn)) as target:
        flags = f"--mix class --distinct 1 --duration 60 --json --server http://{target.address}"
        process = subprocess.Popen(
            [NUMDECK, "load", *flags.split()],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=clean_environment(),
        )
        wait_until(lambda: len(seen) > 20, seconds=60)
        process.send_signal(signal.SIGINT)
        output, error = process.communicate()
    assert (process.returncode, error) == (130, b"Error: interrupted\n")
    assert json.loads(output)["interrupted"]
    assert json.loads(output)["answered"] >= 10


def test_the_json_says_when_and_how_it_was_measured(server):
    started = datetime.now(UTC).replace(microsecond=0)
    figures = answered("load --rate 500 --count 6 --seed a --max-p95 60000 --server", server.http)
    assert started <= datetime.fromisoformat(figures["date"]) <= datetime.now(UTC)
    assert figures["versions"]["numdeck"] == version("numdeck")
    assert figures["settings"].items() >= {"rates": [500], "count": 6, "distinct": 6}.items()
    assert figures["settings"]["thresholds"]["maxP95"] == 60000
    assert figures["settings"].items() >= {"mix": "solver", "seed": "a", "concurrency": 256}.items()
    assert (figures["rate"], figures.keys() & figures["settings"].keys()) == (500, set())
    assert sum(row["answered"] for row in figures["series"]) == 6


def test_the_series_has_a_row_for_each_second():
    report = Report(seconds=3.25)
    for status, seconds, end in ("OK", 0.001, 0.5), ("UNAVAILABLE", 1, 1.5), ("OK", 0.002, 2.5):
        report.record("Deal", status, seconds, end)
    report.record("Deal", "OK", 0.3, 3.25)
    rows = [
        (row["second"], row["calls"], row["throughput"], (row["latencyMs"] or {}).get("max"))
        for row in report.series()
    ]
    assert rows == [(0, 1, 1, 1), (1, 1, 0, None), (2, 2, 1.6, 300)]


@pytest.mark.parametrize("rates", ["--rate 50,100,200", "--rate 50 --rate '100, 200'"])
def test_several_rates_are_stages(server, rates):
    figures = answered(f"load {rates} --duration 0.1 --distinct 5 --server", server.http)
    stages = [(stage["rate"], stage["calls"]) for stage in figures["stages"]]
    assert stages == [(50, 5), (100, 10), (200, 20)]
    assert figures["calls"] == sum(row["calls"] for row in figures["series"]) == 35
    assert [row["second"] for row in figures["series"]] == list(range(len(figures["series"])))


def test_each_stage_is_held_to_the_thresholds():
    # Turns 1 to 5 are the first stage, and 6 finds that the queue is empty.
    with faulty_server(lambda turn, answer: "hang up" if turn == 8 else None) as target:
        flags = f"--rate 400,800 --count 5 --max-errors 15 --server http://{target.address}"
        result = run(f"load {flags}")
    assert result.exit_code == 3
    assert result.stderr == "Error: at 800 a second, 1 of 5 calls failed, more than 15%\n"


def test_a_stage_waits_until_the_server_is_no_longer_busy():
    busy = 429, {"error": {"status": "RESOURCE_EXHAUSTED", "message": "busy"}}
    with faulty_server(lambda turn, answer: busy if 5 < turn < 9 else None) as target:
        figures = answered(f"load --rate 400,800 --count 5 --server http://{target.address}")
    assert (figures["answered"], figures["errors"]) == (10, {})


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--rate 1,500", "comma for thousands"),
        ("--rate 200,20,000", "comma for thousands"),
        ("--rate 200,,400", "--rate"),
        ("--rate 200,nan", "not a number"),
        ("--max-errors nan", "not a number"),
        ("--save -", "--json prints"),
        ("--rate 5 " * 51, "at most 50"),
        ("--find-capacity --rate 200,400", "one --rate"),
        ("--find-capacity --count 5", "--count"),
        ("--find-capacity --time-limit 10", "three times --duration"),
        ("--time-limit 60", "needs --find-capacity"),
        ("--processes 4 --concurrency 2", "at least --processes"),
        ("--requests calls.json --variant countdown", "cannot go with"),
        ("--save same --report ./same", "different files"),
        ("compare before.json after.json", "must come after compare"),
    ],
)
def test_flags_that_make_no_sense_are_refused(flags, said):
    assert said in refused(f"load --server 127.0.0.1:{free_port()} {flags}")
