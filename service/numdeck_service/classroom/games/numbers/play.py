"""The numbers game: call the split, see the targets, turn the cards over, answer, hand in."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Annotated

from numdeck_service.classroom import limits
from numdeck_service.classroom.activity import Entry
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, between
from numdeck_service.classroom.games.numbers.dealing import NumbersRound, deal_round, round_at
from numdeck_service.classroom.games.numbers.progress import KEPT_OF_AN_ANSWER, NumbersProgress
from numdeck_service.classroom.games.numbers.tapping import TappedWorking, refused_results
from numdeck_service.classroom.games.numbers.unfinished import beginnings, best_complete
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
_ROOM_FOR_ERASED = 12_000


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
            typing = {"save": self.save, "check": self._check, "hint": self._hint}
            tapping = {"standings": self._standings, "next-move": self._next_move}
            entries = Entry if self._can_change_entry else ()
            return typing | tapping | {each: partial(self._enter_by, each) for each in entries}
        return {"call": self._call} if self._awaits_call else {"turn": self._turn}

    def save_sheet(self) -> None:
        tapped = [working.answer for working in self._workings] if self._is_tapping else None
        earlier, self.progress.answers = self.progress.answers, tapped or self._written
        if self.attempt.is_on_the_clock:
            for at, (old, new) in enumerate(zip(earlier, self.progress.answers, strict=False)):
                if old and old not in beginnings(new):
                    self._keep_if_best(at, old)
        if self.attempt.graded and len(json.dumps(self.progress.answers)) > _ROOM_IN_A_TOKEN:
            raise PageError(400, "error.long_answers.title", "error.long_answers")

    def keep_erased(self, name: str, text: str) -> None:
        if name in self._names:
            self._keep_if_best(self._names.index(name), text[:KEPT_OF_AN_ANSWER])

    def close_sheet(self, is_cut_short: bool) -> None:
        progress = self.progress
        if is_cut_short and progress.turned:
            saved = iter(progress.answers)
            last = [next(saved, "") for _ in progress.turned.targets]
            progress.answers = [self._best(at, answer) or answer for at, answer in enumerate(last)]
            progress.restored = [at for at, each in enumerate(last) if each != progress.answers[at]]
        progress.erased = {}

    def view(self) -> View:
        if self.progress.turned:
            return self._answer_view()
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

    @property
    def _turned(self) -> NumbersRound:
        require(self.progress.turned)
        assert self.progress.turned
        return self.progress.turned

    @property
    def _names(self) -> list[str]:
        """Those of the answers' fields in the form."""
        return [f"answer-{at}" for at in range(len(self._turned.targets))]

    @property
    def _written(self) -> list[str]:
        """The answers in the form."""
        return [self.fields.get(name, "")[:KEPT_OF_AN_ANSWER] for name in self._names]

    @property
    def _workings(self) -> list[TappedWorking]:
        """The answers in the form, as moves."""
        round_ = self._turned
        return [
            TappedWorking(self.game, round_.numbers, target, text, self.budget)
            for target, text in zip(round_.targets, self._written, strict=True)
        ]

    @property
    def _can_change_entry(self) -> bool:
        activity = self.attempt.activity
        return activity.offer.can_tap and not activity.entry

    @property
    def _is_tapping(self) -> bool:
        if not self._can_change_entry:
            return self.attempt.activity.entry is Entry.TAP
        usual = Entry.TAP if len(self._turned.targets) == 1 else Entry.TYPE
        return (self.progress.entry or usual) is Entry.TAP

    @property
    def _awaits_call(self) -> bool:
        is_undecided = self.progress.split is None and not self.progress.keep_numbers
        return is_undecided and self.attempt.activity.players_call

    def _answer_view(self) -> View:
        values = {
            "round": self._turned,
            "refused": refused_results(self.game),
            "can_change_entry": self._can_change_entry,
        }
        if not self._is_tapping:
            return View("numbers/answer.html", values)
        workings = [working.for_page() for working in self._workings]
        return View("numbers/tapping.html", values | {"workings": workings})

    def _deal(self) -> NumbersRound:
        activity, seed, progress = self.attempt.activity, self.attempt.ticket.seed, self.progress
        if progress.round > 1 and not progress.last_round:
            # Whoever joins a board catches up only once, and so not on the clock.
            progress.last_round = round_at(activity, seed, progress.round - 1, self.budget)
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

    def _best(self, at: int, answer: str) -> str:
        """The best that was complete for a target: of this answer, or of one that was erased."""
        round_, answers = self._turned, [answer, self.progress.erased.get(at, "")]
        return best_complete(self.game, round_.numbers, round_.targets[at], answers, self.budget)

    def _keep_if_best(self, at: int, answer: str) -> None:
        erased = self.progress.erased | {at: self._best(at, answer)}
        if erased[at] and len(json.dumps(erased)) <= _ROOM_FOR_ERASED:
            self.progress.erased = erased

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

    def _enter_by(self, entry: Entry) -> None:
        self.progress.entry = entry

    def _standings(self) -> PartialReply:
        """Save the tapped answers as they stand, and say what each would score."""
        self.save_sheet()
        return {"standings": [working.standing for working in self._workings]}

    def _next_move(self) -> PartialReply:
        require(self._turned.targets)
        if not self.attempt.has_hints:
            raise PageError(403, "error.no_hint.title", "error.no_hint")
        asked = HintForm.from_fields(self.fields, self._turned)
        return self._workings[asked.index].hint(self.attempt.shows_solutions)

    def _next_round(self) -> None:
        points = self._score(self._turned).players[0].total
        may_keep = not self.attempt.ticket.follows_board
        self.attempt.progress = NumbersProgress(
            round=self.progress.round + 1,
            last_round=self.progress.turned,
            entry=self.progress.entry,
            keep_numbers=may_keep and bool(self.fields.get("keep_numbers")),
            earlier_points=self.progress.earlier_points + points,
            earlier_replayed=self.progress.earlier_replayed or self.progress.replayed,
        )
