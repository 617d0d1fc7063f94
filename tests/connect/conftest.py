import pytest

from tests.connect.calls import ORIGIN
from tests.servers import start_server


@pytest.fixture(scope="session")
def narrow():
    """One heavy call runs and one waits, with a budget that no test outlasts."""
    with start_server("--heavy-calls", 1, "--heavy-queue", 1, "--work-seconds", 600) as server:
        yield server


@pytest.fixture(scope="session")
def keyed():
    with start_server("--api-keys", "sesame", "--cors-origins", ORIGIN) as server:
        yield server
