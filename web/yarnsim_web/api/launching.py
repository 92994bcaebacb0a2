"""Starting runs."""

from typing import Annotated, Final

from msgspec import Meta, field

from yarnsim.formats.run_options import RunOptions
from yarnsim.model.errors import InputError
from yarnsim.model.values import Fraction
from yarnsim.runner.launching import FileWorkload, Launch, StoredWorkload, Variant
from yarnsim.runner.queue_source import QueueSource
from yarnsim.runner.tasks import ask
from yarnsim.store.runs import RunInfo
from yarnsim_web import catalogue
from yarnsim_web.api.endpoints import Area, Edited, File, Id, Label, Request, by_name
from yarnsim_web.api.runs import Speed
from yarnsim_web.workspace import workspace

api: Final = Area("Starting runs")


class Work(Request, frozen=True, kw_only=True):
    """Give one of `workload`, `example` and `run`. The rest are the options of `yarnsim run`."""

    workload: File | None = None
    example: str | None = None
    run: Annotated[Id | None, Meta(description="The cluster and jobs of an earlier run.")] = None
    files: Annotated[list[File], Meta(description="Other files that the given ones name.")] = []
    cluster: File | None = None
    nodes: int | None = None
    node_size: str | None = None
    seed: int | None = None
    form: str | None = None
    assume: Annotated[str, Meta(description="KEY=VALUE, one to a line.")] = ""


class Setup(Work, frozen=True, kw_only=True):
    name: Label | None = None
    queues: File | None = None
    site: File | None = None
    saved_queues: Annotated[bool, Meta(description="Use the server's queue file.")] = False


class RunRequest(Setup, frozen=True, kw_only=True):
    tradeoff: Fraction | None = None
    speed: Speed | None = None


class SweepRequest(Setup, frozen=True, kw_only=True):
    tradeoffs: Annotated[list[Fraction], Meta(min_length=2, max_length=21)] = field(
        default_factory=lambda: [1.0, 0.9, 0.75, 0.5, 0.25, 0.0]
    )


class TrialRequest(Work, frozen=True, kw_only=True):
    text: Edited


@api.route("GET", "/examples")
def list_examples() -> list[catalogue.Example]:
    """The workloads and scripts that come with yarnsim."""
    return list(catalogue.examples().values())


@api.route("POST", "/runs", 201, takes_forms=True)
def start_run(body: RunRequest) -> RunInfo:
    """Start a run. The answer comes once its files have been read."""
    variant = Variant(name=_name(body, body.name), queues=_queues(body), tradeoff=body.tradeoff)
    return _launch(Launch(workload=_workload(body, body.site), variants=[variant], speed=body.speed))[0]


@api.route("POST", "/sweeps", 201, takes_forms=True)
def start_sweep(body: SweepRequest) -> list[RunInfo]:
    """Start a run for each tradeoff."""
    name, queues = _name(body, body.name), _queues(body)
    tradeoffs = sorted(set(body.tradeoffs), reverse=True)
    variants = [Variant(name=f"{name} at {each:g}", queues=queues, tradeoff=each) for each in tradeoffs]
    return _launch(Launch(workload=_workload(body, body.site), variants=variants, is_sweep=True))


@api.route("POST", "/queue-file/trial", 201, takes_forms=True)
def try_queue_edit(body: TrialRequest) -> list[RunInfo]:
    """Start two runs of one workload, to compare: with the saved queue file, and with `text`."""
    variants = [
        Variant(name=f"{_name(body)}, saved queues", queues=workspace().queue_source()),
        Variant(name=f"{_name(body)}, edited queues", queues=workspace().queue_source(body.text)),
    ]
    return _launch(Launch(workload=_workload(body), variants=variants))


def _launch(launch: Launch) -> list[RunInfo]:
    store = workspace().store
    return [store.runs.get(run_id) for run_id in ask(store, launch)]


def _workload(body: Work, site: File | None = None) -> FileWorkload | StoredWorkload:
    if [body.workload, body.example, body.run].count(None) != 2:
        raise InputError("choose one workload: a file, an example or an earlier run")
    pairs = [line.partition("=") for line in body.assume.splitlines() if line.strip()]
    if not all(key.strip() and value.strip() for key, _, value in pairs):
        raise InputError("each assumption is KEY=VALUE, as in map_duration=30s")
    options = RunOptions(
        site=site.name if site else None,
        cluster=body.cluster.name if body.cluster else None,
        nodes=body.nodes,
        node_size=body.node_size,
        seed=body.seed,
        form=body.form,
        assume={key.strip(): value.strip() for key, _, value in pairs},
    )
    if body.run is not None:
        if options.sets_cluster or options.seed is not None or options.assume:
            raise InputError(
                "an earlier run keeps its cluster, seed and assumptions; its queues and tradeoff can change"
            )
        return StoredWorkload(body.run)
    files = by_name(body.workload, body.cluster, site, *body.files)
    if body.workload is not None:
        return FileWorkload(name=body.workload.name, files=files, options=options)
    name = f"{catalogue.example(body.example or '').name}.yaml"
    return FileWorkload(name=name, files=catalogue.example_files() | files, options=options)


def _queues(body: Setup) -> QueueSource | None:
    if body.saved_queues:
        if body.queues or body.site:
            raise InputError("use the server's queue file or upload your own, not both")
        return workspace().queue_source()
    if body.queues is None:
        if body.site and body.run:
            raise InputError("for an earlier run, a site file needs a queue file with it")
        return None
    files = by_name(body.workload, body.queues, body.site, *body.files)
    if body.workload is not None:  # it was only there to have its name checked
        del files[body.workload.name]
    return QueueSource(name=body.queues.name, site=body.site.name if body.site else None, files=files)


def _name(body: Work, given: str | None = None) -> str:
    if given is None and body.run is not None:
        return workspace().store.runs.get(body.run).name[:150]
    return given or (body.workload.name if body.workload else body.example or "")
