import subprocess
import sys
from pathlib import Path

import pytest
import trustme

from tests.servers import clean_environment, free_port, start_server

HEALTHCHECK = Path(__file__).parents[2] / "deploy/image/healthcheck.py"


def check(port):
    """Empty if healthy, or else what the check says."""
    environment = clean_environment(NUMDECK_HOST="0.0.0.0", NUMDECK_HTTP_PORT=str(port))
    command = [sys.executable, "-I", "-S", HEALTHCHECK]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == (1 if done.stderr else 0)
    return done.stderr.strip()


def port_of(server):
    return server.http.rpartition(":")[2]


@pytest.fixture
def tls(tmp_path):
    authority = trustme.CA()
    ca, pem = tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("numdeck.test").private_key_and_cert_chain_pem.write_to_path(pem)
    return ["--tls-cert", pem, "--tls-key", pem], ca


def test_a_plain_server_is_healthy(server):
    assert check(port_of(server)) == ""


def test_no_server_is_not():
    assert check(free_port()).startswith("no answer on port")


def test_with_tls_and_keys_it_is_healthy_until_it_drains(tls):
    with start_server(*tls[0], "--api-keys", "sesame", "--drain-seconds", 30) as server:
        assert check(port_of(server)) == ""
        server.process.terminate()
        server.wait_for_entry(message="draining")
        assert check(port_of(server)) == "not serving"
        server.process.kill()


def test_a_server_that_wants_client_certificates_is_healthy(tls):
    flags, ca = tls
    with start_server(*flags, "--tls-client-ca", ca) as server:
        assert check(port_of(server)) == ""
