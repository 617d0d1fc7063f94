"""The guard on calls to platforms. Every address that is called is this test's own."""

import asyncio
import gzip
import ssl
import time
from contextlib import contextmanager

import pytest
import trustme

from numdeck_service.classroom.lti import addresses, outbound
from numdeck_service.classroom.lti.outbound import PlatformError, check_allowed
from tests.classroom.lti.web import Response, as_json, serving


@contextmanager
def mock(response, tls=None):
    calls = []
    with serving(lambda request: calls.append(request) or response, tls) as origin:
        yield origin, calls


def get(url, *origins):
    return asyncio.run(outbound.call("GET", url, origins or [url]))


@pytest.mark.parametrize(
    "url",
    [
        "https://lms.example/a?b=c",
        "HTTPS://LMS.example:443",
        "http://localhost:81/",
        "http://[::1]:81/",
    ],
)
def test_registered_origins_are_allowed_however_written(url):
    origins = ["https://lms.example", "http://localhost:81", "http://[::1]:81"]
    assert check_allowed(url, origins) in origins


@pytest.mark.parametrize(
    "url",
    [
        "http://lms.example/",
        "http://localhost.example/",
        "https://lms.example:8443/",
        "https://lms.example:99999/",
        "https://lms.example.other.example/",
        "https://lms.example@other.example/",
        "https://other.example\\@lms.example/",
        "https://lms.example/a\r\nHost: other.example",
        "https://lms.example/#a",
        "https://lmſ.example/",
        "//lms.example/",
        "javascript:alert(1)",
        "",
    ],
)
def test_other_addresses_are_not(url):
    with pytest.raises(PlatformError):
        check_allowed(
            url, ["https://lms.example", "http://lms.example", "http://localhost.example"]
        )


def test_an_unregistered_origin_is_never_called():
    with mock(Response()) as (registered, _), mock(Response()) as (other, calls):
        with pytest.raises(PlatformError, match="not one of the platform's registered origins"):
            get(other, registered)
        assert not calls


def test_plain_http_is_never_called_off_loopback(monkeypatch):
    monkeypatch.setattr(addresses, "is_loopback", lambda url: False)
    with mock(Response()) as (origin, calls), pytest.raises(PlatformError, match="https://"):
        get(origin)
    assert not calls


def test_a_redirect_is_not_followed():
    with (
        mock(Response()) as (other, calls),
        mock(Response(307, headers=[("Location", other)])) as (origin, _),
        pytest.raises(PlatformError, match="HTTP 307"),
    ):
        get(origin, origin, other)
    assert not calls


def test_a_call_says_who_makes_it_and_skips_a_proxy_on_loopback(monkeypatch):
    with mock(as_json([1])) as (origin, calls), mock(Response()) as (proxy, proxied):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        assert get(origin).json() == [1]
    assert (calls[0].headers["User-Agent"], proxied) == ("numdeck", [])


def test_a_reply_that_trickles_is_cut_off(monkeypatch):
    monkeypatch.setattr(outbound, "CALL_SECONDS", 0.3)
    trickle = (time.sleep(0.05) or b" " for _ in range(100))
    with mock(Response(200, trickle)) as (origin, _), pytest.raises(PlatformError) as caught:
        get(origin)
    assert ("in time" in str(caught.value), caught.value.transient) == (True, True)


def test_a_reply_is_bounded_even_if_compressed():
    huge = b" " * (2 * outbound.LARGEST_REPLY)
    with mock(Response(200, huge)) as (origin, _), pytest.raises(PlatformError, match="1 MiB"):
        get(origin)
    with mock(Response(200, gzip.compress(huge), [("Content-Encoding", "gzip")])) as (origin, _):
        assert len(get(origin).content) < outbound.LARGEST_REPLY


def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch, request):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    request.addfinalizer(outbound._ssl_context.cache_clear)
    with mock(as_json("hello"), tls) as (origin, _):
        with pytest.raises(PlatformError, match="certificate is not trusted"):
            get(origin)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        outbound._ssl_context.cache_clear()
        assert get(origin).json() == "hello"
