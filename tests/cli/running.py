"""Running the command in this process, as a shell would."""

import json
import os
import shlex

from click.testing import CliRunner

from numdeck_service.cli import main

HAND = "75 10 7 6 4 2"


def run(line, *more, stdin=None, env=None):
    unset = dict.fromkeys(name for name in os.environ if name.startswith("NUMDECK_"))
    # Naming a variable has the runner put it back afterwards.
    environment = unset | {"GRPC_VERBOSITY": None, "FORCE_COLOR": None} | (env or {})
    words = [*shlex.split(line), *map(str, more)]
    return CliRunner().invoke(main, words, input=stdin, env=environment, catch_exceptions=False)


def printed(line, *more, **details):
    result = run(line, *more, **details)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


def answered(line, *more, **details):
    return json.loads(printed(line, *more, "--json", **details))


def refused(line, *more, **details):
    """The one line that a failing command prints."""
    result = run(line, *more, **details)
    assert result.exit_code in (1, 2)
    assert result.stdout == ""
    [error] = result.stderr.splitlines()
    assert "a fault in numdeck" not in error
    return error
