"""The numbers game: call the split, see the targets, turn the cards over, answer, hand in."""

import json
from collections.abc import Mapping
from typing import Annotated

from numdeck_service import costs
from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import SplitChooser
from numdeck_service.classroom.dealing import NumbersRound, deal_round
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, between
from numdeck_service.classroom.play.attempt import Progress
from numdeck_service.classroom.play.controller import Controller, Move, PartialReply, View, require
from numdeck_service.numbers_game import NumbersGame, NumbersPlayer, ScoredRound, Verdict, hints
from numdeck_service.numbers_game.answers.problems import MAX_CHARACTERS

_KEPT_OF_AN_ANSWER = MAX_CHARACTERS + 1
"""One past the longest answer, so that a longer one is still marked as too long."""
_ROOM_IN_A_TOKEN = 32_000


class PileForm(Form):
    """The count that is called from one pile. Its context is the game."""

    pile: Annotated[int | None, between(0, lambda game: game.options.hand_size)] = None


class HintForm(Form):
    """A hint's level, and the index of its target. Its context is the round."""

    level: Annotated[int, between(1, hints.LEVELS)] = 1
    index: Annotated[int, between(0, lambda round_: len(round_.targets) - 1)] = 0


class NumbersController(Controller[NumbersGame]):
    def moves(self) -> Mapping[str, Move]:
        if self.progress.handed_in:
            return {} if self.attempt.graded else {"next": self._next_round}
        if self.progress.turned:
            return {"check": self._check, "hint": self._hint}
        return {"call": self._call} if self._awaits_call else {"turn": self._turn}

    def save_sheet(self) -> None:
        written = [self.fields.get(f"answer-{at}", "") for at in range(len(self._turned.targets))]
        self.progress.answers = [answer[:_KEPT_OF_AN_ANSWER] for answer in written]
        if self.attempt.graded and len(json.dumps(self.progress.answers)) > _ROOM_IN_A_TOKEN:
            raise PageError(400, "error.long_answers.title", "error.long_answers")

    async def grade(self) -> tuple[int, int]:
        scored = await self._score(self._turned)
        return scored.players[0].total, scored.best_possible

    async def view(self) -> View:
        if self.progress.turned:
            return View("numbers/answer.html", {"round": self.progress.turned})
        if self._awaits_call:
            return View("numbers/call.html")
        return View("numbers/targets.html", {"round": await self._deal()})

    async def result(self) -> View:
        if not self.progress.turned and self._awaits_call:
            return await self.view()
        round_ = self.progress.turned or await self._deal()
        return View("numbers/result.html", {"round": round_, "scored": await self._score(round_)})

    @property
    def _turned(self) -> NumbersRound:
        require(self.progress.turned)
        assert self.progress.turned
        return self.progress.turned

    @property
    def _awaits_call(self) -> bool:
        return (
            self.attempt.activity.caller is SplitChooser.PLAYER
            and self.progress.split is None
            and not self.progress.keep_numbers
            and any(len(counts) > 1 for counts in self.game.draw_choices().values())
        )

    async def _deal(self) -> NumbersRound:
        return await deal_round(
            self.site.run,
            self.game,
            self.attempt.activity.level,
            self.attempt.ticket.seed,
            self.progress.round,
            after=self.progress.last_round,
            split=self.progress.split,
            keep_numbers=self.progress.keep_numbers,
        )

    async def _score(self, round_: NumbersRound) -> ScoredRound:
        numbers, targets = round_.numbers, round_.targets
        players = [NumbersPlayer(expressions=self.progress.answers)]
        return await self.site.run(
            lambda budget: self.game.score_round(numbers, targets, players, budget=budget),
            cost=costs.solving(len(numbers), len(targets))
            + costs.marking(len(targets), sum(map(len, self.progress.answers))),
        )

    async def _call(self) -> None:
        self.progress.split = {}
        for at, pile in enumerate(self.game.options.piles):
            count = PileForm.from_fields({"pile": self.fields.get(f"pile-{at}")}, self.game).pile
            if count is not None:
                self.progress.split[pile.name] = count

    async def _turn(self) -> None:
        self.progress.turned = await self._deal()
        if self.attempt.graded:
            self.progress.turned.piles.clear()  # no round follows, and the token stays small
        self.attempt.start_clock()

    async def _check(self) -> PartialReply:
        """Save the answers as they stand, and give feedback on each."""
        self.save_sheet()
        round_, answers = self._turned, self.progress.answers

        def mark_all(budget: Budget) -> list[Verdict]:
            verdicts = []
            for answer, target in zip(answers, round_.targets, strict=True):
                budget.check()
                verdicts.append(self.game.mark(answer, round_.numbers, target))
            return verdicts

        cost = costs.marking(len(answers), sum(map(len, answers)))
        verdicts = await self.site.run(mark_all, cost=cost)
        feedback = [
            self.site.render("numbers/feedback.html", answer=answer, verdict=verdict)
            for answer, verdict in zip(answers, verdicts, strict=True)
        ]
        return {"feedback": feedback}

    async def _hint(self) -> PartialReply:
        round_ = self._turned
        require(round_.targets)
        asked = HintForm.from_fields(self.fields, round_)
        most = hints.LEVELS if self.attempt.shows_solutions else hints.LEVELS_WITHOUT_STEPS
        if not self.attempt.has_hints or asked.level > most:
            raise PageError(403, "error.no_hint.title", "error.no_hint")
        numbers, target = round_.numbers, round_.targets[asked.index]
        hint = await self.site.run(
            lambda budget: self.game.hint(numbers, target, asked.level, budget=budget),
            cost=costs.solving(len(numbers)),
        )
        return {"hint": hint.text, "is_last": asked.level == most}

    async def _next_round(self) -> None:
        points, _ = await self.grade()
        self.attempt.progress = Progress(
            round=self.progress.round + 1,
            last_round=self.progress.turned,
            keep_numbers=bool(self.fields.get("keep_numbers")),
            earlier_points=self.progress.earlier_points + points,
        )
