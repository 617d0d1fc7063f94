"""The hand and the target of each question, from its own text and from what the teacher gave.

Where the two disagree, or neither says, nothing is marked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.choices import Choices, Round
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.layouts import Question
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.questions import Wordings, positions
from numdeck_service.classroom.marking.wording import LARGE, Wording
from numdeck_service.numbers_game.limits import MAX_NUMBER, MAX_NUMBERS, can_solve

ROUNDS_SEARCHED = 30


class Puzzle(NamedTuple):
    """A hand and a target. While they are being settled, either may be empty or 0."""

    numbers: tuple[int, ...]
    target: int


@dataclass(frozen=True)
class Quiz:
    """The questions of a file."""

    wordings: Wordings
    positions: Mapping[Question, int]
    puzzles: Mapping[Question, Puzzle]
    dealt_targets: Sequence[int]
    """Those of the deal or the link's rounds, whether or not they were asked."""

    @cached_property
    def targets(self) -> set[int]:
        return {*self.dealt_targets, *(each.target for each in self.puzzles.values())}


def settle(wordings: Wordings, choices: Choices, budget: Budget) -> Quiz:
    known, order = wordings, positions(wordings, choices)
    if choices.targets:
        aimed = _match(known, order, [Round(targets=tuple(choices.targets))], budget)
        if {each.target for each in aimed.values()} != set(choices.targets):
            raise _miscounted(choices.targets, known)
        known = {q: w._replace(target=aimed[q].target, is_sure=True) for q, w in known.items()}
    rounds = _rounds_reached(known, max(order.values()) + 1, choices, budget)
    puzzles = _match(known, order, rounds, budget)
    if aimless := [question for question in puzzles if not puzzles[question].target]:
        raise UnclearError(Choice.TARGET, "mark.targets.none", columns=first_few(aimless))
    hands = {each.numbers for each in puzzles.values() if each.numbers}
    if bare := [question for question in puzzles if not puzzles[question].numbers]:
        if not hands:
            raise UnclearError(Choice.NUMBERS, "mark.hand.none", columns=first_few(bare))
        if len(hands) > 1:
            raise UnclearError(Choice.NUMBERS, "mark.hand.several", columns=first_few(bare))
        puzzles |= {each: Puzzle(min(hands), puzzles[each].target) for each in bare}
    for question, (numbers, _) in puzzles.items():
        if not _can_be_a_hand(numbers, choices):
            hand = first_few(numbers)
            raise UnclearError(Choice.NUMBERS, "mark.hand.impossible", column=question, hand=hand)
    quiz = Quiz(wordings, order, puzzles, [each.target for each in _dealt(rounds)])
    if not choices.answer_columns:
        _check_apart(quiz)
    return quiz


def _can_be_a_hand(numbers: Sequence[int], choices: Choices) -> bool:
    is_in_range = len(numbers) <= MAX_NUMBERS and max(numbers) <= MAX_NUMBER
    return is_in_range and can_solve(len(numbers), choices.game.options.step_rules)


def _rounds_reached(known: Wordings, count: int, choices: Choices, budget: Budget) -> list[Round]:
    """The fewest rounds that hold all of so many questions. The teacher's own targets win."""
    reached, waiting = [], set(map(_without_a_guess, known.values()))
    last_named = max(each.round for each in waiting)
    most = max(count, 0 if choices.targets else ROUNDS_SEARCHED)
    for round_ in islice(choices.rounds(budget), most):
        budget.check()
        reached.append(round_)
        waiting = {each for each in waiting if not _fitting(each, [round_])}
        if not waiting and len(_dealt(reached)) >= count and round_.number >= last_named:
            break
    return [reached[0]._replace(targets=())] if waiting and choices.targets else reached


def _match(
    known: Wordings, order: Mapping[Question, int], rounds: Sequence[Round], budget: Budget
) -> dict[Question, Puzzle]:
    """Find each question in some rounds by what it names, or else pair them all by position."""

    @cache
    def fitting(wording: Wording) -> set[Puzzle]:
        budget.check()
        return _fitting(wording, rounds)

    if not all(map(fitting, known.values())):
        known = {question: _without_a_guess(each) for question, each in known.items()}
    found, unplaced, dealt = {}, [], _dealt(rounds)
    for question, wording in known.items():
        own = _fitting(wording, [each for each in rounds if 0 < each.number == wording.round])
        found[question] = own or fitting(wording)
        if not found[question]:
            raise _differs(question, wording, rounds)
        if len(found[question]) > 1 or not (own or wording.target or wording.hand):
            unplaced.append(question)
    if dealt and unplaced:
        if len(dealt) != max(order.values()) + 1:
            if all(known[each].target for each in unplaced):
                raise UnclearError(Choice.NUMBERS, "mark.hand.several", columns=first_few(unplaced))
            raise _miscounted([each.target for each in dealt], known)
        for question, wording in known.items():
            numbers, target = dealt[order[question]]
            found[question] = _fitting(wording, paired := [Round(numbers, (target,))])
            if not found[question]:
                raise _differs(question, wording, paired)
    return {question: min(each) for question, each in found.items()}


def _dealt(rounds: Iterable[Round]) -> list[Puzzle]:
    return [Puzzle(each.numbers, target) for each in rounds for target in each.targets]


def _fitting(wording: Wording, rounds: Iterable[Round]) -> set[Puzzle]:
    """The puzzles of these rounds that agree with a text, which fills in what they lack."""
    return {
        Puzzle(round_.numbers or wording.hand, target)
        for round_ in rounds
        if not (round_.numbers and wording.hand) or _lists(wording, round_.numbers)
        for target in round_.targets or [wording.target]
        if wording.target in (0, target)
    }


def _lists(wording: Wording, hand: Sequence[int]) -> bool:
    """Among other numbers, the list may be only a part of the hand."""
    return Counter(wording.hand) <= Counter(hand) <= Counter(wording.hand + wording.others)


def _without_a_guess(wording: Wording) -> Wording:
    """A guess at the target gives way to the teacher's, unless it could hardly be anything else."""
    is_plain = len(wording.others) == 1 and wording.target >= LARGE
    return wording if wording.is_sure or is_plain else wording._replace(target=0)


def _check_apart(quiz: Quiz) -> None:
    """Two columns for one puzzle may be its working and its result, unless a deal repeats it."""
    alike = defaultdict(list)
    for question, wording in quiz.wordings.items():
        if not question.place:
            alike[quiz.puzzles[question], wording.number, wording.round].append(question.column)
    for (puzzle, _, _), columns in alike.items():
        if len(set(columns)) > max(1, quiz.dealt_targets.count(puzzle.target)):
            raise UnclearError(Choice.ANSWER, "mark.answers.alike", columns=first_few(columns))


def _differs(question: Question, wording: Wording, rounds: Sequence[Round]) -> UnclearError:
    with_its_hand = _fitting(wording._replace(target=0), rounds)
    if not with_its_hand:
        listed, hand = first_few(wording.hand), first_few(rounds[0].numbers)
        return UnclearError(
            Choice.NUMBERS, "mark.hand.differs", column=question, listed=listed, hand=hand
        )
    targets = first_few(each.target for each in _dealt(rounds))
    return UnclearError(
        Choice.TARGET,
        "mark.targets.differ",
        column=question,
        target=wording.target,
        targets=targets,
    )


def _miscounted(targets: Sequence[int], questions: Iterable[Question]) -> UnclearError:
    return UnclearError(
        Choice.TARGET,
        "mark.targets.miscounted",
        count=len(targets),
        targets=first_few(targets),
        columns=first_few(questions),
    )
