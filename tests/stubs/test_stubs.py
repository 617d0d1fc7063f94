"""The stubs of scripts/stubs.sh, and the examples that are built on them, as a user builds them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.programs import ROOT, npm_install, output, program

STUBS = ROOT / "scripts" / "stubs.sh"
PLUGINS = "protoc-gen-go", "protoc-gen-go-grpc", "grpc_java_plugin", "grpc_php_plugin"
FIRST_RELEASE = "db9eb44"
DEBIAN_GOPATH = Path("/usr/share/gocode")
KEY = {"NUMDECK_API_KEY": "sesame"}
SEED = "7b/week-3"
REFUSAL = "InvalidArgument: targets[0]: must be 1 to 1,000,000; got 0"
DECLARATIONS = {
    "java": r"^package .*|^ *public [^=({]*",
    "php": r"^namespace .*|^class \w+|^ *(?:const|public function) \w+",
    "typescript": r"^export \w+ \w+|^  \w+\??: .*",
}


@pytest.fixture(scope="module")
def solved_round(client):
    """The line that each example prints, from the Python client's answers."""
    deal = client.deal(variant="countdown", seed=SEED).numbers_deal
    solved = client.solve_target(variant="countdown", numbers=deal.numbers, targets=deal.targets)
    [best] = solved.solutions
    hand = " ".join(map(str, deal.numbers))
    return f"{best.target} from {hand}: {best.expression}, {best.points} points"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """The TypeScript example with its packages, and the stubs of every language from one run."""
    for name in ("protoc", *PLUGINS):
        program(name)
    folder = tmp_path_factory.mktemp("stubs") / "an app"
    built = shutil.ignore_patterns("node_modules", "stubs", "build")
    shutil.copytree(ROOT / "examples" / "typescript", folder, ignore=built)
    npm_install(folder)
    output(STUBS, "--go-package", "example.com/play/stubs/go", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def compiled(app, keyed):
    """The folder of the example's JavaScript. typing.ts must compile beside it."""
    npx = program("npx"), "--no-install"
    document = keyed.http + "/openapi.json"
    output(*npx, "openapi-typescript", document, "--output", "stubs/openapi.ts", cwd=app)
    shutil.copy(Path(__file__).with_name("typing.ts"), app)
    output(*npx, "tsc", "--strict", cwd=app)
    return app / "build"


def test_typescript_plays_both_games_over_rest(compiled, keyed, client, solved_round):
    players = client.deal(variant="calculator-poker", seed=SEED).poker_deal.players
    totals = " ".join(str(sheet.total) for sheet in client.score_game(players=players).players)
    printed = output(program("node"), compiled / "rest.js", keyed.http, env=KEY)
    assert printed.splitlines() == [solved_round, f"Poker totals: {totals}", "Refused: targets[0]"]


def test_typescript_plays_a_round_over_connect(compiled, keyed, solved_round):
    printed = output(program("node"), compiled / "connect.js", keyed.http, env=KEY)
    assert printed.splitlines() == [solved_round, REFUSAL]


@pytest.mark.parametrize("name", ["rest.ts", "connect.ts"])
def test_the_typescript_overrules_the_compiler_nowhere(name):
    source = (ROOT / "examples" / "typescript" / name).read_text()
    code = re.sub(r"^ *//.*", "", source, flags=re.MULTILINE)
    assert re.findall(r"[\w)\]]!|\bas\b|\bany\b", code) == []
    assert "@ts-" not in source


def test_go_plays_a_round_over_grpc(app, keyed, solved_round, tmp_path):
    """Built against Debian's libraries, so that it needs no module proxy."""
    go = program("go")
    if not (os.environ.get("CI") or (DEBIAN_GOPATH / "src/google.golang.org/grpc").exists()):
        pytest.skip("Debian's golang-google-grpc-dev is not installed")
    folder = tmp_path / "src" / "example.com" / "play"
    shutil.copytree(app / "stubs" / "go", folder / "stubs" / "go")
    shutil.copy(ROOT / "examples" / "go" / "main.go", folder)
    paths = {"GO111MODULE": "off", "GOPATH": f"{tmp_path}:{DEBIAN_GOPATH}"}
    printed = output(go, "run", ".", keyed.grpc, cwd=folder, env=KEY | paths)
    assert printed.splitlines() == [solved_round, REFUSAL]


def declared(folder, language):
    """Each public name in generated code, with its file."""
    declarations = re.compile(DECLARATIONS[language], re.MULTILINE).findall
    return {
        (path.relative_to(folder), " ".join(declaration.split()))
        for path in folder.rglob("*.*")
        for declaration in declarations(path.read_text("latin-1"))  # PHP's holds raw bytes
    }


@pytest.mark.parametrize("language", DECLARATIONS)
def test_every_name_that_plain_protoc_gave_the_first_release_is_kept(app, language, tmp_path):
    output("git", "archive", "--output", tmp_path / "protos.tar", f"{FIRST_RELEASE}:protos")
    output("tar", "--extract", "--file", "protos.tar", cwd=tmp_path)
    plugin, flags = {
        "java": (program("grpc_java_plugin"), ["--java_out=old", "--x_out=old"]),
        "php": (program("grpc_php_plugin"), ["--php_out=old", "--x_out=old"]),
        "typescript": (app / "node_modules/.bin/protoc-gen-es", ["--x_out=target=ts:old"]),
    }[language]
    (tmp_path / "old").mkdir()
    protos = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.proto")]
    output("protoc", f"--plugin=protoc-gen-x={plugin}", *flags, *protos, cwd=tmp_path)

    old, new = declared(tmp_path / "old", language), declared(app / "stubs" / language, language)
    assert any("ScoringService" in name for _, name in old)
    assert old - new == set()


def test_only_the_languages_that_are_named_are_generated(tmp_path):
    program("grpc_php_plugin")
    assert output(STUBS, "--out", "my stubs", "php", cwd=tmp_path) == "Wrote my stubs/php"
    assert [path.name for path in (tmp_path / "my stubs").iterdir()] == ["php"]
    assert (tmp_path / "my stubs/php/Numdeck/V1/ScoringServiceClient.php").exists()


def test_it_runs_through_a_link_and_under_cdpath(tmp_path):
    program("protoc-gen-go-grpc")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "stubs").symlink_to(STUBS)
    flags = "--go-package", "example.com/play/", "go"
    output("bash", "bin/stubs", *flags, cwd=tmp_path, env={"CDPATH": str(tmp_path)})
    assert "package numdeckv1" in (tmp_path / "stubs/go/service_grpc.pb.go").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rust"], "rust is no language or option here"),
        (["go", "--out"], "--out needs a value"),
        (["typescript"], "protoc-gen-es is not on PATH. Install @bufbuild/protoc-gen-es"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, cause, tmp_path):
    tools, work = tmp_path / "bin", tmp_path / "work"
    tools.mkdir()
    work.mkdir()
    for name in ("bash", "dirname", "mkdir", "protoc", "realpath"):
        (tools / name).symlink_to(program(name))
    refused = subprocess.run(
        [STUBS, *arguments], cwd=work, env={"PATH": str(tools)}, capture_output=True, text=True
    )
    assert refused.returncode
    assert cause in refused.stderr
    assert list(work.iterdir()) == []
