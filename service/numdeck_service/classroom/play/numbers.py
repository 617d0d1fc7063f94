"""The numbers game: call the split, see the targets, turn the cards over, answer, hand in."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from numdeck import v1
from numdeck_service.classroom.activity import Caller, whole_number
from numdeck_service.classroom.dealing import Round, deal_round
from numdeck_service.classroom.play.game import Aside, Game, Move
from numdeck_service.classroom.play.sitting import Progress, View, require
from numdeck_service.classroom.site import PageError
from numdeck_service.numbers_game.hints import LEVELS

_KEPT_OF_AN_ANSWER = 1001
"""One past the longest answer, so that a longer one is still marked as too long."""
_ROOM_IN_A_TOKEN = 32_000
_HINTS_THAT_SHOW_NO_STEP = 2


class PileToCall(NamedTuple):
    name: str
    values: list[int]
    counts: range


class NumbersGame(Game):
    def moves(self) -> Mapping[str, Move]:
        if self.progress.handed_in:
            return {} if self.sitting.graded else {"next": self._next_round}
        if self.progress.turned:
            return {"check": self._check, "hint": self._hint}
        return {"call": self._call} if self._awaits_call else {"turn": self._turn}

    def take_sheet(self) -> None:
        written = [self.fields.get(f"answer-{at}", "") for at in range(len(self._turned.targets))]
        self.progress.answers = [answer[:_KEPT_OF_AN_ANSWER] for answer in written]
        if self.sitting.graded and len(json.dumps(self.progress.answers)) > _ROOM_IN_A_TOKEN:
            raise PageError(400, "Your answers are too long", "Shorten the longest ones.")

    async def grade(self) -> tuple[int, int]:
        marked = await self._mark(self._turned)
        return marked.players[0].total, marked.best_possible

    async def view(self) -> View:
        if self.progress.turned:
            return View("numbers/answer.html", {"round": self.progress.turned})
        if self._awaits_call:
            return View("numbers/call.html", {"piles": _piles(self.sitting.variant.config.numbers)})
        return View("numbers/targets.html", {"round": await self._deal()})

    async def result(self) -> View:
        if self._awaits_call and not self.progress.turned:
            return await self.view()
        round_ = self.progress.turned or await self._deal()
        return View("numbers/result.html", {"round": round_, "marked": await self._mark(round_)})

    @property
    def _turned(self) -> Round:
        require(self.progress.turned)
        assert self.progress.turned
        return self.progress.turned

    @property
    def _awaits_call(self) -> bool:
        piles = _piles(self.sitting.variant.config.numbers)
        return (
            self.sitting.activity.caller is Caller.PLAYER
            and self.progress.split is None
            and not self.progress.keep_numbers
            and any(len(pile.counts) > 1 for pile in piles)
        )

    async def _deal(self) -> Round:
        return await deal_round(
            self.site.call,
            self.sitting.activity,
            self.sitting.ticket.seed,
            self.progress.round,
            after=self.progress.last_round,
            split=self.progress.split,
            keep_numbers=self.progress.keep_numbers,
        )

    async def _mark(self, round_: Round) -> v1.ScoreRoundResponse:
        request = v1.ScoreRoundRequest(
            variant=self.variant,
            numbers=round_.numbers,
            targets=round_.targets,
            players=[v1.NumbersPlayer(expressions=self.progress.answers)],
        )
        marked: v1.ScoreRoundResponse = await self.site.call(request)
        return marked

    async def _call(self) -> None:
        config = self.sitting.variant.config.numbers
        self.progress.split = {}
        for at, pile in enumerate(config.piles):
            count = whole_number(self.fields, f"pile-{at}", config.hand_size, least=0)
            if count is not None:
                self.progress.split[pile.name] = count

    async def _turn(self) -> None:
        self.progress.turned = await self._deal()
        if self.sitting.graded:
            self.progress.turned.piles.clear()  # no round follows, and the token stays small
        self.sitting.start_clock()

    async def _check(self) -> Aside:
        """Keep the answers as they stand, and give feedback on each."""
        self.take_sheet()
        round_, batch = self._turned, v1.BatchRequest()
        for target, answer in zip(round_.targets, self.progress.answers, strict=True):
            request = v1.ValidateExpressionRequest(
                variant=self.variant, numbers=round_.numbers, target=target, expression=answer
            )
            batch.calls.add(validate_expression=request)
        results = (await self.site.call(batch)).results
        feedback = [
            self.site.render(
                "numbers/feedback.html", answer=answer, verdict=result.validate_expression.verdict
            )
            for answer, result in zip(self.progress.answers, results, strict=True)
        ]
        return {"feedback": feedback}

    async def _hint(self) -> Aside:
        round_ = self._turned
        level = whole_number(self.fields, "level", LEVELS) or 1
        most = LEVELS if self.sitting.shows_solutions else _HINTS_THAT_SHOW_NO_STEP
        if not self.sitting.has_hints or level > most:
            raise PageError(403, "No hint", "This activity does not give that hint.")
        index = whole_number(self.fields, "index", len(round_.targets) - 1, least=0) or 0
        require(round_.targets)
        request = v1.GetHintRequest(
            variant=self.variant, numbers=round_.numbers, target=round_.targets[index], level=level
        )
        return {"hint": (await self.site.call(request)).text, "is_last": level == most}

    async def _next_round(self) -> None:
        points, _ = await self.grade()
        self.sitting.progress = Progress(
            round=self.progress.round + 1,
            last_round=self.progress.turned,
            keep_numbers=bool(self.fields.get("keep_numbers")),
            earlier_points=self.progress.earlier_points + points,
        )


def _piles(config: v1.NumbersConfig) -> list[PileToCall]:
    """Each pile, with the counts that leave the other piles a way to make up the hand."""
    fewest = [pile.min_draw for pile in config.piles]
    most = [
        min(len(pile.cards), pile.max_draw if pile.HasField("max_draw") else config.hand_size)
        for pile in config.piles
    ]
    return [
        PileToCall(
            pile.name,
            sorted(set(pile.cards)),
            range(
                max(low, config.hand_size - (sum(most) - high)),
                min(high, config.hand_size - (sum(fewest) - low)) + 1,
            ),
        )
        for pile, low, high in zip(config.piles, fewest, most, strict=True)
    ]
