import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import grpc
import httpx
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from numdeck import Client, NumdeckError, OverloadedError, v1
from numdeck.v1.service_pb2_grpc import ScoringServiceStub
from tests.costly_calls import CHAINS, DEAR_LIGHT_SOLVE
from tests.servers import metric, start_server, wait_until
from tests.transports import RefusedError, over_rest, through

EIGHT = {"numbers": [9973, 8191, 7057, 6131, 5003, 4099, 3001, 2003], "targets": [999_983]}
ENDLESS = {"calls": [{"solveTarget": EIGHT | {"config": {"numbers": {"useAll": True}}}}] * 1000}
ENDLESS_CALLS = [{"solve_target": EIGHT | {"config": {"numbers": {"use_all": True}}}}] * 1000
LONG = EIGHT | {"targets": list(range(999_901, 999_999)), "maxAlternatives": 100}


@contextmanager
def filled(server):
    with grpc.insecure_channel(server.grpc) as channel:
        stub = ScoringServiceStub(channel)
        calls = [stub.Batch.future(v1.BatchRequest(calls=ENDLESS_CALLS)) for _ in range(2)]
        wait_until(lambda: metric(server, "numdeck_heavy_calls") == 2)
        yield channel
        assert all(call.cancel() for call in calls)
    wait_until(lambda: metric(server, "numdeck_heavy_calls") == 0)


def test_a_full_server_sheds_heavy_calls_and_answers_the_rest(narrow):
    with filled(narrow) as channel, Client(narrow.grpc, retries=0) as client:
        with pytest.raises(OverloadedError) as refused:
            client.solve_target(**EIGHT)
        assert (refused.value.reason, refused.value.retry_after) == ("ERROR_REASON_OVERLOADED", 1)
        shed = httpx.post(narrow.http + "/v1/solve-target", json=EIGHT)
        assert (shed.status_code, shed.headers["retry-after"]) == (429, "1")

        assert client.solve_target(numbers=[75, 10, 7, 6, 4, 2], targets=[274]).solutions[0].exact
        assert httpx.post(narrow.http + "/v1/score-hand", json={"number": "142"}).is_success
        assert httpx.get(narrow.http + "/healthz").is_success
        assert (
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
        )


def test_a_call_is_heavy_by_the_time_that_it_takes(narrow):
    short = CHAINS | {"players": [{"expressions": ["7*3+2"]}] * 39}
    with filled(narrow), httpx.Client(base_url=narrow.http) as http:
        assert http.post("/v1/score-round", json=CHAINS).status_code == 429
        assert http.post("/v1/score-round", json=short).status_code == 200


def test_a_heavy_call_waits_for_half_its_budget_at_most():
    with (
        start_server("--heavy-calls", 1, "--work-seconds", 2) as server,
        grpc.insecure_channel(server.grpc) as channel,
    ):
        calls = [
            ScoringServiceStub(channel).Batch.future(v1.BatchRequest(calls=ENDLESS_CALLS))
            for _ in range(2)
        ]
        assert sorted(call.code().name for call in calls) == ["OK", "RESOURCE_EXHAUSTED"]


def test_the_client_waits_out_an_overload(narrow):
    with Client(narrow.grpc) as client, ThreadPoolExecutor() as pool:
        with filled(narrow):
            shed = metric(narrow, "numdeck_shed_calls_total")
            patient = pool.submit(client.batch, calls=[{"score_hand": {"number": "142"}}])
            wait_until(lambda: metric(narrow, "numdeck_shed_calls_total") > shed)
        assert patient.result().results[0].score_hand.hand.points == 31


def test_hanging_up_on_rest_stops_the_solver(narrow):
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(narrow.http + "/v1/batch", json=ENDLESS, timeout=0.5)
    wait_until(lambda: metric(narrow, "numdeck_heavy_calls") == 0)


def test_a_deadline_stops_the_solver(narrow):
    with Client(narrow.grpc) as client, pytest.raises(NumdeckError) as late:
        client.solve_target(
            numbers=LONG["numbers"], targets=LONG["targets"], max_alternatives=100, timeout=0.2
        )
    assert late.value.code is grpc.StatusCode.DEADLINE_EXCEEDED
    headers = {"x-request-timeout": "0.2"}
    assert (
        httpx.post(narrow.http + "/v1/solve-target", json=LONG, headers=headers).status_code == 504
    )
    wait_until(lambda: metric(narrow, "numdeck_heavy_calls") == 0)


def test_a_batch_keeps_its_finished_results_at_the_deadline(narrow):
    calls = [{"score_hand": {"number": "142"}}, *ENDLESS_CALLS[1:]]
    with Client(narrow.grpc) as client:
        first, *_, last = client.batch(calls=calls, timeout=2).results
    assert (first.score_hand.hand.points, last.error.status) == (31, "DEADLINE_EXCEEDED")


def test_too_much_work_is_not_to_be_retried():
    with (
        start_server("--work-seconds", 0.1) as server,
        Client(server.grpc) as client,
        httpx.Client(base_url=server.http) as http,
    ):
        for call in (through(client), over_rest(http)):
            with pytest.raises(RefusedError) as refused:
                call("SolveTarget", LONG)
            assert refused.value.status == "RESOURCE_EXHAUSTED"
            assert refused.value.reason == "ERROR_REASON_TOO_MUCH_WORK"
        assert "retry-after" not in http.post("/v1/solve-target", json=LONG).headers


def test_a_call_that_waits_past_its_deadline_gives_up_its_place(narrow):
    with grpc.insecure_channel(narrow.grpc) as channel:
        running = ScoringServiceStub(channel).Batch.future(v1.BatchRequest(calls=ENDLESS_CALLS))
        wait_until(lambda: metric(narrow, "numdeck_heavy_calls") == 1)
        for _ in range(2):
            hurried = {"x-request-timeout": "0.1"}
            late = httpx.post(narrow.http + "/v1/solve-target", json=EIGHT, headers=hurried)
            assert late.status_code == 504
        assert running.cancel()
    wait_until(lambda: metric(narrow, "numdeck_heavy_calls") == 0)


@contextmanager
def stalled(channel, method, count):
    """Calls that never send their request."""
    done = threading.Event()

    def never_arrives():
        done.wait(60)
        yield from ()

    try:
        yield [channel.stream_unary(method).future(never_arrives()) for _ in range(count)]
    finally:
        done.set()


def test_stalled_grpc_calls_make_way_for_others():
    with (
        start_server("--http-timeout", 600) as server,
        grpc.insecure_channel(server.grpc) as channel,
        stalled(channel, "/grpc.health.v1.Health/Check", 40),
        stalled(channel, "/grpc.health.v1.Health/Watch", 40),
        stalled(channel, "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", 40),
        stalled(channel, "/numdeck.v1.ScoringService/ScoreHand", 80),
    ):
        health = health_pb2_grpc.HealthStub(channel)
        assert health.Check(health_pb2.HealthCheckRequest(), timeout=30).status == 1
        scored = ScoringServiceStub(channel).ScoreHand(
            v1.ScoreHandRequest(number="142"), timeout=30
        )
        assert scored.hand.points == 31


def test_calls_from_a_distant_caller_wait_for_each_other(narrow):
    def after_round_trips():
        time.sleep(0.5)
        yield v1.ScoreHandRequest(number="142").SerializeToString()

    with grpc.insecure_channel(narrow.grpc) as channel:
        score = channel.stream_unary("/numdeck.v1.ScoringService/ScoreHand")
        calls = [score.future(after_round_trips()) for _ in range(30)]
        assert {call.code().name for call in calls} == {"OK"}


def test_watchers_of_health_hold_no_threads(narrow):
    threads = psutil.Process(narrow.process.pid).num_threads
    with grpc.insecure_channel(narrow.grpc) as channel:
        watches, before = [], threads()
        for _ in range(100):
            watches.append(
                health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
            )
            assert next(watches[-1]).status == 1
        assert threads() < before + 50


def test_a_burst_of_light_grpc_calls_is_answered_with_no_retry(patient_server):
    with grpc.insecure_channel(patient_server.grpc) as channel:
        score = ScoringServiceStub(channel).ScoreHand
        calls = [score.future(v1.ScoreHandRequest(number="142")) for _ in range(1000)]
        assert {call.code().name for call in calls} == {"OK"}


def test_a_flood_of_light_grpc_calls_is_shed_and_spares_health():
    with start_server() as server, grpc.insecure_channel(server.grpc) as channel:
        solve = ScoringServiceStub(channel).SolveTarget
        calls = [solve.future(DEAR_LIGHT_SOLVE) for _ in range(2000)]
        health = health_pb2_grpc.HealthStub(channel)
        assert health.Check(health_pb2.HealthCheckRequest(), timeout=30).status == 1
        assert not all(call.done() for call in calls)
        codes = {call.code().name for call in calls}
        refused = next(call for call in calls if call.code().name == "RESOURCE_EXHAUSTED")
    assert codes == {"OK", "RESOURCE_EXHAUSTED", "CANCELLED"}
    assert "try again in a second" in refused.details()


def test_a_grpc_call_whose_request_never_comes_is_cancelled_but_reflection_stays_open():
    question, questions = reflection_pb2.ServerReflectionRequest(list_services=""), SimpleQueue()
    with (
        start_server("--http-timeout", 0.3) as server,
        grpc.insecure_channel(server.grpc) as channel,
    ):
        stub = reflection_pb2_grpc.ServerReflectionStub(channel)
        answers = stub.ServerReflectionInfo(iter(questions.get, None))
        questions.put(question)
        first = next(answers)
        with stalled(channel, "/numdeck.v1.ScoringService/ScoreHand", 1) as [call]:
            assert call.exception(timeout=10).code() is grpc.StatusCode.CANCELLED
        questions.put(question)
        questions.put(None)
        assert list(answers) == [first]
