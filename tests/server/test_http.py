import gzip
import json

import jsonschema
import pytest
from openapi_spec_validator import validate

from tests.servers import connect, paused, start_server

LIMIT = 4 * 1024 * 1024
BODY = b'{"number": "142"}'
HEAD = b"POST /v1/score-hand HTTP/1.1\r\nHost: a\r\n"


def read_to_end(connection):
    try:
        return b"".join(iter(lambda: connection.recv(65536), b""))
    except ConnectionResetError:
        return b""


def test_an_error_follows_aip_193(rest):
    response = rest.post("/v1/score-hand", json={"number": "142", "round": 4})
    assert response.status_code == 400
    assert response.json()["error"] == {
        "code": 400,
        "status": "INVALID_ARGUMENT",
        "message": "round: must be 1 to 3; got 4",
        "details": [
            {
                "@type": "type.googleapis.com/google.rpc.ErrorInfo",
                "reason": "ERROR_REASON_INVALID_REQUEST",
                "domain": "numdeck",
                "metadata": {"field": "round", "sent": "4", "allowed": "must be 1 to 3"},
            },
            {
                "@type": "type.googleapis.com/google.rpc.BadRequest",
                "fieldViolations": [{"field": "round", "description": "must be 1 to 3; got 4"}],
            },
        ],
    }


def test_a_wrong_path_verb_or_query_says_what_is_right(rest):
    assert "did you mean /v1/score-hand?" in rest.post("/v1/scorehand").json()["error"]["message"]
    wrong_verb = rest.get("/v1/deal")
    assert (wrong_verb.status_code, wrong_verb.headers["allow"]) == (405, "POST")
    assert "JSON body" in rest.post("/v1/deal?seed=a").json()["error"]["message"]


@pytest.mark.parametrize(
    ("content", "encoding", "status"),
    [
        (BODY.ljust(LIMIT), "identity", 200),
        (BODY.ljust(LIMIT + 1), "identity", 413),
        ([b" " * 65536] * 65, "identity", 413),
        (gzip.compress(BODY), "gzip", 200),
        (gzip.compress(BODY.ljust(8 * LIMIT)), "gzip", 413),
        (gzip.compress(BODY)[:-4], "gzip", 400),
        (BODY, "br", 415),
    ],
    ids=["at the limit", "past it", "chunked", "gzip", "gzip past it", "gzip cut short", "brotli"],
)
def test_the_size_limit_holds_however_the_body_comes(rest, content, encoding, status):
    content = iter(content) if isinstance(content, list) else content
    response = rest.post("/v1/score-hand", content=content, headers={"content-encoding": encoding})
    assert response.status_code == status


def test_an_unknown_encoding_is_told_the_known_ones(rest):
    for path in ("/v1/score-hand", "/play/move"):
        refused = rest.post(path, content=BODY, headers={"content-encoding": "zstd"})
        assert (refused.status_code, refused.headers["accept-encoding"]) == (415, "gzip, deflate")
        assert "Content-Encoding: must be gzip or deflate" in refused.json()["error"]["message"]


@pytest.mark.parametrize(
    "path",
    [
        *["/v1/variants", "/v1/variant-schema.json", "/openapi.json", "/healthz"],
        *["/docs", "/docs/try-it.js", "/", "/print"],
    ],
)
def test_head_works_wherever_get_does(rest, path):
    head, got = rest.head(path), rest.get(path)
    assert (head.status_code, head.content) == (200, b"")
    assert int(head.headers["content-length"]) == len(got.content)


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    with connect(server) as connection:
        connection.sendall(HEAD + b"Content-Length: 999999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_flood_of_empty_calls_is_refused_unread(rest):
    response = rest.post("/v1/batch", content=b'{"calls": [' + b"{}," * 1_000_000 + b"{}]}")
    assert response.json()["error"]["message"].startswith("calls: is too long")


@pytest.mark.parametrize("ending", [b"", b"\r\n\r\n"])
def test_endless_headers_are_cut_off(server, ending):
    with connect(server) as connection:
        connection.sendall(HEAD + b"X: " + b"x" * 70_000 + ending)
        assert b"headers are too large" in read_to_end(connection)


@pytest.mark.parametrize("late", [1, 2, 3])
def test_a_body_is_not_taken_for_headers_when_their_end_is_split(server, rest, late):
    body = BODY.ljust(70_000)
    head = HEAD + b"Content-Length: %d\r\n\r\n" % len(body)
    with connect(server) as connection:
        connection.sendall(head[:-late])
        rest.get("/healthz")  # by when the server has read that
        with paused(server.process.pid):
            connection.sendall(head[-late:] + body)
        assert connection.recv(100).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize("protocol", [b"h2c", b"TLS/1.2", b"websocket"])
@pytest.mark.parametrize("padding", [0, 5000])
def test_an_offer_to_upgrade_does_not_lose_the_body(server, protocol, padding):
    head = HEAD + b"Upgrade: %s\r\nX: %s\r\n" % (protocol, b"x" * padding)
    rest = b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
    with connect(server) as connection:
        for options in b"Upgrade", b"Upgrade", b"Upgrade, close":
            connection.sendall(head + b"Connection: %s\r\n" % options + rest)
        assert read_to_end(connection).count(b'"points":31') == 3


@pytest.mark.parametrize("sent", [b"CONNECT a:1 HTTP/1.1\r\n\r\n", b"\x16\x03\x01"])
def test_what_is_no_request_for_this_server_is_refused(server, sent):
    with connect(server) as connection:
        connection.sendall(sent)
        assert read_to_end(connection).startswith(b"HTTP/1.1 400")


def test_a_padded_length_is_read(server):
    with connect(server) as connection:
        connection.sendall(HEAD + b"Content-Length: %05000d\r\n\r\n%s" % (len(BODY), BODY))
        assert connection.recv(100).startswith(b"HTTP/1.1 200")


def test_a_short_response_leaves_in_one_piece(server):
    with connect(server) as connection:
        for _ in range(300):
            connection.sendall(HEAD + b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY))
            assert connection.recv(65536).endswith(b"}")


@pytest.mark.parametrize("then", [b"keep-alive", b"close"])
def test_a_head_with_no_body_is_not_held_back(server, then):
    with connect(server) as connection:
        connection.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: a\r\nConnection: %s\r\n\r\n" % then)
        assert connection.recv(65536).startswith(b"HTTP/1.1 200")


def test_a_client_that_waits_to_continue_is_told_to(server):
    with connect(server) as connection:
        connection.sendall(HEAD + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(BODY))
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(BODY)
        assert connection.recv(100).startswith(b"HTTP/1.1 200")


def test_half_an_emoji_costs_only_its_own_answer(rest):
    round_ = {"numbers": [7], "targets": [7, 7], "players": [{"expressions": ["7\ud83d", "7"]}]}
    marked = rest.post("/v1/score-round", content=json.dumps(round_)).json()
    assert [verdict["valid"] for verdict in marked["players"][0]["verdicts"]] == [False, True]


def test_slow_and_idle_clients_are_dropped():
    whole = HEAD + b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
    beginnings = [b"", HEAD, whole[:-1], whole, whole + b"\r\n"]
    with start_server("--http-timeout", 0.5) as server:
        connections = [connect(server) for _ in beginnings]
        for connection, beginning in zip(connections, beginnings, strict=True):
            connection.sendall(beginning)
        replies = [read_to_end(connection)[:12] for connection in connections]
        assert replies == [b"", b"", b"", b"HTTP/1.1 200", b"HTTP/1.1 200"]
        for connection in connections:
            connection.close()


def test_openapi_is_valid_and_its_examples_work(rest):
    api = rest.get("/openapi.json").json()
    validate(api)
    assert len(api["paths"]) == 13
    for path, verbs in api["paths"].items():
        [(verb, operation)] = verbs.items()
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
        response = rest.request(verb, path, json=body.get("example"))
        assert response.status_code == 200
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        jsonschema.validate(response.json(), schema | {"components": api["components"]})
    assert '"description": ""' not in json.dumps(api)
