"""Calls to one platform's gradebook, through Assignment and Grade Services."""

import html
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from numdeck_service.classroom.gradebook import Score
from numdeck_service.classroom.lti.addresses import with_query
from numdeck_service.classroom.lti.claims import LINE_ITEM_SCOPE, RESULT_SCOPE, SCORE_SCOPE
from numdeck_service.classroom.lti.outbound import PlatformError, PlatformReply
from numdeck_service.classroom.lti.services import ServiceClient, Services
from numdeck_service.classroom.play.stamps import Stamp

_RESULTS_IN_A_PAGE = "100"
_LONGEST_COMMENT = 32_000
_NOBODY = "no-such-user"
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"

Read = TypeVar("Read")


@dataclass(frozen=True)
class GradebookCell:
    """One user's place in one column of a gradebook."""

    issuer: str
    client_id: str
    line_item: str
    user_id: str
    counts: str
    is_readable: bool = True
    """Whether the platform lets the tool read results."""
    title: str = ""
    """The names and IDs of the course and the activity."""
    groups: str | None = None
    """The IDs of the user's groups, such as "4,17", if the launch gave them."""
    takes_aided: bool = True
    """Whether an attempt that follows the solutions may count."""

    @property
    def place(self) -> str:
        """The course and the activity, for an operator to read."""
        return f"{self.title or self.line_item} at {self.issuer}"

    @property
    def is_moodle(self) -> bool:
        return "/mod/lti/services.php/" in self.line_item

    @property
    def is_brightspace(self) -> bool:
        return "/d2l/api/" in self.line_item

    def as_context(self) -> dict[str, Any]:
        return asdict(self)

    def url(self, service: str) -> str:
        """The address of "scores" or "results". Any query, such as Moodle's, stays at its end."""
        path, mark, query = self.line_item.partition("?")
        return f"{path.rstrip('/')}/{service}{mark}{query}"


class Result(BaseModel):
    """What a gradebook shows for one pupil."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    user_id: str = Field(alias="userId")
    score: float | None = Field(None, alias="resultScore")
    maximum: float | None = Field(None, alias="resultMaximum")
    comment: str = ""

    @field_validator("comment", mode="before")
    @classmethod
    def _as_text(cls, comment: object) -> str:
        """No comment, however odd, may keep a grade from being read."""
        text = comment[:_LONGEST_COMMENT] if isinstance(comment, str) else ""
        return text.encode(errors="replace").decode()

    @cached_property
    def stamp(self) -> Stamp | None:
        """Of the sheet in the comment, whatever the grade."""
        return Stamp.find(self.comment)

    @property
    def share(self) -> float:
        """The grade as a fraction of the column's maximum."""
        return (self.score or 0) / (self.maximum or 1)

    def shows(self, points: int, maximum: int) -> bool:
        """Whether this is that score, in a gradebook that may keep only two decimals."""
        rounding = min(0.00501 / (self.maximum or 1), 0.5 / maximum)
        return abs(points / maximum - self.share) <= rounding


class _LineItem(BaseModel):
    maximum: float = Field(alias="scoreMaximum", gt=0, allow_inf_nan=False)


_RESULTS = TypeAdapter[list[Result]](Annotated[list[Result], Field(fail_fast=True)])


class GradebookClient:
    """Reads a cell and its column, and posts to it. Call it within a `turn`, or `patiently`."""

    def __init__(self, services: Services, cell: GradebookCell) -> None:
        self._services, self._cell = services, cell

    def turn(self, patience: float | None = None) -> AbstractAsyncContextManager[None]:
        return self._platform.turn(patience)

    async def patiently(self, read: Callable[[], Awaitable[Read]]) -> Read:
        return await self._platform.patiently(read)

    async def read(self, with_comment: bool = True) -> Result | None:
        """The user's grade, if the gradebook shows one."""
        if not (own := await self._own_result()):
            return None
        # Blackboard gives comments only with the whole column.
        if with_comment and not own.comment and not self._cell.is_moodle:
            async for result in self._results():
                if result.user_id == own.user_id:
                    return result
        return (await self._out_of_the_maximum([own]))[0]

    async def read_column(self, most: int) -> list[Result]:
        """The first grades in the column."""
        results = []
        async for result in self._results():
            results.append(result)
            if len(results) == most:
                break
        return await self._out_of_the_maximum(results)

    async def post(self, score: Score) -> PlatformReply:
        # Never a mere "Started": without a score, that erases the grade.
        graded: dict[str, Any] = {
            "userId": self._cell.user_id,
            "scoreGiven": score.points,
            "scoreMaximum": score.maximum,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
        }
        if score.comment:
            graded["comment"] = score.comment
            graded[_CANVAS_SUBMISSION] = {
                "submission_type": "online_text_entry",
                "submission_data": html.escape(score.comment).replace("\n", "<br>"),
                "submitted_at": score.handed_in_at.isoformat(timespec="milliseconds"),
            }
        headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json", "Accept": "*/*"}
        url = self._cell.url("scores")
        return await self._platform.call(SCORE_SCOPE, "POST", url, headers, json.dumps(graded))

    @property
    def _platform(self) -> ServiceClient:
        return self._services.of(self._cell.issuer, self._cell.client_id)

    async def _own_result(self) -> Result | None:
        others: list[Result] = []
        async for result in self._results(self._cell.user_id):
            if result.user_id == self._cell.user_id:
                return result
            others = [*others[:1], result]
        # Canvas answers for a merged account under another ID, but so would a platform that
        # ignores the filter and has graded one classmate. Only the latter answers for nobody.
        if len(others) == 1 and not await self._answers_for_nobody():
            return others[0]
        return None

    async def _answers_for_nobody(self) -> bool:
        try:
            return bool(await anext(self._results(_NOBODY), None))
        except PlatformError as error:
            if error.transient:
                raise
            return False

    async def _out_of_the_maximum(self, results: list[Result]) -> list[Result]:
        """Moodle scales a score to the column's present maximum, but reports an earlier one."""
        if not (results and self._cell.is_moodle):
            return results
        headers = {"Accept": "application/vnd.ims.lis.v2.lineitem+json"}
        reply = await self._platform.call(LINE_ITEM_SCOPE, "GET", self._cell.line_item, headers)
        maximum = reply.read(_LineItem.model_validate, "a column's maximum").maximum
        # It does not scale a grade that a teacher typed, which may then be above the maximum.
        return [
            each.model_copy(update={"maximum": maximum}) if (each.score or 0) <= maximum else each
            for each in results
        ]

    async def _results(self, user_id: str = "") -> AsyncIterator[Result]:
        """Each user's result that has a grade. A platform may ignore `user_id`."""
        url = self._cell.url("results")
        if user_id:
            url = with_query(url, {"user_id": user_id})
        elif not self._cell.is_moodle:  # which sends the whole column, and fails if given a limit
            url = with_query(url, {"limit": _RESULTS_IN_A_PAGE})
        media_type = "application/vnd.ims.lis.v2.resultcontainer+json"
        seen = set()  # Canvas pages in no fixed order
        async for reply in self._platform.pages(RESULT_SCOPE, url, media_type):
            results = (
                reply.read(_RESULTS.validate_python, "a list of results") if reply.content else []
            )
            for result in results:
                if result.score is not None and result.user_id not in seen:
                    seen.add(result.user_id)
                    yield result
