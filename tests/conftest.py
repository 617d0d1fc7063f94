import httpx
import pytest
from hypothesis import settings

from numdeck import Client
from tests.servers import start_server
from tests.transports import over_grpc, over_rest

pytest_plugins = ["tests.browser"]

# Seeded and quick. No deadline, since the first example may wait for the solver to compile.
settings.register_profile("numdeck", derandomize=True, database=None, deadline=None)
settings.load_profile("numdeck")


@pytest.fixture(scope="session")
def server():
    with start_server() as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with Client(server.grpc) as connected:
        yield connected


@pytest.fixture(scope="session")
def rest(server):
    with httpx.Client(base_url=server.http, timeout=30) as connected:
        yield connected


@pytest.fixture(params=["grpc", "rest"])
def call(request, client, rest):
    """Calls an RPC by name with a JSON request, once over each transport."""
    return over_grpc(client) if request.param == "grpc" else over_rest(rest)
