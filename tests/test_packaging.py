"""The project as a user installs it: outside the checkout, in an environment of its own.

These download packages and compile the solver afresh, so `make test` leaves them to CI.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from numdeck import Client
from tests.programs import program
from tests.servers import start_server

pytestmark = pytest.mark.packaging
ROOT = Path(__file__).parents[1]
UV = [Path(sys.executable).with_name("uv"), "--quiet"]
PIP = [sys.executable, "-m", "pip"]
PINNED = ["--constraint", ROOT / "constraints.txt"]


def run(*command, **options):
    return subprocess.check_output([*map(str, command)], text=True, **options)


def install(folder, *what):
    run(*UV, "venv", "--python", sys.executable, folder)
    # Copies, since links would share a change of permissions with other environments.
    run(*UV, "pip", "install", "--python", folder, "--link-mode=copy", *what)
    return folder / "bin"


def assert_serves(command, cwd, env=None):
    with start_server(command=command, cwd=cwd, env=env) as server, Client(server.grpc) as client:
        assert client.solve_target(numbers=[75, 10, 7, 6, 4, 2], targets=[274]).solutions[0].exact
        for path in ("/openapi.json", "/docs", "/"):
            run(program("curl"), "--silent", "--fail", server.http + path)


def read_only(*folders):
    """A command prefix under which these folders cannot be written, even by root."""
    for folder in folders:
        run("chmod", "-R", "a-w", folder)
    without_roots_privilege = ["--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    return [program("setpriv"), *without_roots_privilege] if os.geteuid() == 0 else []


def test_a_wheel_serves_where_its_folder_and_home_are_read_only(tmp_path):
    run(*PIP, "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    bin_ = install(tmp_path / "venv", *PINNED, wheel)
    home = tmp_path / "home"
    home.mkdir()
    prefix = read_only(bin_.parent, home)
    try:
        assert subprocess.call([*prefix, shutil.which("touch"), home / "file"]) != 0
        assert_serves([*prefix, bin_ / "numdeck"], home, {"HOME": str(home), "XDG_CACHE_HOME": ""})
    finally:
        run("chmod", "-R", "u+w", tmp_path)


def test_a_git_url_serves_with_the_newest_dependencies(tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(*PIP, "--python", venv, "install", "--quiet", "--no-compile", f"git+{ROOT.as_uri()}")
    assert_serves([venv / "bin" / "numdeck"], tmp_path)


# The oldest and the newest Python of each system in docs/installing.md.
SYSTEMS = {
    "x86_64-manylinux_2_28": ("3.11", "3.14"),
    "aarch64-manylinux_2_28": ("3.11", "3.14"),
    "aarch64-apple-darwin": ("3.11", "3.14"),
    "x86_64-apple-darwin": ("3.11", "3.13"),
    "x86_64-pc-windows-msvc": ("3.11", "3.14"),
}


@pytest.mark.parametrize(
    ("system", "python"), [(system, python) for system in SYSTEMS for python in SYSTEMS[system]]
)
def test_the_pinned_versions_have_wheels(system, python):
    project = ROOT / "pyproject.toml", "--all-extras", "--only-binary=:all:"
    target = "--python", sys.executable, "--python-platform", system, "--python-version", python
    assert "\nnumba==" in run(UV[0], "pip", "compile", *project, *target, *PINNED)


def assert_the_client_plays(folder, server, *versions):
    bin_ = install(folder / "venv", ROOT / "client", *versions)
    frozen = run(*PIP, "--python", bin_.parent, "freeze")
    installed = {line.split("=")[0].split()[0] for line in frozen.splitlines()}
    assert installed - {"typing_extensions"} == {"numdeck-client", "grpcio", "protobuf"}
    example = ROOT / "examples" / "whole_games.py"
    assert "Round 2" in run(bin_ / "python", example, server.grpc, cwd=folder)


@pytest.mark.parametrize("protobuf", [5, 6, 7])
def test_the_client_installs_alone(tmp_path, server, protobuf):
    assert_the_client_plays(tmp_path, server, f"protobuf=={protobuf}.*")


def test_the_client_works_at_its_lower_bounds(tmp_path, server):
    bounds = tmp_path / "bounds.txt"
    lowest = "--no-deps", "--resolution=lowest-direct", "--output-file", bounds
    run(*UV, "pip", "compile", *lowest, ROOT / "client" / "pyproject.toml")
    assert_the_client_plays(tmp_path, server, "--constraint", bounds)
