"""Which of a form's questions are the game's, and their order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking import cells
from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.layouts import Attempt, Question
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.wording import LARGE, Wording, read_wording

Wordings = Mapping[Question, Wording]


def read_questions(attempts: Iterable[Attempt], choices: Choices, budget: Budget) -> Wordings:
    """The wording of each question of the game. A form may ask other things too."""
    answers = defaultdict(list)
    for attempt in attempts:
        answers[attempt.question].append(attempt.answer)
    wordings = {}
    for question in answers:
        budget.check()
        wordings[question] = read_wording(question.text, choices.hand_size, *question.part)
    if choices.answer_columns:
        return wordings
    found = {q: w for q, w in wordings.items() if _is_of_the_game(q, w, answers[q], choices)}
    if in_words := [each for each in found if not each.place and _are_words(answers[each])]:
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
    is_bare_number = question.text == str(wording.target)
    has_whole_hand = len(wording.hand) == choices.hand_size
    if wording.is_sure or (has_whole_hand and question.place):
        return True
    if is_bare_number or (question.column.kinds and question.cells == (question.column.title,)):
        return not _are_words(answers)  # under "85" or "Response 2"
    written = list(filter(None, answers))
    if not written:
        return bool(wording.target or wording.hand)
    if wording.target >= LARGE and not all(map(str.isdigit, written)):  # but "Mark for 274" is none
        return True
    has_a_lead = question.place or wording.hand or wording.target
    if has_a_lead and any(map(cells.holds_working, written)):
        return True
    # Without a lead, 6/2 is as likely to be a score or a date.
    is_working = cells.may_hold_working if has_a_lead else cells.holds_working
    return 2 * sum(map(is_working, written)) > len(written)


def _are_words(answers: Sequence[str]) -> bool:
    """As under "Did you make 274?"."""
    in_words = sum(each[:1].isalpha() for each in answers)
    return 2 * in_words > len(answers) and not any(map(str.isdigit, "".join(answers)))
