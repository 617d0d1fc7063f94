"""Calls to one platform's gradebook, through Assignment and Grade Services."""

import asyncio
import html
import json
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from numdeck_service.classroom.gradebook import Score
from numdeck_service.classroom.lti.access_tokens import AccessToken
from numdeck_service.classroom.lti.addresses import with_query
from numdeck_service.classroom.lti.claims import RESULT_SCOPE, SCORE_SCOPE
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError, PlatformReply, call
from numdeck_service.classroom.lti.platforms import Platform

MOST_IN_FLIGHT = 4
"""Calls from one worker to one platform. Canvas refuses a client's twelfth."""

_MOST_PAGES = 100
_LARGEST_PAGE = 8 << 20
"""Moodle sends a whole column as one page, with every comment."""
_LONGEST_COMMENT = 32_000
_NOBODY = "no-such-user"
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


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

    def as_context(self) -> dict[str, Any]:
        """For a ticket. The usual `is_readable` is left out, so that 1.0.0 can read one too."""
        return {name: value for name, value in asdict(self).items() if value is not True}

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

    @property
    def share(self) -> float:
        """The grade as a fraction of the column's maximum."""
        return (self.score or 0) / (self.maximum or 1)

    def shows(self, points: int, maximum: int) -> bool:
        """Whether this is that score, in a gradebook that may keep only two decimals."""
        rounding = min(0.00501 / (self.maximum or 1), 0.5 / maximum)
        return abs(points / maximum - self.share) <= rounding


_RESULTS = TypeAdapter[list[Result]](Annotated[list[Result], Field(fail_fast=True)])


class GradebookClient:
    """Reads results and posts scores. Make each call within a `turn`."""

    def __init__(self, keys: ToolKeys, platform: Platform) -> None:
        self._platform = platform
        self._turns = asyncio.Semaphore(MOST_IN_FLIGHT)
        self._tokens = {
            scope: AccessToken(keys, platform, scope) for scope in (SCORE_SCOPE, RESULT_SCOPE)
        }

    @asynccontextmanager
    async def turn(self, patience: float | None = None) -> AsyncIterator[None]:
        """Wait, in order of arrival, until one more call may be in flight.

        `patience` limits only that wait: a call that is cut off still loads the platform.
        """
        async with asyncio.timeout(patience) as waiting, self._turns:
            waiting.reschedule(None)
            try:
                yield
            except PlatformError as error:
                # Other workers share the throttle, and holding the turn makes room for them.
                if error.is_throttled:
                    await asyncio.sleep(error.retry_after + random.uniform(0.2, 1))
                raise

    async def read(self, cell: GradebookCell) -> Result | None:
        """The user's grade, if the gradebook shows one."""
        others: list[Result] = []
        async for result in self._results(cell, cell.user_id):
            if result.user_id == cell.user_id:
                return result
            others = [*others[:1], result]
        # Canvas answers for a merged account under another ID, but so would a platform that
        # ignores the filter and has graded one classmate. Only the latter answers for nobody.
        if len(others) == 1 and not await self._answers_for_nobody(cell):
            return others[0]
        return None

    async def read_column(self, cell: GradebookCell, most: int) -> list[Result]:
        """The first grades in the cell's column."""
        results = []
        async for result in self._results(cell):
            results.append(result)
            if len(results) == most:
                break
        return results

    async def post(self, cell: GradebookCell, score: Score) -> PlatformReply:
        # Never a mere "Started": without a score, that erases the grade.
        graded: dict[str, Any] = {
            "userId": cell.user_id,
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
        url = cell.url("scores")
        return await self._call(SCORE_SCOPE, "POST", url, headers, json.dumps(graded))

    async def _answers_for_nobody(self, cell: GradebookCell) -> bool:
        try:
            return bool(await anext(self._results(cell, _NOBODY), None))
        except PlatformError as error:
            if error.transient:
                raise
            return False

    async def _results(self, cell: GradebookCell, user_id: str = "") -> AsyncIterator[Result]:
        """The results that have a grade, from every page. A platform may ignore `user_id`."""
        column = cell.url("results")
        url: str | None = with_query(column, {"user_id": user_id}) if user_id else column
        headers = {"Accept": "application/vnd.ims.lis.v2.resultcontainer+json"}
        for _ in range(_MOST_PAGES):
            if not url:
                return
            reply = await self._call(RESULT_SCOPE, "GET", url, headers)
            try:
                results = _RESULTS.validate_python(reply.json() if reply.content else [])
            except ValidationError:
                raise PlatformError(f"{reply.site} did not answer with a list of results") from None
            for result in results:
                if result.score is not None:
                    yield result
            url = reply.next_page
        raise PlatformError(f"the results run to {_MOST_PAGES} pages or more")

    async def _call(
        self, scope: str, method: str, url: str, headers: dict[str, str], content: str | None = None
    ) -> PlatformReply:
        token, origins = self._tokens[scope], self._platform.own_origins
        headers = headers | await token.header()
        try:
            return await call(method, url, origins, headers, content, _LARGEST_PAGE)
        except PlatformError as error:
            if error.status == 401:
                token.forget()
            raise
