import gc
import os

import httpx
import pytest
from hypothesis import settings

from numdeck import Client
from numdeck_service import LocalClient
from tests.servers import ORIGIN, start_server
from tests.transports import TRANSPORTS, over, over_rest, through

pytest_plugins = ["tests.browser", "tests.firefox"]

# Seeded and quick. No deadline, since the first example may wait for the solver to compile.
settings.register_profile("numdeck", derandomize=True, database=None, deadline=None)
settings.load_profile("numdeck")


def pytest_configure(config):
    config.addinivalue_line("markers", "connectrpc: needs that client, and so a new OpenTelemetry")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, so that none is idle while a test waits."""
    return os.cpu_count() + 1


def pytest_collection_finish():
    """Or the garbage collector would keep walking through all the modules and cached results."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def server():
    with start_server() as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with Client(server.grpc) as connected:
        yield connected


@pytest.fixture(scope="session")
def patient_server():
    """For calls and bursts that take seconds, which on a busy machine outlast the usual budget."""
    with start_server("--work-seconds", 60) as running:
        yield running


@pytest.fixture(scope="session")
def patient_client(patient_server):
    with Client(patient_server.grpc, timeout=60) as connected:
        yield connected


@pytest.fixture(scope="session")
def narrow():
    """One heavy call runs and one waits, with a budget so long that only a cancellation ends it."""
    with start_server("--heavy-calls", 1, "--heavy-queue", 1, "--work-seconds", 600) as running:
        yield running


@pytest.fixture(scope="session")
def keyed():
    """It wants the key "sesame", and lets the pages of one origin call."""
    with start_server("--api-keys", "sesame", "--cors-origins", ORIGIN) as running:
        yield running


@pytest.fixture(scope="session")
def rest(server):
    with httpx.Client(base_url=server.http, timeout=30) as connected:
        yield connected


@pytest.fixture(params=[over(transport) for transport in TRANSPORTS])
def call(request, server, client, rest):
    """Calls an RPC by name with a JSON request: over each transport, and with no server."""
    if request.node.get_closest_marker("connectrpc"):
        from tests.connect.python_client import PythonClient  # absent in `make test-lowest`

        return through(PythonClient(server.http, request.param))
    if request.param == "rest":
        return over_rest(rest)
    return through(client if request.param == "grpc" else LocalClient())
