"""Checking each guess against the answers. A doubt stops the marking until it is confirmed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from numdeck_service.budget import Budget
from numdeck_service.classroom import wording
from numdeck_service.classroom.games.numbers.marked import MarkedAnswer, Sheet
from numdeck_service.classroom.marking.cells import may_hold_working
from numdeck_service.classroom.marking.choices import Choices, Round
from numdeck_service.classroom.marking.layouts import Attempt, Question
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.puzzles import Quiz
from numdeck_service.classroom.marking.wording import LARGE, Wording, read_wording
from numdeck_service.messages import word
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.answers import problems

_SAMPLE = 40
_A_PATTERN = 3
"""So many answers, or pupils, that do the same are taken to be no accident."""
_A_TICKET = 4
"""A shorter list with a 0 is likelier to be of points than of cards."""

Answers = Mapping[Question, Sequence[MarkedAnswer]]


def find_doubts(
    quiz: Quiz,
    marked: Iterable[tuple[Attempt, MarkedAnswer]],
    sheets: Collection[Sheet],
    choices: Choices,
    budget: Budget,
) -> list[str]:
    """A sentence for each doubt. Of each question, an even sample of the answers is looked at."""
    written: dict[Question, list[MarkedAnswer]] = {question: [] for question in quiz.puzzles}
    for attempt, answer in marked:
        if answer.text and not answer.is_damaged:
            written[attempt.question].append(answer)
    legible = {
        q: [each for each in answers if not each.is_unread] for q, answers in written.items()
    }
    sample = {question: each[:: len(each) // _SAMPLE + 1] for question, each in legible.items()}
    handless = {q: each for q, each in sample.items() if not quiz.wordings[q].hand}
    aimless = {q: each for q, each in sample.items() if not quiz.wordings[q].is_sure}
    loose = {q: each for q, each in aimless.items() if not _is_plain(quiz.wordings[q])}
    return [
        *_about_the_variant(quiz, choices),
        *_about_zeros(quiz, choices, budget),
        *_about_missing_working({} if choices.answer_columns else written),
        *_about_the_hand(handless, choices.game, budget),
        *_about_the_targets(aimless, quiz, choices.game, budget),
        *_about_loose_numbers({} if choices.targets or quiz.dealt_targets else loose),
        *_about_who_was_asked_what(sheets),
    ]


def _about_the_variant(quiz: Quiz, choices: Choices) -> Iterator[str]:
    """A hand of another size may have been misread, or may be another variant's."""
    source, size = choices.source, choices.game.options.hand_size
    if not isinstance(source, Round) or source.targets:
        return  # a link or a deal has its own rules
    variant = wording.variant(choices.game)
    others = [g for g in choices.other_games if isinstance(g, NumbersGame)]
    fixed = {(g.options.hand_size, target) for g in others for target in g.options.fixed_targets}
    for column, (numbers, target) in quiz.puzzles.items():
        if len(numbers) != size and (not source.numbers or (len(numbers), target) in fixed):
            hand = first_few(numbers)
            yield word("mark.doubt.variant", column=column, hand=hand, variant=variant, size=size)
            return
    said = {each for q in quiz.puzzles for each in re.findall(r"[\w-]+", q.text.casefold())}
    for other in others:
        if other.name in said and other.name != choices.game.name:
            yield word("mark.doubt.variant_named", named=wording.variant(other), variant=variant)


def _about_zeros(quiz: Quiz, choices: Choices, budget: Budget) -> Iterator[str]:
    """Where no card is 0, a hand that has one is not read, and another may take its place."""
    size = choices.hand_size
    for column, said in quiz.wordings.items():
        if choices.has_zeros or len(said.hand) == size:
            continue
        budget.check()
        listed = read_wording(column.text, size, *column.part, has_zeros=True).hand
        if 0 in listed and len(listed) >= min(size, _A_TICKET):
            hand = first_few(quiz.puzzles[column].numbers)
            yield word("mark.doubt.zero", column=column, listed=first_few(listed), hand=hand)
            return


def _about_missing_working(answers: Answers) -> Iterator[str]:
    """A question that nobody answers with working may be of another kind: "Can you make 999?"."""

    def has_working(answer: MarkedAnswer) -> bool:
        is_read = may_hold_working(answer.text) and not answer.is_unread
        return is_read or bool(answer.verdict.steps or answer.verdict.points)

    texts = (answer.text for each in answers.values() for answer in each)
    if not any(text.isdigit() or may_hold_working(text) for text in texts):
        return  # the class wrote no arithmetic at all
    asked = {question: each for question, each in answers.items() if len(each) >= _A_PATTERN}
    if lacking := [question for question in asked if not any(map(has_working, asked[question]))]:
        yield word("mark.doubt.no_working", columns=first_few(lacking))


def _about_the_hand(answers: Answers, game: NumbersGame, budget: Budget) -> Iterator[str]:
    lacking = {q: [_card_lacking(a, game, budget) for a in each] for q, each in answers.items()}
    if doubted := _with_many(lacking):
        card, _ = _commonest([card for question in doubted for card in lacking[question]])
        hand = first_few(answers[doubted[0]][0].numbers)
        yield word("mark.doubt.hand", columns=first_few(doubted), hand=hand, card=card)


def _card_lacking(answer: MarkedAnswer, game: NumbersGame, budget: Budget) -> str:
    """A number that is not in the hand, or a second copy with which the answer would be right."""
    budget.check()
    hand, found = answer.numbers, answer.verdict.problems
    for problem in found:
        if problem.message_id == problems.NOT_DEALT.message_id:
            card = problem.arguments["number"]
            return "" if card == str(answer.target) else card  # some give only the result
    if [each.message_id for each in found] != [problems.CARD_REUSED.message_id]:
        return ""
    card = found[0].arguments["number"]
    hands = ([*hand[:at], int(card), *hand[at + 1 :]] for at in range(len(hand)))
    return card if any(game.mark(answer.text, each, answer.target).exact for each in hands) else ""


def _about_the_targets(
    answers: Answers, quiz: Quiz, game: NumbersGame, budget: Budget
) -> Iterator[str]:
    aims = {}
    for question, each in answers.items():
        budget.check()
        aims[question] = _aims(each, quiz.targets.union(quiz.wordings[question].others), game)
    if doubted := _with_many({question: list(map(bool, aims[question])) for question in aims}):
        column, (made, _) = doubted[0], _commonest(aims[doubted[0]])
        yield word("mark.doubt.target", column=column, target=answers[column][0].target, made=made)


def _aims(answers: Sequence[MarkedAnswer], targets: set[int], game: NumbersGame) -> list[int]:
    """For each answer, the other target that it makes, or 0.

    Where no answer scores, it is enough that most come near one target, or make one number.
    """
    made = [int(each.verdict.result) if each.verdict.distance else 0 for each in answers]
    if answers[1:] and not any(map(_is_near, answers)):
        repeated = [each for each, count in Counter(made).items() if each and count >= _A_PATTERN]
        for other in [*targets, *repeated]:
            aims = [
                other if each and game.options.points(abs(each - other)) else 0 for each in made
            ]
            if 2 * aims.count(other) > len(aims):
                return aims
    return [each if each in targets else 0 for each in made]


def _about_loose_numbers(answers: Answers) -> Iterator[str]:
    """The 3 of "Foglio 3" is no target. Questions that are worded alike bear each other out."""
    alike = defaultdict(list)
    for question in answers:
        alike[question.pattern].append(question)
    for questions in alike.values():
        written = [answer for each in questions for answer in answers[each]]
        near = [_is_near(each) for each in written if each.verdict.valid]
        if 4 * sum(near) <= len(near):
            yield word("mark.doubt.loose_number", columns=first_few(questions))
            return


def _about_who_was_asked_what(sheets: Collection[Sheet]) -> Iterator[str]:
    """A form that sends each group to its own hand leaves the other groups' questions blank."""
    if len(sizes := set(map(len, sheets))) > 1:
        yield word("mark.doubt.counts", least=min(sizes), most=max(sizes))
    with_a_choice = [sheet for sheet in sheets if len({each.numbers for each in sheet}) > 1]
    played = [hands for s in with_a_choice if (hands := {each.numbers for each in s if each.text})]
    is_one_each = len(played) >= _A_PATTERN and all(len(hands) == 1 for hands in played)
    if is_one_each and len(set().union(*played)) > 1:
        yield word("mark.doubt.groups")


def _is_plain(said: Wording) -> bool:
    """Beside a hand, one large number can only be the target."""
    return bool(said.hand) and said.others == (said.target,) and said.target > LARGE


def _is_near(answer: MarkedAnswer) -> bool:
    return bool(answer.verdict.points) or answer.verdict.distance == answer.solution.distance


def _with_many(signs: Mapping[Question, Sequence[object]]) -> list[Question]:
    """The questions whose answers show signs of a wrong guess, alone or else all together.

    That is most of the answers, or a third that all show the same sign. One answer shows nothing.
    """

    def are_many(found: Sequence[object]) -> bool:
        count, (_, same) = sum(map(bool, found)), _commonest(found)
        return 2 * count > max(len(found), 2) or (same > _A_PATTERN and 3 * same >= len(found))

    if doubted := [question for question, found in signs.items() if are_many(found)]:
        return doubted
    every = [sign for found in signs.values() for sign in found]
    return [question for question, found in signs.items() if any(found)] if are_many(every) else []


def _commonest(signs: Sequence[object]) -> tuple[object, int]:
    return next(iter(Counter(filter(None, signs)).most_common(1)), (None, 0))
