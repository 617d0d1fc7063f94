"""The report as one HTML file, which needs no server, no script and no other file."""

from collections.abc import Iterator
from functools import cache

from jinja2 import Template

from numdeck_service.classroom import site
from numdeck_service.classroom.marking import report
from numdeck_service.classroom.marking.cells import as_label
from numdeck_service.classroom.marking.marks import Marks


def render(marks: Marks, title: str) -> Iterator[str]:
    sheets = (site.FOLDER / name for name in ("static/site.css", "static/mark.css"))
    styles = "".join(each.read_text("utf-8") for each in sheets)
    return _template().generate(marks=marks, report=report, title=as_label(title), styles=styles)


@cache
def _template() -> Template:
    return site.template_environment().get_template("mark/saved.html")
