"""Thousands of connections at once, with default settings: a worker stays healthy and small."""

import asyncio
import json
import ssl
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
import trustme

from numdeck import v1
from numdeck_service.server.open_files import connection_limits
from tests.costly_calls import AWKWARD_EIGHT, AWKWARD_SIX
from tests.flood import Rest
from tests.servers import start_server
from tests.soak.costly_pages import LARGEST, upload
from tests.soak.serving import watched

ONE_CALL = Rest.encode(v1.ScoreHandRequest(number="142"))
UNFINISHED = b"POST /v1/deal HTTP/1.1\r\nContent-Length: 16000\r\n\r\n" + b" " * 15_000
ALTERNATIVES = {"numbers": AWKWARD_EIGHT, "targets": [*range(1, 100)], "maxAlternatives": 100}
GENTLE = Rest.encode(
    v1.SolveTargetRequest(
        numbers=AWKWARD_SIX,
        targets=range(1, 96),
        gentle=True,
        config={"numbers": {"use_all": True}},
    )
)


@contextmanager
def watched_server(name, folder, has_tls):
    """A server that is held to its promises, and the TLS context for its callers, if any."""
    connection_limits()  # which raises this process's limit on open files too
    flags, authority_file, context = [], None, None
    if has_tls:
        authority, pem, authority_file = trustme.CA(), folder / "both.pem", folder / "ca.pem"
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
        authority.cert_pem.write_to_path(authority_file)
        flags = ["--tls-cert", pem, "--tls-key", pem]
        context = ssl.create_default_context(cafile=authority_file)
    with start_server(*flags) as server, watched(server, name, authority_file):
        yield server, context


def crowd(server, context, count, *calls, then=b"", seconds=2):
    """Connect at once, make the calls, send `then`, and stay. Gives how the calls ended.

    Beginning 4,000 handshakes takes this process about 3 s, in which it finishes none. So it needs
    a core to itself: a full server drops a client that stalls for 5 s.
    """
    url, statuses, opened = httpx.URL(server.http), Counter(), []

    async def caller():
        try:
            reader, writer = await asyncio.open_connection(url.host, url.port, ssl=context)
            opened.append(writer)
            for call in calls:
                writer.write(call)
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
                statuses[int(head[9:12])] += 1
            writer.write(then)
        except (OSError, asyncio.IncompleteReadError):
            statuses["dropped"] += 1

    async def all_at_once():
        async with asyncio.timeout(60):
            await asyncio.gather(*(caller() for _ in range(count)))
        await asyncio.sleep(seconds)
        for writer in opened:
            writer.transport.abort()

    asyncio.run(all_at_once())
    print(f"\n{dict(statuses)}", end="")
    return statuses


@contextmanager
def two_searches(server, context):
    """Two calls for 100 alternatives on eight numbers, again and again until the block ends."""

    def search():
        while not is_done:
            url = server.http + "/v1/solve-target"
            reply = httpx.post(url, json=ALTERNATIVES, verify=context or False, timeout=30)
            assert reply.status_code in (200, 429), json.dumps(reply.json())

    is_done = False
    with ThreadPoolExecutor() as callers:
        searches = [callers.submit(search) for _ in range(2)]
        try:
            crowd(server, context, 1, ONE_CALL, seconds=0.5)  # until they have begun
            yield
        finally:
            is_done = True
        for each in searches:
            each.result()


@pytest.mark.parametrize("then", [b"", UNFINISHED], ids=["one call", "then half a body"])
@pytest.mark.parametrize("has_tls", [False, True], ids=["plain", "TLS"])
def test_4000_callers_who_connect_at_once(has_tls, then, tmp_path, request):
    with watched_server(request.node.name, tmp_path, has_tls) as (server, context):
        statuses = crowd(server, context, 4000, ONE_CALL, then=then)
    assert statuses == {200: 4000}


@pytest.mark.parametrize("has_tls", [False, True], ids=["plain", "TLS"])
def test_unfinished_bodies_after_two_uploads(has_tls, tmp_path, request):
    with watched_server(request.node.name, tmp_path, has_tls) as (server, context):
        for make in [*LARGEST.values()][:2]:
            body, headers = upload(make())
            url, verify = server.http + "/mark", context or False
            assert httpx.post(
                url, content=body, headers=headers, verify=verify, timeout=30
            ).is_success
        crowd(server, context, 4090, then=UNFINISHED)


def test_two_searches_beside_3000_connections(tmp_path, request):
    with watched_server(request.node.name, tmp_path, False) as served, two_searches(*served):
        statuses = crowd(*served, 3000, ONE_CALL)
    assert statuses == {200: 3000}


@pytest.mark.parametrize("count", [64, 1000])
@pytest.mark.parametrize("has_tls", [False, True], ids=["plain", "TLS"])
def test_two_searches_beside_calls_that_only_seem_light(has_tls, count, tmp_path, request):
    with watched_server(request.node.name, tmp_path, has_tls) as served, two_searches(*served):
        assert crowd(*served, count, *[GENTLE] * 3).keys() <= {200, 429}
