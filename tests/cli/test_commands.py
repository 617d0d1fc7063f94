import json
import re
import subprocess
from pathlib import Path

import pytest

from numdeck_service import load_game
from numdeck_service.api import RPCS
from numdeck_service.cli import COMMANDS
from tests.cli.running import HAND, answered, printed, refused, run
from tests.presets import CATALOGUE, NAMES
from tests.servers import NUMDECK, clean_environment

NUMBERS = [75, 10, 7, 6, 4, 2]
GAME = {"players": [{"name": "Ada", "hands": [{"cards": [1, 4, 2], "claim": {"points": 30}}, {}]}]}
ROUND = {
    "numbers": NUMBERS,
    "targets": [274, 9999, 85],
    "players": [{"name": "Ada", "expressions": ["75*4-10*2-6", "75/0"]}, {"expressions": ["75"]}],
}
BATCH = {
    "calls": [
        {"scoreHand": {"number": "142"}},
        {"scoreHand": {"number": "x"}},
        {},
        {"deal": {"seed": "a", "variant": "countdown"}},
        {"solveTarget": {"numbers": [1, 2], "targets": [9]}},
        {"validateExpression": {"numbers": [1], "target": 1, "expression": ""}},
        {"exploreHand": {"cards": [1, 1, 2]}},
        {"getHint": {"numbers": [1], "target": 1}},
        {"scoreGame": GAME},
        {"scoreRound": ROUND},
        {"dealRound": {"seed": "a"}},
    ]
}
# Route: (the command, the same request over REST, a line of the readable page).
CALLS = {
    "deal": (
        "deal --seed a --numbers 75,10,7,6,4,2 --target-cards 274",
        {"seed": "a", "numbers": NUMBERS, "targetCards": [2, 7, 4]},
        "Cards 2 7 4 274 247 724 742 427 472",
    ),
    "deal-round": (
        "deal-round --variant countdown --seed a --round 3 --draw large=2 --difficulty easy",
        {
            "variant": "countdown",
            "seed": "a",
            "round": 3,
            "draw": {"large": 2},
            "difficulty": {"level": "LEVEL_EASY"},
        },
        "Round 3",
    ),
    "score-hand": (
        "score 1 4 2 --claim-points 31 --claim-combination 'three of a kind'",
        {"cards": [1, 4, 2], "claim": {"points": 31, "combination": "COMBINATION_THREE_OF_A_KIND"}},
        "The claim is right.",
    ),
    "solve-target": (
        f"solve {HAND} --target 85 -t 247,101-102 --alternatives 2",
        {"numbers": NUMBERS, "targets": [85, 247, 101, 102], "maxAlternatives": 2},
        "75 + 10 = 85",
    ),
    "validate-expression": (
        f"check {HAND} --target 274 --answer 75*4-10*2-7",
        {"numbers": NUMBERS, "target": 274, "expression": "75*4-10*2-7"},
        "Makes 273, 1 away: 9 points",
    ),
    "explore-hand": ("explore 142", {"cards": [1, 4, 2]}, "1 4 2 142 11.916375 three of a kind 31"),
    "hint": (
        f"hint {HAND} --target 85 --level 2",
        {"numbers": NUMBERS, "target": 85, "level": 2},
        "Hint 2 of 4: Use 75 and 10.",
    ),
    "rate-puzzle": (
        f"rate {HAND} --target 300,953,999999",
        {"numbers": NUMBERS, "targets": [300, 953, 999_999]},
        "953 121 *****",
    ),
    "play-moves": (
        f"play {HAND} --target 274 --move 75x4 --move '10 * 2 = 20' --hint",
        {
            "numbers": NUMBERS,
            "target": 274,
            "moves": [
                {"left": "75", "operator": "*", "right": "4"},
                {"left": "10", "operator": "*", "right": "2", "result": "20"},
            ],
            "hint": True,
        },
        "274 can be made in 2 moves.",
    ),
    "score-game": ("score-game -", GAME, "Leader: Ada"),
    "score-round": ("score-round -", ROUND, "274 75*4-10*2-6 10 makes 274 exactly"),
    "batch": ("batch -", BATCH, "Call 10: score round"),
    "variants": ("variants", None, f"countdown numbers {CATALOGUE.find('countdown').description}"),
}


def lines(page):
    return [" ".join(line.split()) for line in page.splitlines()]


@pytest.mark.parametrize("rpc", RPCS, ids=lambda rpc: rpc.name)
def test_each_rpc_has_a_command_that_prints_what_rest_sends(rpc, server, rest):
    command, request, line = CALLS[rpc.path.removeprefix("/v1/")]
    stdin = json.dumps(request)
    sent = rest.request(rpc.verb, rpc.path, json=request).json()
    assert answered(command, stdin=stdin) == sent
    assert answered(command, "--server", server.grpc, stdin=stdin) == sent
    assert line in lines(printed(command, stdin=stdin))


def test_stars_avoided_hands_and_gentle_solutions_have_flags():
    first = answered("deal --variant twenty-four --seed a --stars 5")["numbersDeal"]["numbers"]
    hand = ",".join(map(str, first))
    assert answered(f"rate {hand} --variant twenty-four")["ratings"][0]["stars"] == 5
    again = f"deal --variant twenty-four --seed a --min-stars 5 --avoid 1,2,3,4 --avoid {hand}"
    assert answered(again)["numbersDeal"]["numbers"] != first
    assert "700 = 25 * 4 * 7" in printed("solve 25 7 4 -t 700 --gentle")
    assert "11 = 7 + 4" in printed(
        "solve 25 7 4 -t 1 --set operations=+,multiply -t 11 --alternatives"
    )
    assert "nor can any" in printed("solve 3 5 -t 1 --set operations=/ --set useAll=true")


@pytest.mark.parametrize("hand", ["142", "1 4 2", "1,4,2", "A 4 2", "'1 4 2'", "１４２"])
def test_a_hand_is_a_number_or_cards(hand):
    assert answered(f"score {hand}")["hand"]["points"] == 31


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("38,2", "38.2"),
        ("12 / 43", "12/43"),
        ("3 8 2 --variant poker-decimals", "38.2"),
        ("291 --variant poker-multiples --multiplier 14", "4074"),
        ("3 2 9 --variant poker-neighbor --neighbor 416", "745"),
        ("1 2 4 3 --set numberForm=fraction --set poker.cards_per_hand=4", "12/43"),
    ],
)
def test_the_playing_number(typed, number):
    assert answered(f"score {typed}")["hand"]["number"] == number


def test_options_are_overridden():
    assert answered("score 123 --round 2 --set calculator=scientific")["hand"]["display"] == (
        "3.3302457"
    )
    assert answered("score 123 --set presses=2,1")["hand"]["display"] == "3.3302456"
    chart = 'chart=[{"combination": "three-of-a-kind", "basePoints": 500}]'
    assert answered("score 142 --set", chart)["hand"]["points"] == 501
    whole = answered("solve 3 3 8 8 -t 24 --variant twenty-four --set allow-fractions=False")
    assert not whole["solutions"][0]["exact"]
    dealt = answered("deal --variant countdown --set draw=large=4 --set timeLimit=90s")
    assert dealt["numbersDeal"]["numbers"][:4] == [100, 75, 50, 25]
    assert dealt["numbersDeal"]["timeLimit"] == "90s"


@pytest.mark.parametrize("name", [n for n in NAMES if CATALOGUE.find(n).kind == "poker"])
def test_a_piped_deal_is_scored_under_its_own_rules(name, rest):
    deal = printed(f"deal --variant {name} --players 4 --set calculator=scientific --json")
    constant = {"multiplier": 14} if name == "poker-multiples" else {}
    request = {
        "variant": name,
        "config": {"poker": {"calculator": "CALCULATOR_SCIENTIFIC"}},
        "players": [player | constant for player in json.loads(deal)["pokerDeal"]["players"]],
    }
    scored = answered("score-game -", *["--multiplier", 14] * len(constant), stdin=deal)
    assert scored == rest.post("/v1/score-game", json=request).json()
    assert scored["complete"]


def test_flags_win_over_a_file_option_by_option():
    saved = {
        "variant": "poker-decimals",
        "config": {"poker": {"presses": [3, 3], "decimalPlaces": 0}},
        "players": [{"hands": [{"cards": [1, 4, 2]}]}],
    }
    scored = answered("score-game - --set presses=1 --name Ada", stdin=json.dumps(saved))
    assert (scored["players"][0]["name"], scored["players"][0]["total"]) == ("Ada", 31)
    assert scored["complete"]


def test_a_deal_goes_on_from_the_last_ones_piles(rest):
    first = printed("deal --variant countdown --seed evening --json")
    last = json.loads(first)["numbersDeal"]
    request = {"variant": "countdown", "seed": "evening", "piles": last["piles"]}
    second = answered("deal --after -", stdin=first)
    assert second["numbersDeal"] == rest.post("/v1/deal", json=request).json()["numbersDeal"]
    assert second["variant"] == "countdown"
    kept = answered("deal --after - --keep-numbers", stdin=first)["numbersDeal"]
    assert kept["numbers"] == last["numbers"] != second["numbersDeal"]["numbers"]


def test_a_saved_deal_is_solved_and_marked(tmp_path):
    deal = tmp_path / "deal.json"
    deal.write_text(printed("deal --variant twenty-four --difficulty hard --json"))
    [solution] = answered("solve --deal", deal)["solutions"]
    assert answered("check --answer - --deal", deal, stdin=solution["expression"])["verdict"][
        "exact"
    ]
    sheets = json.dumps({"players": [{"expressions": [solution["expression"]]}]})
    assert answered("score-round - --deal", deal, stdin=sheets)["players"][0]["total"] == 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_json_is_read_as_people_save_it(encoding, tmp_path):
    game = {"players": [{"name": "Zoë", "hands": [{"card_number": "142"}]}]}
    saved = json.dumps(game, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    (tmp_path / "my table.txt").write_bytes(saved)
    assert "Leader: Zoë" in printed("score-game", tmp_path / "my table.txt")
    assert "Leader: Zoë" in printed("score-game -", stdin=saved)


def test_a_problem_is_marked_at_its_place():
    page = printed(f"check {HAND} -t 274 --answer", "75*4=300\r\n３００-99")
    assert page.splitlines()[-2:] == ["  ３００-99", "         ^^"]


def test_advice_is_shown_with_the_mark():
    page = printed(f"check {HAND} -t 474 --answer", "75+4 x 6")
    assert page.splitlines()[-3].endswith("you need brackets: (75 + 4) × 6.")
    assert page.splitlines()[-2:] == ["  75+4 x 6", "  ^^^^"]
    sheet = {"numbers": [75, 4, 6], "targets": [474], "players": [{"expressions": ["75+4*6"]}]}
    assert "375 away. Multiplying" in printed("score-round -", stdin=json.dumps(sheet))


def test_a_name_stays_text():
    name = "[bold]:smile:[/nope]\x1b[2J\x9b0m\u202e\nAda"
    game = json.dumps({"players": [{"name": name, "hands": [{"cards": [1, 4, 2]}]}]})
    for env in ({}, {"FORCE_COLOR": "1"}):
        page = printed("score-game -", stdin=game, env=env)
        assert r"Leader: [bold]:smile:[/nope]\x1b[2J\x9b0m\u202e\nAda" in page
        assert not re.search(r"\x1b\[2J|[\x9b\u202e]", page)
    exact = printed("score-game - --json", stdin=game)
    assert exact.isascii()
    assert json.loads(exact)["players"][0]["name"] == name


@pytest.mark.parametrize("name", NAMES)
def test_a_shown_variant_can_be_saved_as_a_schools_own(name, tmp_path):
    (tmp_path / "ours.toml").write_text(printed(f"variants show {name}"))
    assert printed("variants check", tmp_path) == "No fault in 1 variant: ours\n"
    copy = answered("variants show ours --variants", tmp_path)
    assert copy == answered(f"variants show {name}") | {"name": "ours"}


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252", "cp850", "utf-16"])
def test_a_shown_variant_loads_whatever_the_terminals_encoding(encoding, tmp_path):
    school, copies = tmp_path / "school", tmp_path / "copies"
    school.mkdir(), copies.mkdir()
    written = {
        "description": 'Für die 4ème ÷ 数 🂡 "a\\b"\n\x1b[2J\x9b\u202e',
        "numbers": {
            "piles": [{"name": "große Zahl", "cards": [1, 2, 3, 4, 5, 6]}],
            "draw": {"große Zahl": 6},
            "difficulties": [],
        },
    }
    (school / "zoë.json").write_text(json.dumps(written))
    command = [NUMDECK, "variants", "show", "zoë", "--variants", school]
    shown = subprocess.check_output(command, env=clean_environment(PYTHONIOENCODING=encoding))
    assert not re.search("[\x1b\x9b\u202e]", shown.decode())
    (copies / "copy.toml").write_bytes(shown)
    original, copy = load_game("zoë", school), load_game("copy", copies)
    assert (copy.description, copy.options) == (original.description, original.options)


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_fixed_target_may_be_left_out(is_remote, server):
    hand = "3 3 8 8 --variant twenty-four" + f" --server {server.grpc}" * is_remote
    for command in ("solve", "hint", "check --answer 8/(3-8/3)"):
        assert answered(f"{command} {hand}") == answered(f"{command} {hand} --target 24")
    sheets = json.dumps({"numbers": [3, 3, 8, 8], "players": [{"expressions": ["8/(3-8/3)"]}]})
    marked = answered(hand.replace("3 3 8 8", "score-round -"), stdin=sheets)
    assert marked["players"][0]["total"] == 10
    solutions = answered(f"solve {hand} --set fixedTargets=10,22")["solutions"]
    assert [solution["target"] for solution in solutions] == [10, 22]
    assert "--target must name one" in refused(f"hint {hand} --set fixedTargets=10,22")
    assert "--target is needed" in refused(f"solve {hand.replace('twenty-four', 'countdown')}")


def test_a_schools_folder_is_used_and_checked(tmp_path):
    assert "holds no .toml" in refused("variants check", tmp_path)
    (tmp_path / "ours.toml").write_text("[poker]\ndecimalPlaces = 2")
    env = {"NUMDECK_VARIANTS": str(tmp_path)}
    assert answered("score 3 8 2 --variant ours", env=env)["hand"]["number"] == "3.82"
    assert "ours" in printed("variants --variants", tmp_path)
    (tmp_path / "ours.toml").write_text("[poker]\ndecimalPlace = 2")
    assert re.search("ours.toml.*did you mean decimalPlaces", refused("variants check", tmp_path))


@pytest.mark.parametrize(
    ("written", "field"),
    [
        ("[numbers]\nhandSize = 7\nallowFractions = true", "allowFractions"),
        ('[poker]\nneighbor = "next"\nsuits = 1\ncardsPerHand = 5', "suits"),
    ],
)
def test_a_variant_whose_deals_cannot_be_scored_loads_with_a_warning(written, field, tmp_path):
    (tmp_path / "ours.toml").write_text(written)
    result = run("variants check", tmp_path)
    assert (result.exit_code, result.stdout) == (0, "No fault in 1 variant: ours\n")
    assert result.stderr.startswith(f"Warning: ours cannot be played from deal to score: {field}: ")


def test_the_schema_is_the_servers(rest):
    assert json.loads(printed("variants schema")) == rest.get("/v1/variant-schema.json").json()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert printed(f"{name} --help").startswith(f"Usage: numdeck {name}")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "cli.md").read_text()
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`([\w.]+)`:\n\n```(?:json|csv)\n(.*?)```", manual, re.DOTALL):
        Path(name).write_text(content)
    sessions = "".join(re.findall(r"```console\n(.*?)```", manual, re.DOTALL))
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
    assert len(examples) > 10
    for line, shown in examples:
        pipeline, _, file = line.partition(" > ")
        output = None
        for command in pipeline.split(" | "):
            output = printed(command.removeprefix("numdeck "), stdin=output)
        if file:
            Path(file).write_text(output)
        assert output.startswith(shown), line


@pytest.mark.parametrize(
    ("command", "file", "said"),
    [
        ("check 75 10 -t 7 -a 75/10", None, "Bei 75 : 10 bleibt ein Rest."),
        ("hint 75 4 -t 300", None, "300 lässt sich genau erreichen"),
        ("score 142 --claim-root 1", None, "Die Anzeige zeigt 11,916375."),
        ("score-round", json.dumps(ROUND), "Hier wird durch 0 geteilt"),
        ("score-game", json.dumps(GAME), "Denk an den Bonus"),
        ("mark --numbers 75,10", "Name,Make 7\nA,75/10\n", "Die häufigsten Fehler"),
    ],
)
def test_a_command_takes_a_language(tmp_path, command, file, said):
    if file:
        (tmp_path / "file").write_text(file)
        command += f" {tmp_path / 'file'}"
    assert said in printed(f"{command} --language de-AT")
