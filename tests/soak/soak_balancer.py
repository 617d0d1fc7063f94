import time

from numdeck import Client
from tests.deploy.cluster import REPLICA_HOSTS, Cluster, wait_until_healthy

OUTAGE_SECONDS = 45
"""HAProxy by default drops every address after 30."""


def test_the_balancer_serves_on_while_dns_is_down():
    with Cluster() as cluster:
        cluster.start_replica(REPLICA_HOSTS[0])
        grpc, http = cluster.start_balancer("127.0.0.1", replicas=REPLICA_HOSTS[:1])
        wait_until_healthy(f"http://{http}")
        cluster.name_servers["127.0.0.1"].hosts = []
        with Client(grpc, retries=0) as client:
            for _ in range(OUTAGE_SECONDS):
                time.sleep(1)
                assert client.score_hand(number="142").hand.number == "142"
