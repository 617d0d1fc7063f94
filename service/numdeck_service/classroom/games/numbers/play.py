"""The numbers game: call the split, see the targets, turn the cards over, answer, hand in."""

import json
from collections.abc import Mapping
from typing import Annotated

from numdeck_service.classroom import limits
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, between
from numdeck_service.classroom.games.numbers.dealing import NumbersRound, deal_round
from numdeck_service.classroom.games.numbers.progress import KEPT_OF_AN_ANSWER, NumbersProgress
from numdeck_service.classroom.play.controller import (
    MAX_REPLY,
    Controller,
    Move,
    PartialReply,
    View,
    require,
)
from numdeck_service.numbers_game import NumbersGame, NumbersPlayer, ScoredRound, hints

_ROOM_IN_A_TOKEN = 32_000


class PileForm(Form):
    """The count that is called from one pile. Its context is the game."""

    pile: Annotated[int | None, between(0, lambda game: game.options.hand_size)] = None


class HintForm(Form):
    """A hint's level, and the index of its target. Its context is the round."""

    level: Annotated[int, between(1, hints.LEVELS)] = 1
    index: Annotated[int, between(0, lambda round_: len(round_.targets) - 1)] = 0


class NumbersController(Controller[NumbersGame, NumbersProgress]):
    def moves(self) -> Mapping[str, Move]:
        if self.progress.handed_in:
            return {} if self.attempt.graded else {"next": self._next_round}
        if self.progress.turned:
            return {"check": self._check, "hint": self._hint}
        return {"call": self._call} if self._awaits_call else {"turn": self._turn}

    def save_sheet(self) -> None:
        self.progress.answers = self._written
        if self.attempt.graded and len(json.dumps(self.progress.answers)) > _ROOM_IN_A_TOKEN:
            raise PageError(400, "error.long_answers.title", "error.long_answers")

    def view(self) -> View:
        if self.progress.turned:
            return View("numbers/answer.html", {"round": self.progress.turned})
        if self._awaits_call:
            return View("numbers/call.html")
        return View("numbers/targets.html", {"round": self._deal()})

    def result(self) -> View:
        if not self.progress.turned and self._awaits_call:
            return self.view()
        round_ = self.progress.turned or self._deal()
        scored = self._score(round_, gentle=self.attempt.shows_solutions)
        marks = scored.players[0].total, scored.best_possible
        return View("numbers/result.html", {"round": round_, "scored": scored, "marks": marks})

    @property
    def _turned(self) -> NumbersRound:
        require(self.progress.turned)
        assert self.progress.turned
        return self.progress.turned

    @property
    def _written(self) -> list[str]:
        """The answers in the form."""
        names = (f"answer-{at}" for at in range(len(self._turned.targets)))
        return [self.fields.get(name, "")[:KEPT_OF_AN_ANSWER] for name in names]

    @property
    def _awaits_call(self) -> bool:
        is_undecided = self.progress.split is None and not self.progress.keep_numbers
        return is_undecided and self.attempt.activity.players_call

    def _deal(self) -> NumbersRound:
        return deal_round(
            self.attempt.activity,
            self.attempt.ticket.seed,
            self.progress.round,
            self.budget,
            after=self.progress.last_round,
            split=self.progress.split,
            keep_numbers=self.progress.keep_numbers,
        )

    def _score(self, round_: NumbersRound, gentle: bool = False) -> ScoredRound:
        players = [NumbersPlayer(expressions=self.progress.answers)]
        return self.game.score_round(
            round_.numbers, round_.targets, players, gentle=gentle, budget=self.budget
        )

    def _call(self) -> None:
        self.progress.split = {}
        for at, pile in enumerate(self.game.options.piles):
            count = PileForm.from_fields({"pile": self.fields.get(f"pile-{at}")}, self.game).pile
            if count is not None:
                self.progress.split[pile.name] = count

    def _turn(self) -> None:
        self.progress.turned = self._deal()
        if self.attempt.graded:
            self.progress.turned.piles.clear()  # no round follows, and the token stays small
        self.attempt.start_clock()

    def _check(self) -> PartialReply:
        """Save the answers as they stand, and give feedback on each."""
        self.save_sheet()
        feedback = map(self._feedback, self.progress.answers, self._turned.targets)
        return {"feedback": list(limits.bounded(feedback, MAX_REPLY, self.budget))}

    def _feedback(self, answer: str, target: int) -> str:
        verdict = self.game.mark(answer, self._turned.numbers, target)
        return "".join(self.site.render("numbers/feedback.html", answer=answer, verdict=verdict))

    def _hint(self) -> PartialReply:
        round_ = self._turned
        require(round_.targets)
        asked = HintForm.from_fields(self.fields, round_)
        most = hints.LEVELS if self.attempt.shows_solutions else hints.LEVELS_WITHOUT_STEPS
        if not self.attempt.has_hints or asked.level > most:
            raise PageError(403, "error.no_hint.title", "error.no_hint")
        # A hint after each line would give away a whole solution, a step at a time.
        working = self._written[asked.index] if self.attempt.shows_solutions else ""
        target = round_.targets[asked.index]
        hint = self.game.hint(
            round_.numbers, target, asked.level, working=working, budget=self.budget
        )
        problem = hint.take_back and hint.take_back.problem
        text = f"{hint.text} {problem.message}" if problem else hint.text
        return {"hint": text, "is_last": hint.is_last or asked.level == most}

    def _next_round(self) -> None:
        points = self._score(self._turned).players[0].total
        self.attempt.progress = NumbersProgress(
            round=self.progress.round + 1,
            last_round=self.progress.turned,
            keep_numbers=bool(self.fields.get("keep_numbers")),
            earlier_points=self.progress.earlier_points + points,
        )
