"""The numbers game on the board: each round of a link, with its solutions."""

from typing import Annotated

from pydantic import BaseModel, Field

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.board.presenter import Deal, Presenter
from numdeck_service.classroom.games.numbers.dealing import NumbersRound, deal_round
from numdeck_service.classroom.play.open import MAX_ROUNDS, Link
from numdeck_service.numbers_game import NumbersGame


class Dealt(BaseModel):
    """A round on the board, as its progress holds it."""

    number: int
    round: NumbersRound


class _Last(BaseModel):
    """The round before the one to deal, if any."""

    number: Annotated[int, Field(ge=0, lt=MAX_ROUNDS)] = 0
    round: NumbersRound | None = None


class NumbersPresenter(Presenter[NumbersGame]):
    @property
    def most_rounds(self) -> int:
        return MAX_ROUNDS

    def deal(self, link: Link, progress: str, budget: Budget) -> Deal:
        last = _Last.model_validate_json(limits.check_json(progress.encode() or b"{}"))
        number = last.number + 1
        round_ = deal_round(link.activity, link.seed, number, budget, after=last.round)
        solutions = self.game.solve(round_.numbers, round_.targets, gentle=True, budget=budget)
        dealt = Dealt.model_construct(number=number, round=round_)
        return Deal({"round": round_, "solutions": solutions}, dealt.model_dump_json())
