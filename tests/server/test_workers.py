from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from numdeck import Client
from tests.server.test_overload import ENDLESS, ENDLESS_CALLS
from tests.servers import metric, start_server, wait_until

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

        victim, survivor = workers_of(server)
        victim.kill()
        server.wait_for_entry(level="warning")
        wait_until(lambda: len(workers_of(server)) == metric(server, "numdeck_workers") == 2, 60)
        assert survivor in workers_of(server)
        assert metric(server, "numdeck_calls_total", method="ScoreHand") == 20

        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        wait_until(lambda: have_ended(family), 30)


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
        wait_until(lambda: httpx.get(server.http + "/healthz").status_code == 503)
        assert len(through.result().results) == len(over_rest.result().json()["results"]) == 1000
        assert server.process.wait(30) == 0
        wait_until(lambda: have_ended(family))
