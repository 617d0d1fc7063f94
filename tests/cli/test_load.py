import json
import signal
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

from numdeck import v1
from numdeck_service.api import RPCS
from numdeck_service.api.json_in import parse
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load import MIXES, Plan, Report, Target, mix
from numdeck_service.cli.load import run as run_load
from numdeck_service.cli.load.checks import fault_in
from numdeck_service.cli.load.mixes import answer_here
from tests.cli.running import answered, printed, refused, run
from tests.servers import NUMDECK, clean_environment, free_port, wait_until

SCORE = [v1.ScoreHandRequest(number="142")]


@contextmanager
def faulty_server(spoil):
    """A REST server whose answers pass through `spoil(turn, answer)`. The knock is turn 0."""
    turns, kinds = count(), {rpc.path: rpc.request_type for rpc in RPCS}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            request = parse(self.rfile.read(int(self.headers["content-length"])), kinds[self.path])
            turn, answer = next(turns), to_dict(answer_here(request))
            reply = (spoil(turn, answer) if turn else None) or (200, answer)
            if reply == "hang up":
                self.close_connection = True
                return
            body = json.dumps(reply[1]).encode()
            self.send_response(reply[0])
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a caller that timed out has gone
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Target("rest", *server.server_address)
        finally:
            server.shutdown()


@pytest.mark.parametrize("name", MIXES)
def test_a_seed_fixes_a_mix(name):
    assert mix(name, "a", 20) == mix(name, "a", 20) != mix(name, "b", 20)


@pytest.mark.parametrize("transport", ["grpc", "http"])
@pytest.mark.parametrize(("name", "calls"), [("solver", 60), ("class", 120), ("worst", 2)])
def test_every_mix_is_answered_rightly(server, transport, name, calls):
    figures = answered(f"load --mix {name} --count {calls} --server", getattr(server, transport))
    assert (figures["answered"], figures["errors"], figures["wrongAnswers"]) == (calls, {}, 0)
    assert sum(bucket["calls"] for bucket in figures["histogram"]) == calls
    assert figures["throughput"] == pytest.approx(calls / figures["seconds"], rel=0.1)
    assert len(figures["byRpc"]) == (7 if name == "class" else 1)


def test_a_rate_fixes_the_number_of_calls(server):
    page = printed("load --rate 100 --duration 0.3 --distinct 5 --server", server.grpc)
    assert "Wrong answers  0 of 30\n" in page
    assert "█" in page


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_keys_and_tls(guarded, transport):
    load = f"load --count 5 --server {getattr(guarded, transport)}"
    assert answered(load, *guarded.tls, "--api-key", "sesame")["answered"] == 5
    assert "UNAUTHENTICATED" in refused(load, *guarded.tls)
    assert "UNAVAILABLE" in refused(load, "--tls-ca", guarded.ca)


@pytest.mark.parametrize("transport", ["grpc", "rest"])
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


def test_one_wrong_answer_among_repeats_fails_the_run():
    def spoil(turn, answer):
        if turn == 7:
            answer["solutions"][0]["points"] += 1

    with faulty_server(spoil) as target:
        result = run(f"load --count 10 --distinct 1 --server http://{target.address}")
    assert (result.exit_code, result.stderr) == (3, "Error: 1 wrong answer\n")
    assert "SolveTarget: solutions[0].points is 11, not 10" in result.stdout


@pytest.mark.parametrize(
    ("change", "is_right"),
    [
        ({"expression": "10 + 75"}, True),
        ({"addedLater": 1}, True),
        ({"expression": "75 + 7"}, False),
        ({"expression": "80 + 5"}, False),
        ({"expression": "75 + 6 + 4"}, False),
        ({"expression": "75 + 6 + 4", "numbersUsed": 3}, False),
        ({"expression": ""}, False),
        ({"steps": [{"left": "75", "operator": "-", "right": "10", "result": "85"}]}, False),
    ],
)
def test_a_solution_may_differ_only_by_being_as_good(change, is_right):
    request = v1.SolveTargetRequest(numbers=[75, 10, 6, 4], targets=[85])
    answer = to_dict(answer_here(request))
    answer["solutions"][0] |= change
    assert (fault_in(request, answer) is None) == is_right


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


def test_a_nearest_value_above_the_largest_target_is_checked():
    request = v1.SolveTargetRequest(numbers=[101, 9901], targets=[1_000_000])
    assert not fault_in(request, to_dict(answer_here(request)))
