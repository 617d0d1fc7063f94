"""Seeded mixes of requests. They use presets only, so that any numdeck server can answer them."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from random import Random
from typing import Any, NamedTuple

from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api.local import LocalClient
from numdeck_service.messages import school_notation
from numdeck_service.numbers_game import limits
from numdeck_service.numbers_game.steps import Step

_CLASS_SIZE = 30


class Mix(NamedTuple):
    """A blend of kinds of request."""

    shares: Mapping[Callable[[Random], Message], int]
    """What makes each kind of request, and how many of every hundred it makes."""
    size: int
    """How many different requests a run cycles through, unless told otherwise."""


def mix(name: str, seed: str, size: int | None = None) -> list[Message]:
    """Requests of `numdeck.v1`. The same name, seed and size give the same ones."""
    shares, usual_size = MIXES[name]
    rng = Random(seed.encode(errors="backslashreplace"))
    makers = rng.choices(list(shares), list(shares.values()), k=size or usual_size)
    return [make(rng) for make in makers]


def answer_here(request: Message) -> Any:
    """What this release answers, in this process."""
    return _client().call(request)


@cache
def _client() -> LocalClient:
    return LocalClient(timeout=None, work_seconds=math.inf)


def _deal(rng: Random, variant: str = "ordinals") -> v1.DealRequest:
    return v1.DealRequest(variant=variant, seed=f"load/{rng.getrandbits(48):x}")


def _round(rng: Random, variant: str = "ordinals") -> v1.SolveTargetRequest:
    dealt = answer_here(_deal(rng, variant)).numbers_deal
    return v1.SolveTargetRequest(variant=variant, numbers=dealt.numbers, targets=dealt.targets)


def _one_target(rng: Random) -> v1.SolveTargetRequest:
    request = _round(rng)
    request.targets[:] = [rng.choice(request.targets)]
    return request


def _pupils_answer(rng: Random, solution: v1.Solution) -> str:
    lines = [str(Step(s.left, s.operator, s.right, s.result)) for s in solution.steps]
    forms = {
        solution.expression: 4,
        f"{school_notation(solution.expression)} = {solution.value}": 3,
        "\n".join(lines): 3,
        f"{solution.expression} = {solution.value + 10}": 1,
        f"({solution.expression} + 11": 1,
        "": 1,
    }
    return rng.choices(list(forms), list(forms.values()))[0]


def _answer(rng: Random) -> v1.ValidateExpressionRequest:
    puzzle = _one_target(rng)
    expression = _pupils_answer(rng, answer_here(puzzle).solutions[0])
    return v1.ValidateExpressionRequest(
        numbers=puzzle.numbers, target=puzzle.targets[0], expression=expression
    )


def _hint(rng: Random) -> v1.GetHintRequest:
    puzzle, level = _one_target(rng), rng.randint(1, 4)
    return v1.GetHintRequest(numbers=puzzle.numbers, target=puzzle.targets[0], level=level)


def _class_round(rng: Random) -> v1.ScoreRoundRequest:
    puzzle = _round(rng)
    solutions = answer_here(puzzle).solutions
    request = v1.ScoreRoundRequest(numbers=puzzle.numbers, targets=puzzle.targets)
    for seat in range(1, _CLASS_SIZE + 1):
        attempted = solutions[: rng.randint(len(solutions) // 3, len(solutions))]
        answers = [_pupils_answer(rng, solution) for solution in attempted]
        request.players.add(name=f"Seat {seat}", expressions=answers)
    return request


def _claimed_hand(rng: Random) -> v1.ScoreHandRequest:
    request = v1.ScoreHandRequest(cards=rng.sample(range(1, 10), 3), round=rng.randint(1, 3))
    hand = answer_here(request).hand
    request.claim.display = hand.display
    request.claim.points = hand.base_points if rng.random() < 0.2 else hand.points
    return request


def _poker_table(rng: Random) -> v1.ScoreGameRequest:
    variant = rng.choice(["calculator-poker", "poker-neighbor", "poker-third-round-sum"])
    players = answer_here(_deal(rng, variant)).poker_deal.players
    return v1.ScoreGameRequest(variant=variant, players=players)


def _far_target(rng: Random) -> int:
    return rng.randint(limits.MAX_TARGET // 2, limits.MAX_TARGET)


def _eight_numbers(rng: Random, largest: int, use_all: bool = False) -> v1.SolveTargetRequest:
    return v1.SolveTargetRequest(
        config=v1.Config(numbers=v1.NumbersConfig(use_all=True)) if use_all else None,
        numbers=rng.sample(range(largest // 10 + 1, largest + 1), limits.MAX_NUMBERS),
        targets=[_far_target(rng)],
    )


def _most_targets(rng: Random) -> v1.SolveTargetRequest:
    targets = [_far_target(rng) for _ in range(limits.MAX_TARGETS)]
    return v1.SolveTargetRequest(numbers=rng.sample(range(2, 101), 6), targets=targets)


def _most_fractions(rng: Random) -> v1.SolveTargetRequest:
    numbers = rng.sample(range(1, limits.MAX_FRACTION_NUMBER + 1), limits.MAX_FRACTION_NUMBERS)
    return v1.SolveTargetRequest(variant="twenty-four", numbers=numbers, targets=[_far_target(rng)])


MIXES = {
    "solver": Mix(
        {
            _one_target: 50,
            lambda rng: _round(rng, "countdown"): 20,
            _round: 20,
            lambda rng: _round(rng, "twenty-four"): 10,
        },
        size=1000,
    ),
    "class": Mix(
        {
            _answer: 50,
            _claimed_hand: 25,
            _deal: 8,
            _hint: 8,
            _round: 4,
            _poker_table: 3,
            _class_round: 2,
        },
        size=1000,
    ),
    "worst": Mix(
        {
            lambda rng: _eight_numbers(rng, limits.MAX_NUMBER): 40,
            lambda rng: _eight_numbers(rng, limits.MAX_NUMBER, use_all=True): 20,
            lambda rng: _eight_numbers(rng, 12): 20,
            _most_targets: 10,
            _most_fractions: 10,
        },
        size=50,
    ),
}
