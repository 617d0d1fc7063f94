"""Leaving out the problems that only follow from an earlier slip."""

import re
from collections.abc import Iterator

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.problems import OF_NUMBERS, Problem, ProblemCode
from numdeck_service.numbers_game.answers.terms import Line, Term, numbers_in
from numdeck_service.numbers_game.answers.working import Working, each_pool, unused
from numdeck_service.numbers_game.operations import Number

_MOST_PROBLEMS_OF_A_SLIP = 4
_MOST_NUMBERS_IN_A_LINE = 24
"""Past either, a line is not searched for a slip, which keeps any answer quick to mark."""

_STRAY = (problems.STRAY_TEXT.message_id, problems.STRAY_CHARACTER.message_id)
_REUSED = (problems.CARD_REUSED.message_id, problems.RESULT_REUSED.message_id)
_TWO_OPERANDS = re.compile(r"[\d)\]}][\d(\[{]")


def problems_of(working: Working) -> list[Problem]:
    """Its problems, or only those of the first slip if mending that would make it all legal."""
    at = working.first_faulty_line
    if at is None or not 1 < len(working.problems) <= _MOST_PROBLEMS_OF_A_SLIP:
        return working.problems
    before, lines = working.pools[: at + 1], working.lines
    for mended, kept in _mendings(working, at):
        trial = [*lines[:at], *mended, *lines[at + 1 :]]
        last = before[-1]
        for last in each_pool(before, trial):
            if last.problems:
                break
        else:
            if trial and not unused(last, trial[-1]):
                return kept
    return working.problems


def despite(of_notation: list[Problem], text: str, found: list[Problem]) -> list[Problem]:
    """The problems of a working that are certain, though parts of its text could not be read."""
    doubtful = {ProblemCode.NUMBERS_UNUSED}
    clear_until = len(text)
    for stray in (problem for problem in of_notation if problem.message_id in _STRAY):
        doubtful.add(ProblemCode.NUMBER_REUSED)  # the words may only name a number again
        before, after = text[: stray.start].rstrip()[-1:], text[stray.end :].lstrip()[:1]
        if _TWO_OPERANDS.fullmatch(before + after):  # they may mean =, or start a line
            clear_until = stray.start
            break
    return [each for each in found if each.code not in doubtful and each.start < clear_until]


def _mendings(working: Working, at: int) -> Iterator[tuple[list[Line], list[Problem]]]:
    """What might have been meant by the first faulty line, with the problems that then remain."""
    line, before, after = working.lines[at], working.pools[at], working.pools[at + 1]
    terms = [term for side in line.sides for term in numbers_in(side)]
    if len(terms) > _MOST_NUMBERS_IN_A_LINE:
        return
    first = min(after.problems, key=lambda problem: (problem.code not in OF_NUMBERS, problem.start))

    # One number is mistyped: the one that is marked, or a card that is then missed further on.
    missed = [p.arguments["number"] for p in working.problems if p.message_id in _REUSED]
    suspects = [term for term in terms if first.start < term.end and term.start < first.end][-2:]
    suspects += [term for term in terms if [str(term.operand).lstrip("-")] == missed[:1]][:2]
    meant = [*before.cards, *(result.value for result in before.results)]
    meant += [step.value for step in after.worked[len(before.worked) :]]
    for suspect in suspects:
        sign = -1 if suspect is terms[0] and str(suspect.operand).startswith("-") else 1
        for number in dict.fromkeys(sign * each for each in meant if each is not None):
            sides = [_replaced(side, suspect, number) for side in line.sides]
            yield [line._replace(sides=sides)], [first]

    # One side is wrong, or the whole line is and was written again.
    for side in line.sides if len(line.sides) > 1 else []:
        if inside := [p for p in after.problems if side[0].start <= p.start < side[-1].end]:
            yield [line._replace(sides=[each for each in line.sides if each is not side])], inside
            break
    yield [], after.problems


def _replaced(terms: list[Term], old: Term, number: Number) -> list[Term]:
    def changed(term: Term) -> Term:
        if isinstance(term.operand, list):
            return term._replace(operand=_replaced(term.operand, old, number))
        return term._replace(operand=number) if term is old else term

    return list(map(changed, terms))
