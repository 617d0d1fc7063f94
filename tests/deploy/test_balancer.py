import json
import re
import signal
import ssl
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import httpx
import pytest
import trustme
from pyqwest import HTTPVersion, SyncClient, SyncHTTPTransport

from numdeck import Client, InvalidRequestError, Tls, v1
from tests.connect.calls import HEAVY, LONG_ANSWER, WRONG_HAND
from tests.connect.python_client import PROTOCOLS, PythonClient
from tests.connect.wire import SERVICE, on_each_wire
from tests.deploy.cluster import REPLICA_HOSTS, Cluster, wait_until_healthy
from tests.servers import wait_until
from tests.transports import RefusedError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8")

HAND = [75, 10, 7, 6, 4, 2]
TARGETS = list(range(101, 141))
TRANSPORTS = ("grpc", "http", *PROTOCOLS)


@pytest.fixture(scope="module")
def cluster():
    with Cluster() as running:
        for host in REPLICA_HOSTS:
            running.start_replica(host)
        yield running


@pytest.fixture(scope="module")
def doors(cluster):
    """One connection of each kind to the balancer."""
    grpc, http = cluster.start_balancer("127.0.0.1")
    wait_until_healthy(f"http://{http}")
    with Client(grpc) as client, httpx.Client(base_url=f"http://{http}", timeout=15) as rest:
        yield client, rest


def python_client(rest, protocol):
    """For the balancer that this client of REST calls. It never tries a call again."""
    return PythonClient(str(rest.base_url), protocol)


@contextmanager
def under_load(client, rest):
    """Keep eight callers busy. On leaving, raise any call's failure or wrong answer."""
    solutions, finished = client.solve_target(numbers=HAND, targets=TARGETS), threading.Event()

    def solve():
        assert client.solve_target(numbers=HAND, targets=TARGETS) == solutions

    def score():
        assert client.score_hand(number="142").hand.number == "142"

    def post():
        response = rest.post("/v1/score-hand", json={"number": "142"}).raise_for_status()
        assert response.json()["hand"]["number"] == "142"

    def solve_over(protocol):
        request = v1.SolveTargetRequest(numbers=HAND, targets=TARGETS)
        assert python_client(rest, protocol).call(request) == solutions

    def repeat(call):
        calls = 0
        while not finished.wait(0.01):  # which leaves a core for a replica to start on
            call()
            calls += 1
        return calls

    with ThreadPoolExecutor(8) as threads:
        over_http = [post, post, *(partial(solve_over, protocol) for protocol in PROTOCOLS)]
        callers = [threads.submit(repeat, call) for call in [solve, score] * 2 + over_http]
        try:
            yield
        finally:
            finished.set()
            print(sum(caller.result() for caller in callers), "calls, none lost")


def wait_for_calls(cluster, host):
    for transport in TRANSPORTS:
        enough = cluster.calls(host, transport) + 20
        wait_until(lambda: cluster.calls(host, transport) >= enough)  # noqa: B023 (called at once)


def test_one_connection_is_spread_over_the_replicas(cluster, doors):
    client, rest = doors
    for _ in range(100):
        client.score_hand(number="142")
        rest.get("/v1/variants").raise_for_status()
    for protocol in PROTOCOLS:
        caller = python_client(rest, protocol)
        for _ in range(100):
            caller.call(v1.ScoreHandRequest(number="142"))
    wait_until(
        lambda: all(cluster.calls(h, kind) >= 30 for h in REPLICA_HOSTS for kind in TRANSPORTS)
    )


def test_a_refusal_keeps_its_details_and_request_id(doors):
    with pytest.raises(InvalidRequestError) as refused:
        doors[0].call(v1.ScoreHandRequest(number="twelve"), request_id="through-the-balancer")
    assert (refused.value.field, refused.value.request_id) == ("number", "through-the-balancer")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_connect_and_grpc_web_keep_their_errors_and_compression(doors, protocol):
    client, caller = doors[0], python_client(doors[1], protocol)
    assert caller.call(LONG_ANSWER) == client.call(LONG_ANSWER)
    with pytest.raises(RefusedError) as refused:
        caller.call(WRONG_HAND)
    assert (refused.value.status, refused.value.field) == ("INVALID_ARGUMENT", "round")


@on_each_wire
def test_a_replicas_passed_deadline_is_not_taken_for_the_balancers_504(doors, wire):
    body, headers = wire.body(HEAVY.SerializeToString()), wire.headers(wire.timeout(0))
    late = doors[1].post(f"{SERVICE}/SolveTarget", content=body, headers=headers)
    assert wire.error(late).status == "DEADLINE_EXCEEDED"
    assert "access-control-allow-origin" not in late.headers


def test_preflights_are_left_to_the_replicas(doors):
    asked = {"origin": "https://app.example", "access-control-request-method": "POST"}
    answer = doors[1].options(f"{SERVICE}/Deal", headers=asked)
    assert (answer.status_code, answer.headers.get("access-control-allow-origin")) == (405, None)


@pytest.mark.parametrize("status", [502, 503, 504])
def test_its_own_errors_are_unavailable_in_each_protocol(cluster, status):
    url = cluster.start_failing_balancer(status)
    over_rest = httpx.post(f"{url}/v1/score-hand", json={"number": "142"})
    error = over_rest.json()["error"]
    assert over_rest.status_code == error["code"] == status
    assert error["status"] == "UNAVAILABLE"
    for protocol in PROTOCOLS:
        # On a connection that has been used before, HAProxy hangs up in place of a 502.
        with SyncHTTPTransport() as fresh, pytest.raises(RefusedError) as refused:
            PythonClient(url, protocol, http_client=SyncClient(fresh)).call(WRONG_HAND)
        assert (refused.value.status, refused.value.message) == ("UNAVAILABLE", error["message"])


def test_the_balancer_can_end_tls(cluster, tmp_path):
    authority, host = trustme.CA(), "127.0.0.4"
    ca, pem = tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    issued = authority.issue_cert(host)
    issued.cert_chain_pems[0].write_to_path(pem)
    issued.private_key_pem.write_to_path(f"{pem}.key")
    grpc, http = cluster.start_balancer(host, TLS_PEM=str(pem))
    wait_until_healthy(f"https://{http}", verify=ssl.create_default_context(cafile=ca))
    wait_until_healthy(f"http://{host}:{cluster.probe_port}")
    with Client(grpc, tls=Tls(ca)) as client:
        assert client.score_hand(number="142").hand.number == "142"
    # As a browser would, which speaks HTTP/2 wherever there is TLS.
    with SyncHTTPTransport(tls_ca_cert=ca.read_bytes(), http_version=HTTPVersion.HTTP2) as h2:
        for protocol in PROTOCOLS:
            caller = PythonClient(f"https://{http}", protocol, http_client=SyncClient(h2))
            assert caller.call(v1.ScoreHandRequest(number="142")).hand.number == "142"


def test_with_no_replica_it_is_not_ready_and_says_so_in_json(cluster, capfd):
    host = "127.0.0.7"
    _, http = cluster.start_balancer(host, replicas=[])
    probe = httpx.Client(transport=httpx.HTTPTransport(retries=5))
    with probe:
        assert probe.get(f"http://{host}:{cluster.probe_port}/healthz").status_code == 503
    refused = httpx.get(f"http://{http}/play?name=Ada")
    assert (refused.status_code, refused.json()["error"]["status"]) == (503, "UNAVAILABLE")
    logged = wait_until(lambda: re.search(r'\{.*"status":503.*', capfd.readouterr().out))[0]
    assert json.loads(logged)["transport"] == "http"
    assert "Ada" not in logged


def test_headers_may_take_15_kb(doors):
    assert doors[1].get("/healthz", headers={"x": "x" * 14_800}).is_success
    assert doors[1].get("/healthz", headers={"x": "x" * 16_000}).status_code == 400


def test_a_replica_that_joins_gets_calls_and_one_that_drains_gets_none(cluster):
    host, stayer, leaver = "127.0.0.8", REPLICA_HOSTS[0], "127.0.0.9"
    grpc, http = cluster.start_balancer(host, replicas=[stayer])
    wait_until_healthy(f"http://{http}")
    cluster.start_replica(leaver, drain_seconds=60)

    def is_passed_over():
        before = [cluster.calls(leaver, transport) for transport in TRANSPORTS]
        wait_for_calls(cluster, stayer)
        return before == [cluster.calls(leaver, transport) for transport in TRANSPORTS]

    with (
        Client(grpc, retries=0) as client,
        httpx.Client(base_url=f"http://{http}", timeout=15) as rest,
        under_load(client, rest),
    ):
        cluster.name_servers[host].hosts = [stayer, leaver]
        wait_for_calls(cluster, leaver)
        cluster.replicas[leaver].process.terminate()
        wait_until(is_passed_over)
    assert httpx.get(f"{cluster.replicas[leaver].http}/v1/variants").is_success
    cluster.replicas[leaver].process.kill()


def test_hanging_up_on_the_balancer_stops_the_solver(cluster, doors):
    numbers = [9973, 8191, 7057, 6131, 5003, 4099, 3001, 2003]
    long = {"numbers": numbers, "targets": [*range(999_901, 999_999)], "maxAlternatives": 100}
    with pytest.raises(httpx.ReadTimeout):
        doors[1].post("/v1/solve-target", json=long, timeout=0.5)
    wait_until(lambda: any('"CANCELLED"' in each.log for each in cluster.replicas.values()))


def test_a_response_that_breaks_off_part_way_is_asked_for_again(cluster):
    relay = cluster.start_faulty_replica("127.0.0.5")
    grpc, http = cluster.start_balancer("127.0.0.6", replicas=["127.0.0.5"])
    wait_until_healthy(f"http://{http}")
    calls = [{"solve_target": {"numbers": HAND, "targets": range(1, 1001)}}] * 2
    with Client(grpc) as client:
        results = client.batch(calls=calls).results
    assert relay.has_broken_off
    assert [len(result.solve_target.solutions) for result in results] == [1000, 1000]


def test_a_call_that_a_replica_drops_goes_to_another(cluster):
    host, sound, failing = "127.0.0.10", REPLICA_HOSTS[0], "127.0.0.11"
    dropped = cluster.start_failing_replica(failing)
    _, http = cluster.start_balancer(host, replicas=[sound])
    wait_until_healthy(f"http://{http}")
    cluster.name_servers[host].hosts = [sound, failing]

    def is_dropped(protocol):
        dropped.clear()
        scored = PythonClient(f"http://{http}", protocol).call(v1.ScoreHandRequest(number="142"))
        assert scored.hand.points == 31
        return dropped

    for protocol in PROTOCOLS:
        wait_until(partial(is_dropped, protocol))


def test_a_rolling_restart_and_a_kill_lose_no_call(cluster, doors):
    with under_load(*doors):
        for host in REPLICA_HOSTS:
            wait_for_calls(cluster, host)
            assert cluster.replicas[host].stop() == 0
            cluster.start_replica(host)
            wait_for_calls(cluster, host)

        victim, survivor = REPLICA_HOSTS
        # Frozen first, so that it is sure to die with calls in hand.
        cluster.replicas[victim].process.send_signal(signal.SIGSTOP)
        time.sleep(0.2)
        cluster.replicas[victim].process.kill()
        wait_for_calls(cluster, survivor)
