"""The numbers game: call the split, see the targets, turn the cards over, answer, hand in."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from numdeck_service.classroom.forms import Form, between
from numdeck_service.classroom.games.numbers.answer_sheet import AnswerSheet
from numdeck_service.classroom.games.numbers.dealing import NumbersRound, deal_round
from numdeck_service.classroom.games.numbers.progress import NumbersProgress
from numdeck_service.classroom.play.controller import (
    Controller,
    Move,
    View,
    require,
)
from numdeck_service.numbers_game import NumbersGame, NumbersPlayer, ScoredRound


class PileForm(Form):
    """The count that is called from one pile. Its context is the game."""

    pile: Annotated[int | None, between(0, lambda game: game.options.hand_size)] = None


class NumbersController(Controller[NumbersGame, NumbersProgress]):
    def moves(self) -> Mapping[str, Move]:
        if self.progress.handed_in:
            return {} if self.attempt.graded else {"next": self._next_round}
        if self.progress.turned:
            return {"save": self.save, **self._sheet.moves()}
        return {"call": self._call} if self._awaits_call else {"turn": self._turn}

    def save_sheet(self) -> None:
        self._sheet.save()

    def keep_erased(self, name: str, text: str) -> None:
        self._sheet.keep_erased(name, text)

    def close_sheet(self, is_cut_short: bool) -> None:
        if is_cut_short:
            self._sheet.restore_the_best()
        self.progress.erased = {}

    def view(self) -> View:
        if self.progress.turned:
            return self._sheet.view()
        if self._awaits_call:
            return View("numbers/call.html")
        return View(f"{self._folder}/targets.html", {"round": self._deal()})

    def result(self) -> View:
        if not self.progress.turned and self._awaits_call:
            return self.view()
        round_ = self.progress.turned or self._deal()
        scored = self._score(round_, gentle=self.attempt.shows_solutions)
        marks = scored.players[0].total, scored.best_possible
        values = {"round": round_, "scored": scored, "marks": marks}
        return View(f"{self._folder}/result.html", values)

    @property
    def _folder(self) -> str:
        """That of the templates for the stages before and after the answers."""
        return "numbers/young" if self.attempt.activity.is_for_young_children else "numbers"

    @cached_property
    def _sheet(self) -> AnswerSheet:
        require(self.progress.turned)
        assert self.progress.turned
        return AnswerSheet(self, self.progress.turned)

    @property
    def _awaits_call(self) -> bool:
        is_undecided = self.progress.split is None and not self.progress.keep_numbers
        return is_undecided and self.attempt.activity.players_call

    def _deal(self) -> NumbersRound:
        activity, seed, progress = self.attempt.activity, self.attempt.ticket.seed, self.progress
        if progress.round > 1 and not progress.last_round:
            # Whoever joins a board catches up only once, and so not on the clock.
            progress.last_round = deal_round(activity, seed, progress.round - 1, self.budget)
        return deal_round(
            activity,
            seed,
            progress.round,
            self.budget,
            after=progress.last_round,
            split=progress.split,
            keep_numbers=progress.keep_numbers,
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

    def _next_round(self) -> None:
        points = self._score(self._sheet.round).players[0].total
        may_keep = not self.attempt.ticket.follows_board
        self.attempt.progress = NumbersProgress(
            round=self.progress.round + 1,
            last_round=self.progress.turned,
            entry=self.progress.entry,
            keep_numbers=may_keep and bool(self.fields.get("keep_numbers")),
            earlier_points=self.progress.earlier_points + points,
            earlier_replayed=self.progress.earlier_replayed or self.progress.replayed,
        )
