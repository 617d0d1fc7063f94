"""connect-es and Google's gRPC-Web client in Chromium, from a page on another origin."""

import json
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from google.protobuf import json_format

from numdeck_service.api import rpc_for
from tests.connect.calls import EXAMPLES, HAND, HEAVY, LONG_ANSWER, WRONG_HAND, kept_busy
from tests.deploy.cluster import Cluster
from tests.programs import ROOT, program
from tests.servers import start_server
from tests.test_docs import blocks

BUF = Path(sys.executable).with_name("buf")
KEY = {"authorization": "Bearer sesame"}
CLIENTS = [
    "connect-es Connect binary",
    "connect-es Connect JSON",
    "connect-es gRPC-Web binary",
    "connect-es gRPC-Web JSON",
    "Google gRPC-Web binary",
    "Google gRPC-Web text",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The folder of a site, with the clients and the manual's example bundled."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(Path(__file__).with_name("web"), folder, dirs_exist_ok=True)
    [example] = blocks(ROOT / "docs/connect.md", "js")
    (folder / "example.js").write_text(example)
    (folder / "index.html").write_text('<script type="module" src="built/clients.js"></script>')
    run, tools = partial(subprocess.run, cwd=folder, check=True), folder / "node_modules/.bin"
    run([program("npm"), "install", "--prefer-offline", "--ignore-scripts", "--no-audit"])
    plugin = {"local": str(tools / "protoc-gen-es"), "out": "gen", "opt": "target=js"}
    template = json.dumps({"version": "v2", "plugins": [plugin]})
    run([BUF, "generate", ROOT / "protos", "--template", template])
    bundle = tools / "esbuild", "--bundle", "--format=esm", "--outdir=built"
    run([*bundle, "clients.js", "example.js"])
    return folder


@pytest.fixture(scope="module")
def origin(site):
    files = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as serving:
        threading.Thread(target=serving.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}"
        serving.shutdown()


@pytest.fixture(scope="module")
def allowing(origin):
    """A server that allows the page. It runs one heavy call at a time, for as long as it takes."""
    narrow = "--heavy-calls", 1, "--work-seconds", 600
    with start_server("--cors-origins", origin, *narrow) as server:
        yield server


@pytest.fixture(scope="module")
def allowing_with_key(origin):
    with start_server("--cors-origins", origin, "--api-keys", "sesame") as server:
        yield server


@pytest.fixture(scope="module")
def tab(browser, origin):
    """Shared, since a call leaves nothing in the page."""
    with browser.new_page() as opened:
        opened.goto(origin)
        yield opened


@pytest.fixture(params=CLIENTS)
def from_page(request, tab):
    """Makes a call. Gives `response`, or `code`, `message` and `details`; and `requestId`."""

    def call(url, message, **options):
        rpc, sent = rpc_for(message), json_format.MessageToDict(message)
        outcome = tab.evaluate("callRpc", [request.param, url, rpc.name, sent, options])
        if "response" in outcome:
            outcome["response"] = json_format.ParseDict(outcome["response"], rpc.response_type())
        return outcome

    return call


def test_every_rpc_answers_as_over_grpc(from_page, allowing, client):
    for message in EXAMPLES.values():
        assert from_page(allowing.http, message).get("response") == client.call(message)


def test_an_error_has_its_details(from_page, allowing):
    error = from_page(allowing.http, WRONG_HAND)
    assert (error["code"], error["message"]) == ("InvalidArgument", "round: must be 1 to 3; got 4")
    info, faults = error["details"]
    assert info["reason"] == "ERROR_REASON_INVALID_REQUEST"
    assert faults["fieldViolations"][0]["field"] == "round"


@pytest.mark.parametrize("message", [HAND, WRONG_HAND], ids=["answer", "error"])
def test_the_page_can_send_and_read_a_request_id(from_page, allowing, message):
    headers = {"x-request-id": "from-a-page", "traceparent": f"00-{'1' * 32}-{'2' * 16}-01"}
    assert from_page(allowing.http, message, headers=headers)["requestId"] == "from-a-page"


def test_a_key_is_needed(from_page, allowing_with_key):
    assert from_page(allowing_with_key.http, HAND, headers=KEY)["response"].hand.points == 31
    assert from_page(allowing_with_key.http, HAND)["code"] == "Unauthenticated"


def test_a_timeout_reaches_the_server(from_page, allowing, request):
    request_id = "".join(request.node.callspec.id.split())
    with kept_busy(allowing):
        late = from_page(allowing.http, HEAVY, timeoutMs=200, headers={"x-request-id": request_id})
    assert late["code"] == "DeadlineExceeded"
    assert allowing.wait_for_entry(requestId=request_id)["status"] == "DEADLINE_EXCEEDED"


def test_a_long_response_comes_compressed(from_page, tab, allowing, client):
    with tab.expect_response(lambda response: response.request.method == "POST") as seen:
        assert from_page(allowing.http, LONG_ANSWER)["response"] == client.call(LONG_ANSWER)
    assert seen.value.header_value("content-encoding") == "gzip"


def test_a_server_that_does_not_name_the_origin_is_out_of_reach(from_page, server):
    assert from_page(server.http, HAND)["code"] in ("Unknown", "Unavailable")  # by the client


@pytest.fixture(scope="module", params=[502, 503, 504])
def failing_balancer(request):
    with Cluster() as cluster:
        yield cluster.start_failing_balancer(request.param)


@pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8")
def test_the_balancers_own_errors_are_unavailable(from_page, failing_balancer):
    assert from_page(failing_balancer, HAND)["code"] == "Unavailable"


def test_the_manuals_example_prints_what_it_says(page, site, origin, allowing):
    said = [line.partition("; // ")[2] for line in (site / "example.js").read_text().splitlines()]
    built = (site / "built/example.js").read_text()
    printed = []
    page.goto(origin)
    page.on("console", lambda line: line.type == "log" and printed.append(line.text))
    page.evaluate(f"async () => {{ {built.replace('http://localhost:8080', allowing.http)} }}")
    assert printed == [line for line in said if line] != []
