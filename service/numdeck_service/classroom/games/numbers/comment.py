"""A sheet of the numbers game in a gradebook's comment."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from numdeck_service.classroom.games.numbers.dealing import NumbersRound
from numdeck_service.classroom.games.numbers.progress import NumbersProgress
from numdeck_service.classroom.play.attempt import Ticket
from numdeck_service.classroom.play.comment_text import escaped
from numdeck_service.classroom.play.comments import (
    Comment,
    Field,
    WrittenSheet,
    quoted,
    quoted_cards,
    read_cards,
)
from numdeck_service.classroom.play.stamps import Stamp
from numdeck_service.messages import school_notation, word
from numdeck_service.numbers_game import NumbersGame, Verdict


class NumbersComment(Comment[NumbersGame, NumbersProgress]):
    def write(self, progress: NumbersProgress, marked: Mapping[str, Any]) -> WrittenSheet:
        given = iter(progress.answers)
        answers = [next(given, "") for _ in marked["round"].targets]
        return WrittenSheet(_lines(answers, marked), answers)

    def read(self, fields: list[Field], stamp: Stamp, ticket: Ticket) -> NumbersProgress:
        (_, cards), *answered = fields
        blank = answered.pop()[1].split(",") if stamp.blanks else []
        entries = [
            (blank.pop(0), "") if stamp.is_blank(at) else answered.pop(0)
            for at in range(len(answered) + len(blank))
        ]
        targets = [int(target) for target, _ in entries]
        turned = NumbersRound(numbers=read_cards(cards), targets=targets, target_cards=[], piles={})
        return NumbersProgress(
            handed_in=True, turned=turned, answers=[answer for _, answer in entries]
        )


def _lines(answers: Sequence[str], marked: Mapping[str, Any]) -> Iterator[str]:
    round_, verdicts = marked["round"], marked["scored"].players[0].verdicts
    yield word("comment.cards", cards=quoted_cards(round_.numbers))
    blank = []
    for target, answer, verdict in zip(round_.targets, answers, verdicts, strict=True):
        if answer.strip():
            yield f"{target}: {quoted(answer)} {_remark(verdict)}"
        else:
            blank.append(str(target))
    if blank:
        yield word("comment.blank", targets=quoted(", ".join(blank)))


def _remark(verdict: Verdict) -> str:
    """What the pupil was told on checking the answer."""
    points, result = verdict.points, school_notation(verdict.result)
    if verdict.exact:
        return f"✓ {word('numbers.feedback.exact', count=points)}"
    if verdict.valid:
        outcome = word("numbers.feedback.valid", result=result, count=points)
    else:
        outcome = f"✗ {verdict.problems[0].message}"
    remark = " ".join([outcome, *(advice.message for advice in verdict.advice)])
    return escaped(remark.translate(str.maketrans("«»", "“”")))
