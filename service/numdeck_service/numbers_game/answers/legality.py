"""The rule for a legal step, which written answers and moves both keep."""

from collections.abc import Container

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.problems import Problem, ProblemKind
from numdeck_service.numbers_game.answers.terms import Value
from numdeck_service.numbers_game.operations import DIVIDE, SUBTRACT, Number, Operation
from numdeck_service.numbers_game.steps import StepRules


def work_step(
    rules: StepRules, operation: Operation, left: Value, right: Value
) -> tuple[Value, ProblemKind | None]:
    """What a step makes, if anything, and the rule that it breaks, if any."""
    if operation.sign not in rules.operations:
        return None, problems.SWITCHED_OFF[operation.sign]
    if operation is DIVIDE and right == 0:
        return None, problems.BY_ZERO
    if left is None or right is None:
        return None, None
    value = operation.calculate(left, right)
    if operation is DIVIDE and not (rules.allow_fractions or isinstance(value, int)):
        return None, problems.INEXACT
    if value.numerator > 0:
        return value, None
    if rules.positive_steps:
        return value, problems.NOT_POSITIVE if operation is SUBTRACT else problems.MAKES_ZERO
    return value, problems.NEGATIVE if value and not rules.allow_negatives else None


def step_problem(
    fault: ProblemKind,
    rules: StepRules,
    left: Value,
    right: Value,
    result: Value,
    start: int = 0,
    end: int = 0,
) -> Problem:
    """The problem of a step that breaks a rule, and is written between `start` and `end`."""
    known = {"left": left, "right": right, "result": result, "signs": tuple(rules.operations)}
    return fault.at(start, end, *(known[name] for name in fault.names))


def why_missing(number: Number, dealt: Container[object], made: Container[object]) -> ProblemKind:
    """The fault of using a number that is not there to be taken."""
    if number in made:
        return problems.RESULT_REUSED
    return problems.CARD_REUSED if number in dealt else problems.NOT_DEALT
