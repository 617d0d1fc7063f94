import ssl

import grpc
import httpx
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from numdeck import Client, NumdeckError, Tls
from tests.servers import start_server

ORIGIN = "https://school.example"


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys"
    file.write_bytes("new-secret\r\n\r\n".encode("utf-16"))
    env = {"NUMDECK_API_KEYS": "old-secret, other-secret", "NUMDECK_CORS_ORIGINS": ORIGIN + ":443/"}
    with start_server("--api-keys-file", file, env=env) as server:
        yield server


@pytest.mark.parametrize("key", ["old-secret", "other-secret", "new-secret"])
def test_any_of_the_keys_opens_both_ports(locked, key):
    with Client(locked.grpc, api_key=key + "\n") as client:
        assert client.score_hand(number="142").hand.points == 31
    for path in ("/v1/variants", "/metrics"):
        assert httpx.get(locked.http + path, headers={"authorization": f"bearer {key}"}).is_success


@pytest.mark.parametrize("key", [None, "old", "old-secret,other-secret"])
def test_no_other_key_does(locked, key):
    with Client(locked.grpc, api_key=key) as client, pytest.raises(NumdeckError) as refused:
        client.score_hand(number="142")
    assert refused.value.code is grpc.StatusCode.UNAUTHENTICATED
    for path in ("/v1/variants", "/metrics"):
        headers = {"authorization": f"Bearer {key}"} if key else {}
        response = httpx.get(locked.http + path, headers=headers)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    locked.wait_for_entry(transport="grpc", status="UNAUTHENTICATED")
    assert "secret" not in locked.log


def test_health_stays_open(locked):
    assert httpx.get(locked.http + "/healthz").status_code == 200
    with grpc.insecure_channel(locked.grpc) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health_pb2.HealthCheckResponse.SERVING


def test_only_listed_origins_may_call(locked, server):
    def allowed(base, origin):
        headers = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization,content-type",
        }
        response = httpx.options(base + "/v1/deal", headers=headers)
        return response.is_success and response.headers["access-control-allow-origin"] == origin

    assert allowed(locked.http, ORIGIN)
    assert not allowed(locked.http, "https://other.example")
    assert not allowed(server.http, ORIGIN)


@pytest.mark.parametrize("asks_for_certificates", [False, True])
def test_tls_on_both_ports(tmp_path, asks_for_certificates):
    authority = trustme.CA()
    ca, cert, key = tmp_path / "ca.pem", tmp_path / "cert.pem", tmp_path / "key.pem"
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(ca)
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)

    def answers(tls):
        context = ssl.create_default_context(cafile=tls.ca)
        if tls.cert:
            context.load_cert_chain(tls.cert, tls.key)
        try:
            over_http = httpx.get(server.http + "/v1/variants", verify=context).is_success
        except httpx.TransportError:
            over_http = False
        try:
            with Client(server.grpc, tls=tls, retries=0) as client:
                return over_http, bool(client.list_variants().variants)
        except NumdeckError:
            return over_http, False

    flags = ["--tls-client-ca", ca] if asks_for_certificates else []
    with start_server("--tls-cert", cert, "--tls-key", key, *flags) as server:
        assert answers(Tls(ca, cert, key)) == (True, True)
        assert answers(Tls(ca)) == (not asks_for_certificates,) * 2
        assert answers(Tls()) == (False, False)

        context = ssl.create_default_context(cafile=ca)
        context.load_cert_chain(cert, key)
        with httpx.Client(verify=context) as idle:
            idle.get(server.http + "/healthz")
            assert server.stop() == 0
        assert {entry["level"] for entry in server.entries()} == {"info"}
        assert len(server.entries()) == len(server.log.splitlines())
