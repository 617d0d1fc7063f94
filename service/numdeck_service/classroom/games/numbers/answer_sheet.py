"""The stage at which the cards are face up, and the player types or taps the answers."""

import json
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Annotated

from numdeck_service.classroom import limits
from numdeck_service.classroom.activity import Entry
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, between
from numdeck_service.classroom.games.numbers.dealing import NumbersRound
from numdeck_service.classroom.games.numbers.progress import KEPT_OF_AN_ANSWER, NumbersProgress
from numdeck_service.classroom.games.numbers.tapping import TappedWorking, refused_results
from numdeck_service.classroom.games.numbers.unfinished import beginnings, best_complete
from numdeck_service.classroom.play.controller import (
    MAX_REPLY,
    Controller,
    Move,
    PartialReply,
    Refill,
    View,
    require,
)
from numdeck_service.numbers_game import NumbersGame, hints

_ROOM_IN_A_TOKEN = 32_000
_ROOM_FOR_ERASED = 12_000


class HintForm(Form):
    """A hint's level, and the index of its target. Its context is the round."""

    level: Annotated[int, between(1, hints.LEVELS)] = 1
    index: Annotated[int, between(0, lambda round_: len(round_.targets) - 1)] = 0


class AnswerSheet:
    """The answers to one round, in one request."""

    def __init__(
        self, table: Controller[NumbersGame, NumbersProgress], round_: NumbersRound
    ) -> None:
        self.round = round_
        self._site, self._game, self._budget = table.site, table.game, table.budget
        self._attempt, self._progress, self._fields = table.attempt, table.progress, table.fields
        self._names = [f"answer-{at}" for at in range(len(round_.targets))]
        self._written = [table.fields.get(name, "")[:KEPT_OF_AN_ANSWER] for name in self._names]

    def moves(self) -> Mapping[str, Move]:
        typing = {"check": self._check, "hint": self._hint}
        tapping = {"near-misses": self._near_misses, "next-move": self._next_move}
        entries = Entry if self._can_change_entry else ()
        return typing | tapping | {each: partial(self._enter_by, each) for each in entries}

    def view(self) -> View:
        values = {
            "round": self.round,
            "refused": refused_results(self._game),
            "can_change_entry": self._can_change_entry,
        }
        if not self._is_tapping:
            return View("numbers/answer.html", values)
        workings = [working.for_page() for working in self._workings]
        return View("numbers/tapping.html", values | {"workings": workings})

    def save(self) -> None:
        """Put the form's answers into the progress."""
        answers = [each.answer for each in self._workings] if self._is_tapping else self._written
        if self._attempt.graded and len(json.dumps(answers)) > _ROOM_IN_A_TOKEN:
            raise PageError(400, "error.long_answers.title", "error.long_answers")
        if self._attempt.is_on_the_clock:
            for at, (old, new) in enumerate(zip(self._progress.answers, answers, strict=False)):
                if old and old not in beginnings(new):
                    self._keep_if_best(at, old)
        self._progress.answers = answers

    def keep_erased(self, name: str, text: str) -> None:
        if name in self._names:
            self._keep_if_best(self._names.index(name), text[:KEPT_OF_AN_ANSWER])

    def restore_the_best(self) -> None:
        """Put each answer back to the best that was complete."""
        saved = iter(self._progress.answers)
        last = [next(saved, "") for _ in self.round.targets]
        best = [self._best(at, answer) or answer for at, answer in enumerate(last)]
        self._progress.answers = best
        self._progress.restored = [at for at, answer in enumerate(last) if answer != best[at]]

    @cached_property
    def _workings(self) -> list[TappedWorking]:
        """The form's answers, as moves."""
        return [
            TappedWorking(self._game, self.round.numbers, target, text, self._budget)
            for target, text in zip(self.round.targets, self._written, strict=True)
        ]

    @property
    def _can_change_entry(self) -> bool:
        activity = self._attempt.activity
        return activity.offer.can_tap and not activity.entry

    @property
    def _is_tapping(self) -> bool:
        if not self._can_change_entry:
            return self._attempt.activity.entry is Entry.TAP
        usual = Entry.TAP if len(self.round.targets) == 1 else Entry.TYPE
        return (self._progress.entry or usual) is Entry.TAP

    def _enter_by(self, entry: Entry) -> Refill:
        """Tapped working goes into its box as an answer, so that it keeps its score."""
        tapped = zip(self._names, self._workings if self._is_tapping else (), strict=False)
        self._progress.entry = entry
        return Refill({name: working.to_type_on for name, working in tapped if not working.is_cut})

    def _best(self, at: int, answer: str) -> str:
        """The best that was complete for a target: of this answer, or of one that was erased."""
        answers, target = [answer, self._progress.erased.get(at, "")], self.round.targets[at]
        return best_complete(self._game, self.round.numbers, target, answers, self._budget)

    def _keep_if_best(self, at: int, answer: str) -> None:
        erased = self._progress.erased | {at: self._best(at, answer)}
        if erased[at] and len(json.dumps(erased)) <= _ROOM_FOR_ERASED:
            self._progress.erased = erased

    def _check(self) -> PartialReply:
        """Save the answers as they stand, and give feedback on each."""
        self.save()
        feedback = map(self._feedback, self._progress.answers, self.round.targets)
        return {"feedback": list(limits.bounded(feedback, MAX_REPLY, self._budget))}

    def _feedback(self, answer: str, target: int) -> str:
        verdict = self._game.mark(answer, self.round.numbers, target)
        return "".join(self._site.render("numbers/feedback.html", answer=answer, verdict=verdict))

    def _near_misses(self) -> PartialReply:
        """Save the tapped answers as they stand, and say what each would score."""
        self.save()
        return {"near_misses": [working.near_miss for working in self._workings]}

    def _hint(self) -> PartialReply:
        shows_steps = self._attempt.shows_solutions
        most = hints.LEVELS if shows_steps else hints.LEVELS_WITHOUT_STEPS
        asked = self._hint_asked(most)
        # A hint after each line would give away a whole solution, a step at a time.
        working = self._written[asked.index] if shows_steps else ""
        target = self.round.targets[asked.index]
        hint = self._game.hint(
            self.round.numbers, target, asked.level, working=working, budget=self._budget
        )
        problem = hint.take_back and hint.take_back.problem
        text = f"{hint.text} {problem.message}" if problem else hint.text
        return {"hint": text, "is_last": hint.is_last or asked.level == most}

    def _next_move(self) -> PartialReply:
        return self._workings[self._hint_asked().index].hint(self._attempt.shows_solutions)

    def _hint_asked(self, highest_level: int = hints.LEVELS) -> HintForm:
        require(self.round.targets)
        asked = HintForm.from_fields(self._fields, self.round)
        if not self._attempt.has_hints or asked.level > highest_level:
            raise PageError(403, "error.no_hint.title", "error.no_hint")
        return asked
