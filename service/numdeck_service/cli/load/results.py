"""A run as the JSON that is saved. The pages are made from it too."""

import platform
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from numdeck_service.cli.load.capacity import Limit, Search
from numdeck_service.cli.load.report import Report, Summary
from numdeck_service.cli.load.thresholds import Thresholds

_CUT_SHORT = {
    Limit.TIME: "The search reached its --time-limit.",
    Limit.OUTAGE: "The server stopped answering.",
    Limit.WRONG_ANSWERS: "The server gave wrong answers.",
    Limit.INTERRUPT: "The search was interrupted.",
}


def heading(settings: Summary, server_version: str | None) -> Summary:
    """What is known as a run starts."""
    return {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {
            "numdeck": version("numdeck"),
            "server": server_version,
            "python": platform.python_version(),
            "grpcio": version("grpcio"),
            "system": f"{platform.system()} {platform.machine()}",
        },
        "settings": settings,
    }


def of_run(report: Report, thresholds: Thresholds) -> Summary:
    return _judged(report, thresholds) | {"series": report.series()}


def of_stages(reports: Sequence[Report], thresholds: Thresholds) -> Summary:
    """The figures at the top are of all the stages together."""
    stages = [_judged(report, thresholds) for report in reports]
    missed = [f"at {per_second(s['rate'])}, {miss}" for s in stages for miss in s["missed"]]
    whole = _figures(Report.in_sequence(reports))
    return whole | {"missed": missed, "stages": stages, "series": _series(reports)}


def of_search(search: Search, thresholds: Thresholds) -> Summary:
    """The figures at the top are of the step at the capacity, or else of the last run."""
    reports = [search.warm_up, *(step.report for step in search.steps)]
    passed, failed = search.passed, search.failed
    return _figures(passed.report if passed else reports[-1]) | {
        "interrupted": search.limit is Limit.INTERRUPT or reports[-1].was_interrupted,
        "missed": list(_missed(search, thresholds)),
        "capacity": passed and passed.rate,
        "failedAt": failed and failed.rate,
        "limitedBy": search.limit.value,
        "conclusion": " ".join(_conclusion(search)),
        "warmUp": _figures(search.warm_up),
        "steps": [_figures(step.report) | {"missed": step.missed} for step in search.steps],
        "series": _series(reports),
    }


def per_second(rate: float) -> str:
    return f"{number(rate)} a second"


def number(amount: float) -> str:
    """With commas, and without an exponent or a needless point."""
    return f"{amount:,.10g}"


def _figures(report: Report) -> Summary:
    return {"rate": report.rate} | report.summary()


def _judged(report: Report, thresholds: Thresholds) -> Summary:
    figures = _figures(report)
    return figures | {"missed": list(thresholds.missed(figures))}


def _series(reports: Sequence[Report]) -> list[Summary]:
    """The seconds of every run, counted on without the pauses between them."""
    rows = (row for report in reports for row in report.series())
    return [row | {"second": second} for second, row in enumerate(rows)]


def _missed(search: Search, thresholds: Thresholds) -> Iterator[str]:
    if search.limit in (Limit.OUTAGE, Limit.WRONG_ANSWERS):
        yield _CUT_SHORT[search.limit].lower().removesuffix(".")
    elif not search.passed:
        yield "no rate met the thresholds" if search.failed else "no step was run to its end"
    elif (least := thresholds.min_throughput) and search.passed.rate < least:
        yield f"the capacity is {per_second(search.passed.rate)}, below {number(least)}"


def _conclusion(search: Search) -> Iterator[str]:
    if search.passed:
        at_least = "" if search.limit is Limit.SERVER else "at least "
        yield f"The capacity is {at_least}{number(search.passed.rate)} calls a second."
    else:
        yield "No capacity was found."
    if search.failed:
        yield f"At {per_second(search.failed.rate)}, {'; '.join(search.failed.missed)}."
        if errors := search.failed.report.errors.most_common():
            yield f"The errors were {', '.join(f'{n:,} {status}' for status, n in errors)}."
    if search.limit is Limit.GENERATOR:
        yield f"The generator was the limit: {'; '.join(search.generator_signs)}."
    elif search.limit in _CUT_SHORT:
        yield _CUT_SHORT[search.limit]
