"""examples/daily, played in a browser."""

import hmac
import importlib.util
import re
import socket
import subprocess
import sys
from pathlib import Path
from threading import Thread

import httpx
import psutil
import pytest
import uvicorn
from playwright.sync_api import expect

from numdeck_service import load_game, to_json
from tests.accessibility import assert_accessible
from tests.servers import START_SECONDS, free_port, wait_until

APP = Path(__file__).parents[1] / "examples" / "daily" / "app.py"
SECRET, DAY, TOMORROW = "a long random secret", "2030-01-31", "2030-02-01"
SEED = hmac.digest(SECRET.encode(), DAY.encode(), "sha256").hex()
GAME = load_game("countdown")
KEYS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
START = {"moves": [], "hint": False}


def load_app(monkeypatch, secret):
    monkeypatch.setenv("PUZZLE_SECRET", secret)
    spec = importlib.util.spec_from_file_location("daily", APP)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.today = lambda: DAY
    return module


@pytest.fixture(scope="module")
def deal():
    return GAME.deal(SEED, difficulty="medium")


@pytest.fixture
def daily(monkeypatch):
    return load_app(monkeypatch, SECRET)


@pytest.fixture
def url(daily, deal):
    """The app, in this process so that a test can set its day. `deal` has loaded the solver."""
    server = uvicorn.Server(uvicorn.Config(daily.app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def press(page, name):
    with page.expect_response("**/play"):
        page.get_by_role("button", name=name).click()


def move(page, left, operator, right):
    def number(text):
        return page.locator("#numbers").get_by_role("button", name=str(text), exact=True)

    number(left).first.click()
    page.get_by_role("button", name=KEYS[operator]).click()
    with page.expect_response("**/play"):
        number(right).last.click()


def expect_table(page, numbers):
    expect(page.locator("#numbers button")).to_have_text([*map(str, numbers)])


def test_it_is_solved_by_hints_and_no_response_gives_the_solution_or_the_seed(page, url, deal):
    responses, moves, [target] = [], [], deal.targets
    page.on("response", lambda response: responses.append(response))
    page.goto(url)
    expect(page.get_by_role("heading")).to_have_text(f"Make {target}")
    while not (position := GAME.play(deal.numbers, target, moves, hint=True)).solved:
        step = position.next_move
        expect_table(page, position.remaining)
        press(page, "Hint")
        expect(page.get_by_role("status")).to_have_text(f"Try {step.left} and {step.right}.")
        move(page, *step[:3])
        moves.append(step)
    expect(page.get_by_role("status")).to_contain_text("Solved, for 10 points")
    expect(page.locator("#steps")).to_contain_text(f"= {target}")
    assert_accessible(page)

    plays = [response for response in responses if response.url.endswith("/play")]
    assert len(plays) == 1 + 2 * len(moves) == 7
    for response in responses:
        assert not re.search(f"{SEED}|{SECRET}", response.text() + str(response.all_headers()))
    assert responses[0].body() == APP.with_name("index.html").read_bytes()
    for response in plays:
        asked, sent = response.request.post_data_json, response.json()
        assert len(sent.pop("hint")) == (2 if asked["hint"] else 0)
        # A position with no hint holds the moves that were sent, and none to come.
        position = to_json(GAME.play(deal.numbers, target, asked["moves"]))
        assert sent == {"day": DAY, "target": target, "position": position}
        assert "nextMove" not in position


def test_an_illegal_move_is_explained_and_not_played(page, url, deal):
    page.goto(url)
    illegal = (str(deal.numbers[-1]), "-", str(deal.numbers[0]))
    move(page, *illegal)
    problem = GAME.play(deal.numbers, deal.targets[0], [illegal]).problem
    expect(page.get_by_role("status")).to_have_text(problem.message)
    expect_table(page, deal.numbers)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert_accessible(page)


def test_undo_leads_back_from_a_dead_end(page, url, deal):
    page.goto(url)
    moves = []
    while (position := GAME.play(deal.numbers, deal.targets[0], moves)).reachable:
        expect_table(page, position.remaining)
        moves.append((position.remaining[0], "*", position.remaining[1]))
        move(page, *moves[-1])
    expect(page.get_by_role("status")).to_have_text("There is no way from here. Undo 1 move.")
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("to go")
    expect_table(page, GAME.play(deal.numbers, deal.targets[0], moves[:-1]).remaining)


def test_a_game_left_open_past_midnight_gives_way_to_the_new_puzzle(page, url, daily, deal):
    page.goto(url)
    expect_table(page, deal.numbers)
    daily.today = lambda: TOMORROW
    press(page, "Hint")
    expect(page.get_by_role("status")).to_contain_text("Reload the page")
    page.reload()
    assert daily.puzzle(TOMORROW).numbers != deal.numbers
    expect_table(page, daily.puzzle(TOMORROW).numbers)


def test_a_request_cannot_choose_the_puzzle(url):
    ahead = httpx.post(f"{url}/play", json=START | {"day": TOMORROW})
    assert (ahead.status_code, [*ahead.json()]) == (409, ["error"])
    chosen = START | {"seed": "a", "numbers": [1, 2], "target": 3}
    usual = httpx.post(f"{url}/play", json=START).json()
    assert httpx.post(f"{url}/play?day={TOMORROW}", json=chosen).json() == usual


def test_the_date_alone_does_not_give_the_seed(monkeypatch):
    seeds = [load_app(monkeypatch, secret).puzzle(DAY).seed for secret in (SECRET, "b", "", "")]
    assert (seeds[0], len(set(seeds))) == (SEED, 4)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        '{"moves": []}',
        '{"moves": 1, "hint": false}',
        '{"moves": [{"left": null}], "hint": false}',
        '{"moves": [], "hint": "yes"}',
    ],
)
def test_a_broken_request_is_refused(url, body):
    refused = httpx.post(f"{url}/play", content=body)
    assert (refused.status_code, [*refused.json()]) == (400, ["error"])


def test_it_runs_from_any_folder_and_listens_on_loopback_alone(tmp_path):
    port = free_port()
    with subprocess.Popen([sys.executable, APP, str(port)], cwd=tmp_path) as process:

        def listening():
            assert process.poll() is None
            sockets = psutil.Process(process.pid).net_connections()
            return [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]

        try:
            assert wait_until(listening, START_SECONDS) == [("127.0.0.1", port)]
            assert "Daily numbers" in httpx.get(f"http://127.0.0.1:{port}").text
            assert httpx.post(f"http://127.0.0.1:{port}/play", json=START).json()["target"]
        finally:
            process.terminate()
