from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import grpc
import httpx
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client import parser
from prometheus_client.openmetrics import parser as openmetrics

from numdeck import Client
from tests.server.test_overload import ENDLESS, ENDLESS_CALLS
from tests.servers import metric, paused, start_server, wait_until

Health = health_pb2.HealthCheckResponse


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def series_of(server):
    """The names of the server's metrics, with their types and the names of their labels."""
    families = parser.text_string_to_metric_families(httpx.get(server.http + "/metrics").text)
    return {(f.type, sample.name, *sorted(sample.labels)) for f in families for sample in f.samples}


def starts_of(server):
    """When each worker started, by its label."""
    families = parser.text_string_to_metric_families(httpx.get(server.http + "/metrics").text)
    [starts] = [family for family in families if family.name == "process_start_time_seconds"]
    return {sample.labels["worker"]: sample.value for sample in starts.samples}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two workers, whose every folder for metrics or temporary files has gone."""
    folder = tmp_path_factory.mktemp("pair")
    env = {"TMPDIR": str(folder), "PROMETHEUS_MULTIPROC_DIR": str(folder)}
    with start_server("--workers", 2, env=env) as server:
        folder.rmdir()  # which also shows that nothing was put there
        yield server


def test_the_metrics_of_two_workers_are_summed_with_no_folder(pair, server, client):
    for _ in range(20):
        httpx.post(pair.http + "/v1/deal", json={}).raise_for_status()
    assert metric(pair, "numdeck_calls_total", method="Deal", status="OK") == 20
    assert metric(pair, "numdeck_call_seconds_bucket", method="Deal", le="+Inf") == 20
    assert metric(pair, "numdeck_workers") == 2
    client.deal()
    assert series_of(pair) == series_of(server)


def test_each_worker_reports_its_own_memory(pair):
    reported = [metric(pair, "process_resident_memory_bytes", worker=n) for n in ("1", "2")]
    held = [worker.memory_info().rss for worker in workers_of(pair)]
    assert sorted(reported) == pytest.approx(sorted(held), rel=0.1)


@pytest.mark.parametrize("workers", ["server", "pair"])
@pytest.mark.parametrize(
    ("accept", "media_type", "reader"),
    [
        ("*/*", "text/plain; version=0.0.4", parser),
        ("application/json;version=x, ;=,", "text/plain; version=0.0.4", parser),
        (
            "application/openmetrics-text;version=1.0.0,text/plain;version=0.0.4;q=0.5",
            "application/openmetrics-text; version=1.0.0",
            openmetrics,
        ),
    ],
)
def test_the_metrics_come_in_the_format_asked_for(request, workers, accept, media_type, reader):
    with httpx.Client(base_url=request.getfixturevalue(workers).http, verify=False) as http:
        http.post("/v1/score-hand", json={"number": "142"}).raise_for_status()
        response = http.get("/metrics", headers={"accept": accept})
    assert response.headers["content-type"].startswith(media_type)
    samples = [s for f in reader.text_string_to_metric_families(response.text) for s in f.samples]
    [release] = [sample for sample in samples if sample.name == "numdeck_build_info"]
    assert (release.labels, release.value) == ({"version": version("numdeck")}, 1)


def test_a_stalled_worker_counts_as_it_last_did(pair):
    with httpx.Client(base_url=pair.http) as kept:
        assert "numdeck_workers 2.0" in kept.get("/metrics").text
        here = kept.get("/healthz").extensions["network_stream"].get_extra_info("client_addr")
        [other] = [
            w for w in workers_of(pair) if here not in [c.raddr for c in w.net_connections()]
        ]
        with paused(other.pid):
            assert "numdeck_workers 2.0" in kept.get("/metrics").text


def test_a_stalled_supervisor_fails_a_scrape_and_no_call(pair):
    with paused(pair.process.pid):
        assert "supervisor" in httpx.get(pair.http + "/metrics").json()["error"]["message"]
        assert httpx.get(pair.http + "/v1/variants").is_success
    wait_until(lambda: httpx.get(pair.http + "/metrics").is_success)


def test_workers_share_the_ports_are_replaced_and_leave_no_orphans():
    with start_server("--workers", 2) as server:
        ports = {int(address.rpartition(":")[2]) for address in (server.grpc, server.http)}
        for worker in workers_of(server):
            listening = [c for c in worker.net_connections() if c.status == psutil.CONN_LISTEN]
            assert {connection.laddr.port for connection in listening} == ports
        for _ in range(20):
            with Client(server.grpc) as client:
                client.score_hand(number="142")
        wait_until(lambda: metric(server, "numdeck_calls_total", method="ScoreHand") == 20)

        before = starts_of(server)
        victim, survivor = workers_of(server)
        victim.kill()
        server.wait_for_entry(level="warning")
        wait_until(lambda: len(workers_of(server)) == metric(server, "numdeck_workers") == 2, 60)
        assert survivor in workers_of(server)
        assert metric(server, "numdeck_calls_total", method="ScoreHand") == 20
        after = starts_of(server)
        assert before.keys() == after.keys() == {"1", "2"}
        unchanged, later = sorted(after[number] - before[number] for number in after)
        assert unchanged == 0 < later < 600

        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        wait_until(lambda: have_ended(family), 30)


@pytest.mark.parametrize("workers", [1, 2])
def test_after_sigterm_healthz_is_off_and_calls_are_still_answered(workers):
    # A drain that no stall of this test can outlast.
    with start_server("--workers", workers, "--drain-seconds", 600) as server:
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.terminate()
        try:
            wait_until(lambda: httpx.get(server.http + "/healthz").status_code == 503)
            assert httpx.post(server.http + "/v1/deal", json={}).status_code == 200
        finally:
            for process in server.process, *family:
                process.kill()


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_turns_health_off_drains_and_exits_0(workers):
    with (
        start_server("--workers", workers, "--drain-seconds", 1, "--work-seconds", 3) as server,
        grpc.insecure_channel(server.grpc) as channel,
        Client(server.grpc, retries=0) as client,
        ThreadPoolExecutor() as pool,
    ):
        family = psutil.Process(server.process.pid).children(recursive=True)
        watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        assert next(watch).status == Health.SERVING
        through = pool.submit(client.batch, calls=ENDLESS_CALLS)
        over_rest = pool.submit(httpx.post, server.http + "/v1/batch", json=ENDLESS, timeout=30)
        wait_until(lambda: metric(server, "numdeck_heavy_calls") == 2)

        server.process.terminate()
        assert next(watch).status == Health.NOT_SERVING
        assert len(through.result().results) == len(over_rest.result().json()["results"]) == 1000
        assert server.process.wait(30) == 0
        wait_until(lambda: have_ended(family))
