"""Starting runs."""

from typing import Annotated, Final

from msgspec import Meta, structs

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

Pairs = Annotated[str, Meta(description="KEY=VALUE, one to a line.")]


class Work(Request, frozen=True, kw_only=True):
    """Give one of `workload`, `example` and `run`. The rest are the options of `yarnsim run`."""

    workload: File | None = None
    example: Annotated[str | None, Meta(description="A name from /api/examples.")] = None
    run: Annotated[Id | None, Meta(description="The cluster and jobs of an earlier run.")] = None
    files: Annotated[list[File], Meta(description="Other files that the given ones name.")] = []
    cluster: File | None = None
    nodes: int | None = None
    node_size: str | None = None
    seed: Annotated[int, Meta(ge=-(2**62), le=2**62)] | None = None
    form: str | None = None
    assume: Pairs = ""
    window: str | None = None
    scale: float | None = None
    map_queue: Pairs = ""
    map_user: Pairs = ""
    groups: File | None = None

    def title(self) -> str:
        if self.run is not None:
            return workspace().store.runs.get(self.run).name[:150]
        return self.workload.name if self.workload else self.example or ""

    def to_workload(self, site: File | None = None) -> FileWorkload | StoredWorkload:
        if [self.workload, self.example, self.run].count(None) != 2:
            raise InputError("choose one workload: a file, an example or an earlier run")
        options = self._options(site)
        if self.run is not None:
            if self._options(None) != RunOptions():
                raise InputError("an earlier run keeps its cluster and its jobs as they are")
            return StoredWorkload(self.run)
        files = by_name(self.workload, self.cluster, self.groups, site, *self.files)
        if self.workload is not None:
            return FileWorkload(name=self.workload.name, files=files, options=options)
        example = catalogue.example(self.example or "")
        options = structs.replace(options, queues=example.queues)
        return FileWorkload(name=example.file, files=catalogue.files_of(example) | files, options=options)

    def _options(self, site: File | None) -> RunOptions:
        return RunOptions(
            site=site.name if site else None,
            cluster=self.cluster.name if self.cluster else None,
            nodes=self.nodes,
            node_size=self.node_size,
            seed=self.seed,
            form=self.form,
            assume=_pairs(self.assume),
            window=self.window,
            scale=self.scale,
            map_queue=_pairs(self.map_queue),
            map_user=_pairs(self.map_user),
            groups=self.groups.name if self.groups else None,
        )


class Setup(Work, frozen=True, kw_only=True):
    name: Label | None = None
    queues: File | None = None
    site: File | None = None
    saved_queues: Annotated[bool, Meta(description="Use the server's queue file.")] = False

    def to_queues(self) -> QueueSource | None:
        if self.saved_queues:
            if self.queues or self.site:
                raise InputError("use the server's queue file or upload your own, not both")
            return workspace().queue_source()
        if self.queues is None:
            if self.site and self.run:
                raise InputError("for an earlier run, a site file needs a queue file with it")
            return None
        files = by_name(self.queues, self.site, *self.files)
        return QueueSource(name=self.queues.name, site=self.site.name if self.site else None, files=files)


class RunRequest(Setup, frozen=True, kw_only=True):
    tradeoff: Fraction | None = None
    speed: Speed | None = None


class TrialRequest(Work, frozen=True, kw_only=True):
    text: Edited


@api.route("GET", "/examples")
def list_examples() -> list[catalogue.Example]:
    """The workloads, scripts and cases that come with yarnsim."""
    return list(catalogue.examples().values())


@api.route("POST", "/runs", 201, takes_forms=True)
def start_run(body: RunRequest) -> RunInfo:
    """Start a run. The answer comes once its files have been read."""
    variant = Variant(name=body.name or body.title(), queues=body.to_queues(), tradeoff=body.tradeoff)
    return _launch(Launch(workload=body.to_workload(body.site), variants=[variant], speed=body.speed))[0]


@api.route("POST", "/queue-file/trial", 201, takes_forms=True)
def try_queue_edit(body: TrialRequest) -> list[RunInfo]:
    """Start two runs of one workload, to compare: with the saved queue file, and with `text`."""
    variants = [
        Variant(name=f"{body.title()}, saved queues", queues=workspace().queue_source()),
        Variant(name=f"{body.title()}, edited queues", queues=workspace().queue_source(body.text)),
    ]
    return _launch(Launch(workload=body.to_workload(), variants=variants))


def _pairs(text: str) -> dict[str, str]:
    pairs = {}
    for line in filter(str.strip, text.splitlines()):
        key, _, value = map(str.strip, line.partition("="))
        if not (key and value):
            raise InputError(f"expected KEY=VALUE, not {line!r}")
        pairs[key] = value
    return pairs


def _launch(launch: Launch) -> list[RunInfo]:
    store = workspace().store
    return [store.runs.get(run_id) for run_id in ask(store, launch)]
