"""The upload page."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from python_multipart.multipart import parse_options_header
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, multipart
from numdeck_service.classroom.errors import PageError, TooLargeError, as_page_error
from numdeck_service.classroom.marking import cells, gradebooks, report, saved
from numdeck_service.classroom.marking.errors import FileError, UnclearError
from numdeck_service.classroom.marking.form import Entered, MarkForm
from numdeck_service.classroom.marking.limits import ON_THE_PAGE
from numdeck_service.classroom.marking.marks import Marks, mark_table
from numdeck_service.classroom.marking.table import Table, read_table
from numdeck_service.classroom.site import PRIVATE_HEADERS, Site
from numdeck_service.errors import InvalidError, OutOfTimeError

_SAVED_HEADERS = PRIVATE_HEADERS | {"Content-Disposition": 'attachment; filename="marks.html"'}


class Download(NamedTuple):
    """A gradebook file as a data: address, with its advice, or else why there is no file."""

    address: str
    advice: list[str]


@dataclass(frozen=True)
class MarkingPage:
    """/mark, which shows the form, and answers it with the marks or with what to choose."""

    site: Site

    @property
    def routes(self) -> list[Route]:
        return [Route("/mark", self._respond, methods=["GET", "POST"])]

    async def _respond(self, request: Request) -> Response:
        blank_form = partial(self._page, request, Entered())
        if request.method != "POST":
            return await self.site.run(blank_form)
        try:
            body = await request.body()
        except TooLargeError:
            error = PageError(413, "mark.refused", "mark.file.too_large", limit=ON_THE_PAGE.file)
            return await self.site.run(partial(blank_form, error=error))
        try:
            # Even a small file may be long work, since it may be zipped.
            return await self.site.run(partial(self._mark, request, body), is_heavy=True)
        except OutOfTimeError:
            raise PageError(503, "mark.refused", "mark.file.too_slow") from None

    def _mark(self, request: Request, body: bytes, budget: Budget) -> Response:
        entered, table = Entered(), None
        _, options = parse_options_header(request.headers.get("content-type"))
        try:
            entered.take(multipart.read(body, options.get(b"boundary", b""), budget))
            form = MarkForm.from_fields(entered.fields)
            if "file" not in entered.uploads:
                raise FileError("mark.file.missing")
            choices = form.choices(entered.uploads.get("deal"), self.site.games)
            table = read_table(entered.uploads["file"].content, choices, ON_THE_PAGE, budget)
            marks = mark_table(table, choices, ON_THE_PAGE, budget)
        except (PageError, InvalidError) as error:
            # Its frames hold the parsed file, and a template's values last until a collection.
            error.__traceback__ = error.__context__ = None
            return self._page(request, entered, budget, table, error=as_page_error(error))
        if form.save:
            pieces = limits.bounded(saved.render(marks, form.title), limits.MAX_PAGE, budget)
            return HTMLResponse("".join(pieces).encode(errors="replace"), headers=_SAVED_HEADERS)
        return self._page(request, entered, budget, table, marks=marks)

    def _page(
        self,
        request: Request,
        entered: Entered,
        budget: Budget,
        table: Table | None = None,
        *,
        marks: Marks | None = None,
        error: PageError | None = None,
    ) -> Response:
        return self.site.page(
            request,
            "mark/page.html",
            status=error.status if error else 200,
            budget=budget,
            entered=entered,
            columns=table.columns if table else (),
            error=error,
            asked=error.choice if isinstance(error, UnclearError) else None,
            marks=marks,
            report=report,
            downloads=marks and _downloads(marks, entered.fields.get("title", "")),
            label=cells.as_label,
            largest=ON_THE_PAGE.file,
        )


def _downloads(marks: Marks, title: str) -> dict[str, Download]:
    def download(write: Callable[[Marks, str], gradebooks.GradebookFile]) -> Download:
        try:
            content, advice = write(marks, title)
        except PageError as error:
            return Download("", [error.message])
        return Download(f"data:text/csv;base64,{base64.b64encode(content).decode()}", [*advice])

    return {"moodle": download(gradebooks.for_moodle), "canvas": download(gradebooks.for_canvas)}
