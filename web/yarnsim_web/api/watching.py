"""Looking at a run: its queues, nodes and apps at any moment, and its charts."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Annotated, Any, Final, Literal, cast

from msgspec import Meta, Raw, Struct, json

from yarnsim.analysis.figures.over_time import shares_figure, utilization_figure
from yarnsim.analysis.figures.style import Figure
from yarnsim.analysis.figures.timeline import timeline_figure
from yarnsim.analysis.samples import MEASURES, Measure
from yarnsim.analysis.snapshot import Mark, Snapshot
from yarnsim.analysis.summary import Summary
from yarnsim.analysis.wording import describe_blocked
from yarnsim.model.queues import ROOT
from yarnsim.model.states import AppState, NodeState, QueueState
from yarnsim.model.values import MEMORY
from yarnsim.runner.questions import AppsTable, ScriptUpTo
from yarnsim.runner.tasks import ask
from yarnsim.store.database import Conflict, NotFound
from yarnsim_web.api.endpoints import Area, Download, Request, Time
from yarnsim_web.workspace import workspace

api: Final = Area("Looking at a run")

_LIVE: Final = ("waiting", "accepted", "running")
_KEPT_ANSWERS: Final = 16


class At(Request, frozen=True, kw_only=True):
    t: Annotated[Time | None, Meta(description="A past moment, which is replayed. By default, the latest.")] = None


class AppsQuery(At, frozen=True, kw_only=True):
    show: Literal["all", "live", "waiting", "ended"] = "all"
    search: str = ""
    offset: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=500)] = 50


class ChartsQuery(Request, frozen=True, kw_only=True):
    since: Annotated[Time, Meta(description="Pass the last answer's `cursor` to get only what is new.")] = 0
    until: Time | None = None
    points: Annotated[int, Meta(ge=2, le=1500)] = 300
    queue: str = ROOT
    resource: str = MEMORY
    measure: Measure = "used"


class QueuesView(Struct, kw_only=True):
    t: int
    tradeoff: float
    capacity: dict[str, int]
    nodes: int
    running_apps: int
    waiting_apps: int  # live, but without a container so far
    granted: int
    preempted: int
    queues: list[QueueState]
    colours: dict[str, str]


class SampleView(Struct, kw_only=True):
    t: int
    capacity: dict[str, int]
    queues: dict[str, dict[Measure, dict[str, float]]]


class NodesView(Struct, kw_only=True):
    t: int
    nodes: list[NodeState]


class AppRow(Struct, kw_only=True):
    app: AppState
    why: str  # it waits, was rejected or failed; empty if none of these


class AppsView(Struct, kw_only=True):
    t: int
    total: int
    apps: list[AppRow]
    timeline: Figure


class Charts(Struct, kw_only=True):
    cursor: int
    shares: Figure
    utilization: Figure
    marks: list[Mark]


def _shared[View: Callable[..., Any]](view: View) -> View:
    """The viewers of a live run all ask the same, so an answer is made and encoded once for each state of the run."""

    @lru_cache(_KEPT_ANSWERS)
    def encoded(run_id: int, query: Request, *_state: object) -> Raw:
        return Raw(json.encode(view(run_id, query)))

    @wraps(view)
    def answer(run_id: int, query: Request) -> Raw:
        run = workspace().store.runs.get(run_id)
        return encoded(run_id, query, run.created, run.revision, run.now)

    return cast(View, answer)


@api.route("GET", "/runs/<int:run_id>/queues")
@_shared
def get_queues(run_id: int, query: At) -> QueuesView:
    """Every queue's use, demand, shares and limits, and the cluster's totals."""
    scene = workspace().scene(run_id, query.t)
    snapshot = scene.snapshot
    phases = [app.phase for app in snapshot.apps]
    return QueuesView(
        t=snapshot.t,
        tradeoff=snapshot.tradeoff,
        capacity=snapshot.capacity,
        nodes=len(snapshot.nodes),
        running_apps=phases.count("running"),
        waiting_apps=phases.count("waiting") + phases.count("accepted"),
        granted=snapshot.granted,
        preempted=snapshot.preempted,
        queues=snapshot.queues,
        colours=scene.colours,
    )


@api.route("GET", "/runs/<int:run_id>/sample")
def get_sample(run_id: int, query: At) -> SampleView:
    """The last stored sample up to `t`. It has less than /queues, but needs no replay."""
    store = workspace().store
    sample = store.results.sample_at(run_id, store.runs.get(run_id).now if query.t is None else query.t)
    if sample is None:
        raise NotFound(f"run {run_id} has no sample by then")
    kinds = list(enumerate(sample.capacity))
    queues = {
        name: {measure: {kind: sample.amount(q, m, k) for k, kind in kinds} for m, measure in enumerate(MEASURES)}
        for q, name in enumerate(sample.queues)
    }
    return SampleView(t=sample.t, capacity=sample.capacity, queues=queues)


@api.route("GET", "/runs/<int:run_id>/nodes")
def get_nodes(run_id: int, query: At) -> NodesView:
    """Every node's capacity and free space."""
    snapshot = workspace().scene(run_id, query.t).snapshot
    return NodesView(t=snapshot.t, nodes=snapshot.nodes)


@api.route("GET", "/runs/<int:run_id>/apps")
def get_apps(run_id: int, query: AppsQuery) -> AppsView:
    """A page of apps, newest first, with what each waits for. `search` looks in name, user and queue."""
    scene = workspace().scene(run_id, query.t)
    snapshot, words = scene.snapshot, query.search.casefold().split()
    apps = [app for app in reversed(snapshot.apps) if _is_shown(app, query.show)]
    for word in words:
        apps = [app for app in apps if word in f"{app.name} {app.user} {app.queue}".casefold()]
    page = apps[query.offset :][: query.limit]
    return AppsView(
        t=snapshot.t,
        total=len(apps),
        apps=[AppRow(app=app, why=_reason(app, snapshot)) for app in page],
        timeline=timeline_figure(page, snapshot.t, scene.colours),
    )


@api.route("GET", "/runs/<int:run_id>/charts")
@_shared
def get_charts(run_id: int, query: ChartsQuery) -> Charts:
    """Shares and utilization over time, as Plotly figures of at most `points` samples."""
    scene = workspace().scene(run_id)
    samples = workspace().store.results.samples(run_id, query.points, query.since, query.until)
    marks = scene.snapshot.marks
    return Charts(
        cursor=samples[-1].t if samples else query.since,
        shares=shares_figure(samples, marks, query.queue, query.resource, query.measure, scene.colours),
        utilization=utilization_figure(samples, marks),
        marks=marks,
    )


@api.route("GET", "/runs/<int:run_id>/summary")
def get_summary(run_id: int) -> Summary:
    """How a finished run went: what `yarnsim run --format json` prints."""
    store = workspace().store
    summary = store.results.summary(run_id)
    if summary is None:
        raise Conflict(f"run {run_id} is {store.runs.get(run_id).status}, and only a finished run has a summary")
    return summary


@api.route("GET", "/runs/<int:run_id>/script")
def download_script(run_id: int, query: At) -> Download:
    """All that has happened, as a script that `yarnsim replay` plays to the same events."""
    return Download(f"run-{run_id}.yaml", ask(workspace().store, ScriptUpTo(workspace().moment(run_id, query.t))))


@api.route("GET", "/runs/<int:run_id>/apps.csv")
def download_apps(run_id: int, query: At) -> Download:
    """A row for each app, as `yarnsim run --out` writes it."""
    return Download(f"run-{run_id}-apps.csv", ask(workspace().store, AppsTable(workspace().moment(run_id, query.t))))


def _reason(app: AppState, snapshot: Snapshot) -> str:
    if not _is_shown(app, "waiting"):
        return app.reason
    if app.name not in snapshot.obstacles:
        return "too many apps wait to explain them all here; its own page does"
    blocked = snapshot.obstacles[app.name]
    return "it waits for its turn" if blocked is None else describe_blocked(blocked)


def _is_shown(app: AppState, show: str) -> bool:
    is_live = app.phase in _LIVE
    if show == "waiting":
        return is_live and (app.phase != "running" or app.pending > 0)
    return show == "all" or is_live == (show == "live")
