"""Mixes of chosen variants, and files of a caller's own requests."""

import json
from pathlib import Path

import click
import pytest

from numdeck import v1
from numdeck_service.api import RPCS
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load import mix, request_file
from numdeck_service.cli.load.checks import fault_in
from numdeck_service.cli.load.mixes import answer_here
from numdeck_service.cli.load.request_file import read_requests
from numdeck_service.variants import load_catalogue
from tests.cli.running import answered, printed, refused
from tests.servers import start_server

SCHOOL = Path(__file__).parents[1] / "classroom" / "variants"
SCORE, DEAL = '{"scoreHand": {"number": "142"}}', '{"deal": {"seed": "Zoë"}}'
CALLS = [json.loads(SCORE), json.loads(DEAL)]


@pytest.fixture(scope="module")
def school():
    with start_server("--variants", SCHOOL) as running:
        yield running


@pytest.fixture
def saved(tmp_path):
    def save(content, name="calls.json", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("variant", [game.name for game in load_catalogue(SCHOOL)])
def test_every_variant_makes_a_mix_that_can_be_answered(variant):
    catalogue = load_catalogue(SCHOOL)
    requests = mix("class", "a", 20, [variant], catalogue)
    assert {request.variant for request in requests} == {variant}
    assert all(answer_here(request, catalogue).ByteSize() for request in requests)


@pytest.mark.parametrize(
    ("variants", "transport", "name", "rpcs"),
    [
        ("primes", "grpc", "solver", {"SolveTarget"}),
        ("school-poker", "rest", "class", {"ScoreHand", "Deal"}),
        ("primes,school-poker", "connect", "class", {"ScoreHand", "ValidateExpression"}),
    ],
)
def test_a_variant_that_only_the_server_has(school, variants, transport, name, rpcs):
    address = school.grpc if transport == "grpc" else school.http
    load = f"load --count 30 --transport {transport} --server {address}"
    figures = answered(load, "--variant", variants)
    assert figures["settings"]["mix"] == name
    assert (figures["answered"], figures["wrongAnswers"]) == (30, 0)
    assert figures["byRpc"].keys() >= rpcs


def test_answers_are_checked_under_the_variants_own_rules():
    catalogue = load_catalogue(SCHOOL)
    [request] = mix("solver", "a", 1, ["primes"], catalogue)
    answer = to_dict(answer_here(request, catalogue))
    assert fault_in(request, answer, catalogue) is None
    assert "should be refused" in fault_in(request, answer)
    answer["solutions"][0]["points"] += 1
    assert "points" in fault_in(request, answer, catalogue)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--variant prims", "did you mean primes?"),
        ("--variant school-poker --mix solver", "solver has no calls for the variant school-poker"),
        ("--variant primes --mix worst", "worst has no calls"),
    ],
)
def test_a_variant_that_does_not_fit_is_refused(school, flags, said):
    assert said in refused(f"load --count 1 --server {school.grpc} {flags}")


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_a_file_may_hold_any_call(school, saved, transport):
    calls = [{rpc.name: rpc.example} for rpc in RPCS] + [{"deal": {"variant": "primes"}}]
    load = f"load --count {2 * len(calls)} --server {getattr(school, transport)} --requests"
    figures = answered(load, saved(json.dumps(calls)))
    assert (figures["byRpc"].keys(), figures["wrongAnswers"]) == ({rpc.name for rpc in RPCS}, 0)
    assert (figures["settings"]["mix"], figures["settings"]["distinct"]) == (None, len(calls))


def test_a_deal_with_no_seed_is_checked_by_the_seed_that_it_gives():
    [solve] = [rpc.example for rpc in RPCS if rpc.name == "SolveTarget"]
    request = v1.BatchRequest(calls=[{"deal": {}}, {"solve_target": solve}])
    answer = to_dict(answer_here(request))
    assert fault_in(request, answer) is None
    answer["results"][1]["solveTarget"]["solutions"][0]["expression"] = "75 + 4"
    assert "does not make 274" in fault_in(request, answer)
    answer["results"][0]["deal"]["numbersDeal"]["numbers"][0] += 1
    assert "numbers[0]" in fault_in(request, answer)


@pytest.mark.parametrize("variant", [game.name for game in load_catalogue()])
def test_a_deal_for_players_with_no_seed_is_checked_but_for_its_cards(variant):
    request = v1.DealRequest(variant=variant, for_players=True)
    for sent in request, v1.BatchRequest(calls=[{"deal": request}]):
        assert fault_in(sent, to_dict(answer_here(sent))) is None
    told = to_dict(answer_here(v1.DealRequest(variant=variant, seed="a")))
    assert fault_in(request, told) == "seed is 'a', not ''"


def test_such_a_deal_must_still_have_enough_cards():
    request = v1.DealRequest(for_players=True)
    answer = to_dict(answer_here(request))
    answer["numbersDeal"]["targets"].pop()
    assert fault_in(request, answer).startswith("numbersDeal.targets is [")


def test_a_deal_for_players_with_a_seed_has_its_cards_checked():
    request = v1.DealRequest(seed="a", for_players=True)
    answer = to_dict(answer_here(request))
    answer["numbersDeal"]["numbers"][0] += 1
    assert "numbers[0]" in fault_in(request, answer)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (f"{SCORE}\n{DEAL}", [1, 2]),
        (f"\r\n{SCORE}\r\n\r\n  {DEAL}  \r\n", [2, 4]),
        (f"{SCORE},\r{DEAL},\r", [1, 2]),
        (json.dumps(CALLS), [1, 1]),
        (json.dumps({"calls": CALLS}, indent=2), [3, 8]),
        ("\n".join(json.dumps(call, indent="\t") for call in CALLS), [1, 6]),
        (f"{SCORE.replace('scoreHand', 'score_hand')}\n{DEAL.replace('deal', 'Deal')}", [1, 2]),
    ],
)
def test_a_file_is_read_as_people_save_it(saved, content, lines, encoding):
    assert read_requests(saved(content, encoding=encoding)) == [
        (f"line {lines[0]}", v1.ScoreHandRequest(number="142")),
        (f"line {lines[1]}", v1.DealRequest(seed="Zoë")),
    ]


def test_requests_may_come_from_standard_input(server):
    page = printed("load --count 2 --requests - --server", server.http, stdin=SCORE + DEAL)
    assert "2 requests from standard input" in page


def test_a_batch_may_be_toml(saved):
    name = saved('[[calls]]\nscoreHand = {number = "142"}', "calls.toml")
    assert read_requests(name) == [("calls[0]", v1.ScoreHandRequest(number="142"))]


@pytest.mark.parametrize(
    ("third_line", "said"),
    [
        ('{"scoreHand": {"number": "142"}', "is not valid JSON"),
        ("{“deal”: {}}", "at '“'"),
        ('{"solveTargt": {}}', "did you mean solveTarget?"),
        ('{"numbers": [1, 2], "targets": [3]}', "must name one call"),
        ('{"deal": {"sed": "a"}}', "deal.sed: is not a field"),
        ('{"deal": {"seed": "a", "seed": "b"}}', "is given twice"),
        ('{"deal": 5}', "must be an object"),
        ("7", "must hold one JSON object"),
        ('{"scoreHand": {"cards": [1]}}', "cards: must"),
        ('{"deal": {"variant": "unknown"}}', "variant: must be one of"),
    ],
)
def test_a_fault_in_a_file_names_its_line(server, saved, third_line, said):
    name = saved(f"{SCORE}\n\n{third_line}\n{DEAL}\n")
    error = refused(f"load --count 1 --server {server.grpc} --requests", name)
    assert error.startswith(f"Error: {name}: line 3: ")
    assert said in error


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (" \n", "holds no requests"),
        ('{"calls": []}', "holds no requests"),
        (f'{{"calls": [{SCORE}], "calls": []}}', "calls: is given twice"),
        ("[" * 100_000, "nested too deeply"),
        (SCORE * 4, "at most 3 requests"),
    ],
    ids=["blank", "empty batch", "two lists", "deep", "long"],
)
def test_a_file_has_limits(saved, monkeypatch, content, said):
    monkeypatch.setattr(request_file, "MAX_REQUESTS", 3)
    with pytest.raises(click.ClickException, match=said):
        read_requests(saved(content))
