"""The examples in the README and the docs, run against a real server."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

from numdeck_service.variants import Catalogue
from numdeck_service.variants.schema import GAMES
from tests.programs import program
from tests.servers import NUMDECK

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN = [
    ROOT / "README.md",
    *(ROOT / "docs" / f"{name}.md" for name in ("api", "connect", "dealing", "effort", "library")),
    *(ROOT / "docs" / f"{name}.md" for name in ("apps", "clients", "hints", "moves")),
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def aimed_at(server, text):
    text = text.replace("localhost:50051", server.grpc).replace("localhost:8080", server.http)
    return text.replace(".venv/bin/numdeck", NUMDECK)


COMMANDS = [
    example.split("\n", 1)
    for page in RUN
    for block in blocks(page, "console")
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
]


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[c[:50] for c, _ in COMMANDS])
def test_a_command_prints_what_is_shown(server, command, shown):
    command = aimed_at(server, command)
    program(command.split()[0])
    printed = subprocess.check_output(command, shell=True, text=True)
    assert doctest.OutputChecker().check_output(shown.strip(), printed.strip(), doctest.ELLIPSIS)


@pytest.mark.parametrize(
    "page", [page for page in RUN if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_a_pages_python_goes_as_shown(server, page, monkeypatch):
    monkeypatch.chdir(ROOT)
    typed = aimed_at(server, "\n".join(blocks(page, "pycon")))
    examples = doctest.DocTestParser().get_doctest(typed, {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_example_plays_both_games_to_the_end(server):
    example = [sys.executable, ROOT / "examples" / "whole_games.py", server.grpc]
    assert subprocess.check_output(example, text=True).splitlines() == [
        "North 42.825226 (72) 5.6163707 (27) 2.2431444 (74) = 173",
        "East 33.391615 (53) 5.1746357 (107) 2.1868183 (58) = 218",
        "South 35.028559 (35) 5.2401393 (105) 2.149664 (26) = 166",
        "Poker goes to East",
        "Round 1 with [100, 25, 10, 8, 4, 3]: Solver 180, Guesser 0, of 180",
        "Round 2 with [100, 50, 6, 5, 5, 3]: Solver 179, Guesser 1, of 179",
    ]


def test_the_variants_page_has_a_working_file_and_every_option(tmp_path):
    page = ROOT / "docs" / "variants.md"
    (tmp_path / "shown.toml").write_text(blocks(page, "toml")[0])
    assert Catalogue.load(tmp_path).find("quick-countdown").options.hand_size == 5
    names = [field.alias for game in GAMES.values() for field in game.model_fields.values()]
    assert [name for name in names if f"`{name}`" not in page.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
