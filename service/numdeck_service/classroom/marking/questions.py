"""Which of a form's questions are the game's, and their order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.cells import holds_working, may_hold_working
from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.layouts import Attempt, Question
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.wording import Wording, read_wording

Wordings = Mapping[Question, Wording]


def read_questions(attempts: Iterable[Attempt], choices: Choices, budget: Budget) -> Wordings:
    """The wording of each question of the game. A form may ask other things too."""
    answers = defaultdict(list)
    for attempt in attempts:
        answers[attempt.question].append(attempt.answer)
    wordings = {}
    for question in answers:
        budget.check()
        wordings[question] = read_wording(
            question.text, choices.hand_size, *question.part, has_zeros=choices.has_zeros
        )
    if choices.answer_columns:
        return wordings
    clear = {q for q, w in wordings.items() if _is_of_the_game(q, w, answers[q], choices)}
    if len(clear) < len(choices.targets):
        clear |= {q for q in wordings if q.is_unworded or any(map(may_hold_working, answers[q]))}
    # One that nobody could do is known by being worded like the others.
    patterns = {question.pattern for question in clear if wordings[question].target}
    found = {
        q: w for q, w in wordings.items() if q in clear or (w.target and q.pattern in patterns)
    }
    in_words = [each for each in found if not each.place and _are_words(answers[each])]
    if in_words and not choices.is_confirmed:
        raise UnclearError(Choice.ANSWER, "mark.answers.in_words", columns=first_few(in_words))
    return found


def positions(wordings: Wordings, choices: Choices) -> dict[Question, int]:
    """Each question's position from 0: as its column was chosen, or numbered, or in the file."""
    numbers = {question.column: wording.number for question, wording in wordings.items()}
    columns = list(numbers)
    if not choices.answer_columns and len(set(filter(None, numbers.values()))) == len(columns):
        columns.sort(key=lambda column: numbers[column] or 0)

    def place(question: Question) -> tuple[int, ...]:
        by_column = len(choices.answer_columns) > 1 or not question.place
        return *([columns.index(question.column)] if by_column else question.place), *question.part

    in_order = {each: at for at, each in enumerate(sorted(set(map(place, wordings))))}
    return {question: in_order[place(question)] for question in wordings}


def _is_of_the_game(
    question: Question, wording: Wording, answers: Sequence[str], choices: Choices
) -> bool:
    """Whether its text plainly sets a puzzle, or else its answers are mostly working."""
    has_a_target = wording.target or choices.game.options.fixed_targets or question.place
    if wording.is_sure or (len(wording.hand) == choices.hand_size and has_a_target):
        return True
    if question.is_unworded:
        return not _are_words(answers)
    written = list(filter(None, answers))
    if not written:
        return bool(wording.target or wording.hand)
    has_a_lead = question.place or wording.hand or wording.target
    if has_a_lead and any(map(holds_working, written)):
        return True
    # Without a lead, 6/2 is as likely to be a score or a date.
    is_working = may_hold_working if has_a_lead else holds_working
    return 2 * sum(map(is_working, written)) > len(written)


def _are_words(answers: Sequence[str]) -> bool:
    """As under "Did you make 274?"."""
    in_words = sum(each[:1].isalpha() for each in answers)
    return 2 * in_words > len(answers) and not any(map(str.isdigit, "".join(answers)))
