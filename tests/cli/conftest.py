import signal
from types import SimpleNamespace

import pytest
import trustme

from tests.servers import start_server


@pytest.fixture(scope="session")
def guarded(tmp_path_factory):
    """A server that wants TLS, a client certificate and a key, and the files that it takes."""
    folder = tmp_path_factory.mktemp("guarded")
    ca, cert, key = folder / "ca.pem", folder / "cert.pem", folder / "key.pem"
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(ca)
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)
    flags = "--tls-cert", cert, "--tls-key", key, "--tls-client-ca", ca
    with start_server(*flags, env={"NUMDECK_API_KEYS": "sesame"}) as server:
        tls = "--tls-ca", ca, "--client-cert", cert, "--client-key", key
        yield SimpleNamespace(
            grpc=server.grpc, http=server.http, ca=ca, cert=cert, key=key, tls=tls
        )


@pytest.fixture
def heeding_ctrl_c():
    """Commands heed Ctrl-C, which they would ignore if pytest ran as a background job.

    `preexec_fn` would not do: it runs gRPC's fork handlers, which may write to the command's pipes.
    """
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
