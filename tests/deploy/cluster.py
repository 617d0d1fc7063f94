"""The shipped HAProxy config, unedited, in front of real replicas that it finds through DNS."""

import os
import select
import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import httpx

from tests.programs import program
from tests.servers import free_port, start_server, wait_until

CONFIG = Path(__file__).parents[2] / "deploy/balancer/haproxy.cfg"
REPLICA_HOSTS = ("127.0.0.2", "127.0.0.3")


class _NameServer(socketserver.BaseRequestHandler):
    """Answers any question with the replicas' addresses, as Compose and a headless Service do."""

    def handle(self):
        (query, channel), hosts = self.request, self.server.hosts
        if not hosts:  # stands for an outage
            return
        question = query[12 : query.index(0, 12) + 5]
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(hosts), 0, 0)
        record = struct.pack("!3HIH", 0xC00C, 1, 1, 5, 4)  # the name asked, A, IN, 5 s, 4 bytes
        answers = b"".join(record + socket.inet_aton(host) for host in hosts)
        channel.sendto(header + question + answers, self.client_address)


class _Relay(socketserver.BaseRequestHandler):
    """Stands in for a replica, and once breaks off part-way through a long response."""

    def handle(self):
        server, caller, relayed = self.server, self.request, 0
        with suppress(ConnectionError), socket.create_connection(server.replica) as replica:
            while relayed < 100_000 or server.has_broken_off:
                source = select.select([caller, replica], [], [])[0][0]
                if not (part := source.recv(4096)):
                    return
                (replica if source is caller else caller).sendall(part)
                relayed += len(part)
            server.has_broken_off = True


class _FailingReplica(BaseHTTPRequestHandler):
    """Passes health checks and preflights, and then drops a call or, if it hangs, holds it."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("access-control-allow-origin", "*")
        self.send_header("access-control-allow-headers", "*")
        self.end_headers()

    do_OPTIONS = do_GET  # noqa: N815

    def do_POST(self):
        self.server.failed.append(self.path)
        with suppress(ConnectionError):
            self.rfile.read(-1 if self.server.hangs else int(self.headers["content-length"]))

    def log_message(self, *_):
        pass


class Cluster(ExitStack):
    def __init__(self):
        super().__init__()
        self._haproxy = program("haproxy")
        self.grpc_port, self.http_port = free_port(), free_port()
        self.probe_port = free_port()
        self.replicas, self.name_servers = {}, {}

    def start_replica(self, host, drain_seconds=2):
        ports = "--grpc-port", self.grpc_port, "--http-port", self.http_port
        server = start_server("--host", host, *ports, "--drain-seconds", drain_seconds)
        self.replicas[host] = self.enter_context(server)

    def start_faulty_replica(self, host):
        """Gives its gRPC relay."""
        for port in (self.http_port, self.grpc_port):
            relay = socketserver.ThreadingTCPServer((host, port), _Relay)
            relay.replica, relay.has_broken_off = (REPLICA_HOSTS[0], port), False
            self._serve(relay)
        return relay

    def start_failing_replica(self, host, hangs=False):
        """Gives a list that grows by the path of each call that it fails."""
        failing = socketserver.ThreadingTCPServer((host, self.http_port), _FailingReplica)
        failing.hangs, failing.failed = hangs, []
        self._serve(failing)
        return failing.failed

    def start_balancer(self, host, replicas=REPLICA_HOSTS, **variables):
        """Gives its gRPC address, and its HTTP one without a scheme."""
        names = self.name_servers[host] = socketserver.UDPServer(("127.0.0.1", 0), _NameServer)
        names.hosts = replicas
        self._serve(names)
        variables |= {
            "REPLICAS": "replicas.test",
            "NAMESERVER": "{}:{}".format(*names.server_address),
            "LISTEN": host,
            "GRPC_PORT": str(self.grpc_port),
            "HTTP_PORT": str(self.http_port),
            "PROBE_PORT": str(self.probe_port),
        }
        command = [self._haproxy, "-db", "-f", CONFIG]
        process = self.enter_context(subprocess.Popen(command, env=os.environ | variables))
        self.callback(process.terminate)
        return f"{host}:{self.grpc_port}", f"{host}:{self.http_port}"

    def start_failing_balancer(self, status):
        """Gives the URL of one that answers every call itself, with 502, 503 or 504."""
        host, replica = f"127.0.{status - 500}.1", f"127.0.{status - 500}.2"
        self.start_failing_replica(replica, hangs := status == 504)
        replicas = [] if status == 503 else [replica]
        _, http = self.start_balancer(host, replicas, CALL_SECONDS="1" if hangs else "60")
        wait_until(lambda: _health(f"http://{http}") == (200 if replicas else 503))
        return f"http://{http}"

    def calls(self, host, transport):
        """How many calls this replica has logged."""
        return self.replicas[host].log.count(f'"transport":"{transport}"')

    def _serve(self, server):
        server.daemon_threads = True
        self.enter_context(server)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self.callback(server.shutdown)


def _health(url, **options):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/healthz", **options).status_code


def wait_until_healthy(url, **options):
    wait_until(lambda: _health(url, **options) == 200)
