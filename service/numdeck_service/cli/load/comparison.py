"""Whether one saved run is worse than another."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from numdeck_service.cli.load.report import PERCENTILES
from numdeck_service.cli.load.results import per_second

_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Verdict = Literal["worse", "better", "same", "too few calls"]

_USUAL_TOLERANCE = 10
_USUAL_TAIL_TOLERANCE = 25
_TIMER_NOISE_MS = 1
_ERROR_NOISE_PERCENT = 0.1
_FEWEST_CALLS_BEYOND_A_PERCENTILE = 5

_SHAPING_THE_LOAD = ("transport", "mix", "variants", "requestsDigest", "concurrency", "tls")
_SAVED_AT_THE_TOP = {"server", "transport", "mix", "seed", "concurrency"}


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class _Latencies(_Model):
    p50: _Amount
    p95: _Amount
    p99: _Amount


class _Generator(_Model):
    bottleneck: list[str]


class Figures(_Model):
    """What is compared of a run or a stage."""

    rate: _Amount | None
    calls: _Amount
    answered: _Amount
    throughput: _Amount
    latency_ms: _Latencies | None
    wrong_answers: _Amount
    generator: _Generator

    @property
    def error_percent(self) -> float:
        return round(100 * (self.calls - self.answered) / (self.calls or 1), 3)


class SavedRun(Figures):
    """The JSON of `numdeck load`."""

    interrupted: bool
    settings: dict[str, Any]
    stages: list[Figures] = []
    capacity: _Amount | None = None
    limited_by: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _gather_settings(cls, saved: dict[str, Any]) -> dict[str, Any]:
        """The earliest saved runs have no `settings`, and hold a few of them at the top."""
        if not saved.keys() >= _SAVED_AT_THE_TOP:
            return saved
        settings = {name: value for name, value in saved.items() if name in _SAVED_AT_THE_TOP}
        settings["rates"] = [saved["rate"]] if saved.get("rate") else []
        return {"settings": settings} | saved

    @property
    def kind(self) -> str:
        if self.limited_by:
            return "a search for the capacity"
        return f"a run of {len(self.stages)} stages" if self.stages else "a single run"

    @property
    def caveat(self) -> str | None:
        """Why its figures may understate the server."""
        if self.limited_by:
            return None if self.limited_by == "server" else f"was limited by {self.limited_by}"
        is_bottleneck = any(run.generator.bottleneck for run in self.stages or [self])
        return "had the generator as a bottleneck" if is_bottleneck else None

    def differences(self, other: Self) -> dict[str, tuple[Any, Any]]:
        """The settings that both have saved, and that differ."""
        ours, theirs = self.settings, other.settings
        return {k: (v, theirs[k]) for k, v in ours.items() if theirs.get(k, v) != v}

    def shapes_the_load(self, setting: str) -> bool:
        """Whether runs that differ in this setting measure different things."""
        return setting in (*_SHAPING_THE_LOAD, "thresholds" if self.limited_by else "rates")


class Change(NamedTuple):
    """One figure in two runs."""

    figure: str
    before: float
    after: float
    verdict: Verdict


def changes(before: SavedRun, after: SavedRun, tolerance: float | None) -> Iterator[Change]:
    """The figures of two runs of one kind. `tolerance` is the percentage taken for noise."""
    usual = _USUAL_TOLERANCE if tolerance is None else tolerance
    tail = _USUAL_TAIL_TOLERANCE if tolerance is None else tolerance
    if before.limited_by:
        yield _of_a_rate("capacity", before.capacity or 0, after.capacity or 0, usual)
    else:
        for old, new in zip(before.stages or [before], after.stages or [after], strict=True):
            where = f" at {per_second(new.rate)}" if after.stages and new.rate else ""
            for change in _of_figures(old, new, usual, tail):
                yield change._replace(figure=change.figure + where)
    verdict: Verdict = "better" if before.wrong_answers else "same"
    wrong = after.wrong_answers
    yield Change("wrong answers", before.wrong_answers, wrong, "worse" if wrong else verdict)


def _of_figures(old: Figures, new: Figures, usual: float, tail: float) -> Iterator[Change]:
    yield _of_a_rate("throughput", old.throughput, new.throughput, usual)
    if old.latency_ms and new.latency_ms:
        for name, before in old.latency_ms:
            tolerance = usual if name == "p50" else tail
            after = getattr(new.latency_ms, name)
            change = _of_a_cost(f"{name} ms", before, after, tolerance, _TIMER_NOISE_MS)
            beyond = min(old.answered, new.answered) * (100 - PERCENTILES[name]) / 100
            is_sound = beyond >= _FEWEST_CALLS_BEYOND_A_PERCENTILE
            yield change if is_sound else change._replace(verdict="too few calls")
    yield _of_a_cost("errors %", old.error_percent, new.error_percent, usual, _ERROR_NOISE_PERCENT)


def _of_a_rate(figure: str, before: float, after: float, tolerance: float) -> Change:
    return Change(figure, before, after, _verdict(before - after, before * tolerance / 100))


def _of_a_cost(figure: str, before: float, after: float, tolerance: float, least: float) -> Change:
    noise = max(before * tolerance / 100, least)
    return Change(figure, before, after, _verdict(after - before, noise))


def _verdict(loss: float, noise: float) -> Verdict:
    if abs(loss) <= noise:
        return "same"
    return "worse" if loss > 0 else "better"
