"""Comparisons and sweeps. They take many runs, so the answer to a start is something to poll."""

from functools import partial
from typing import Annotated, Final

from msgspec import Meta, Struct

from yarnsim.analysis.sweep import DEFAULT_SEEDS
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_TIME
from yarnsim.runner.questions import Moment
from yarnsim.runner.studies import Compare, Findings, OpenPoint, Sweep
from yarnsim.runner.tasks import ask, begin, wait_for
from yarnsim.store.database import Conflict, NotFound
from yarnsim.store.packing import unpack
from yarnsim.store.runs import RunInfo
from yarnsim.store.tasks import STUDIES, TaskInfo
from yarnsim_web.api.endpoints import Area, Id, Request
from yarnsim_web.api.launching import Setup
from yarnsim_web.workspace import workspace

api: Final = Area("Comparisons and sweeps")

_LISTED: Final = 100
_READING_SECONDS: Final = 3


class Pair(Request, frozen=True, kw_only=True):
    a: Id
    b: Id


class SweepRequest(Setup, frozen=True, kw_only=True):
    vary: Annotated[str, Meta(description="As in tradeoff=1..0:0.25 or nodes=10,20; one setting to a line.")] = ""
    seeds: Annotated[int, Meta(ge=1, le=100)] = DEFAULT_SEEDS


class PointRequest(Request, frozen=True, kw_only=True):
    point: Annotated[int, Meta(ge=0, description="Its position in the sweep's result.")]


class StudyView(Struct, frozen=True):
    study: TaskInfo
    findings: Findings | None


@api.route("POST", "/comparisons", 202)
def start_comparison(body: Pair) -> TaskInfo:
    """Compare two runs, each played to the end of its steps. Asking again gives the same study."""
    store = workspace().store
    a, b = store.runs.get(body.a), store.runs.get(body.b)
    return begin(
        store, Compare(Moment.of(store, a.id, MAX_TIME), Moment.of(store, b.id, MAX_TIME)), f"{a.id} and {b.id}"
    )


@api.route("POST", "/sweeps", 202, takes_forms=True)
def start_sweep(body: SweepRequest) -> TaskInfo:
    """Run a workload at each value of some settings: by default, of the tradeoff."""
    store, vary = workspace().store, [line for line in body.vary.splitlines() if line.strip()]
    sweep = Sweep(workload=body.to_workload(body.site), queues=body.to_queues(), vary=vary, seeds=body.seeds)
    key = begin(store, sweep, body.name or body.title()).key
    info = wait_for(partial(store.tasks.get, key), lambda info: info.total or not info.is_open, _READING_SECONDS)
    if info.state == "refused":
        store.tasks.delete(key)
        raise InputError(info.error)
    return info


@api.route("GET", "/sweeps")
def list_sweeps() -> list[TaskInfo]:
    """The newest sweeps."""
    return workspace().store.tasks.newest("sweep", _LISTED)


@api.route("POST", "/sweeps/<key:key>/runs", 201)
def open_point(key: str, body: PointRequest) -> RunInfo:
    """The run behind a point of a finished sweep."""
    store = workspace().store
    info, findings = store.tasks.get(key, ["sweep"]), get_study(key).findings
    if findings is None:
        raise Conflict(f"the sweep is {info.state}")
    for point in findings.result["points"][body.point :][:1]:
        task = OpenPoint(sweep=key, settings=point["settings"], name=f"{info.title}, {point['label']}")
        return store.runs.get(ask(store, task))
    raise NotFound(f"the sweep has no point {body.point}")


@api.route("GET", "/studies/<key:key>")
def get_study(key: str) -> StudyView:
    """The progress of a comparison or a sweep, and at its end what it found."""
    tasks = workspace().store.tasks
    info = tasks.get(key, STUDIES)
    return StudyView(info, unpack(tasks.answer(key), Findings) if info.state == "finished" else None)


@api.route("POST", "/studies/<key:key>/cancel")
def cancel_study(key: str) -> TaskInfo:
    """Stop a study."""
    tasks = workspace().store.tasks
    tasks.cancel(tasks.get(key, STUDIES).key)
    return tasks.get(key)


@api.route("POST", "/studies/<key:key>/retry")
def retry_study(key: str) -> TaskInfo:
    """Start again a study that was cancelled or has failed."""
    tasks = workspace().store.tasks
    tasks.retry(tasks.get(key, STUDIES).key)
    return tasks.get(key)


@api.route("DELETE", "/studies/<key:key>")
def delete_study(key: str) -> None:
    """Delete a study. The runs that were opened from it stay."""
    tasks = workspace().store.tasks
    tasks.delete(tasks.get(key, STUDIES).key)
