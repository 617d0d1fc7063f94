"""The Node example, copied away with nothing but the .proto files."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.programs import npm_install, program

ROOT = Path(__file__).parents[2]


def test_it_plays_a_round_through_and_over_rest(client, keyed, tmp_path):
    node = program("node")
    for folder in ("protos", "examples/node"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    example = tmp_path / "examples/node"
    npm_install(example)
    printed = subprocess.check_output(
        [node, example / "play.js", keyed.grpc, keyed.http],
        env=os.environ | {"NUMDECK_API_KEY": "sesame"},
        text=True,
        timeout=60,
    )

    deal = client.deal(variant="countdown", seed="7b/week-3").numbers_deal
    asked = {"variant": "countdown", "numbers": deal.numbers}
    [target] = deal.targets
    [best] = client.solve_target(**asked, targets=[target]).solutions
    wrong = client.validate_expression(**asked, target=target, expression=f"{target} + 0").verdict
    through, over_rest = printed.removeprefix("gRPC\n").split("REST\n")
    for played in (through, over_rest):
        *lines, refusal = map(str.strip, played.splitlines())
        assert lines == [
            f"Make {target} from {', '.join(map(str, deal.numbers))}",
            f"{best.expression}: {best.points} points",
            f"{target} + 0: {wrong.problems[0].message}",
        ]
        assert "INVALID_ARGUMENT: targets[0]: must be" in refusal
