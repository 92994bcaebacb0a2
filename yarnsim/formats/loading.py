"""From a script, a workload or a trace, and a run's options, to a Scenario."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.formats.config import checked, load_config, parse_config, with_site
from yarnsim.formats.contents import Script, Trace
from yarnsim.formats.readers import read_input
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.script import WrittenReload
from yarnsim.formats.source import LoadedConfig, Resolver
from yarnsim.formats.units import format_resources
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario, StepError, resource_types_of
from yarnsim.model.steps import AddNode, AnyStep, Reload, SetTradeoff, Step, Submit
lazy from yarnsim.formats.assuming import describe_fields
lazy from yarnsim.formats.clusters import choose_cluster, cluster_of, read_cluster_file
lazy from yarnsim.formats.hadoop.allocations import RefusedAfterRules
lazy from yarnsim.formats.settling import all_jobs, describe_placing, reshaped
lazy from yarnsim.formats.suiting import suitable_config
lazy from yarnsim.formats.workflows.hosts import check_hosts
lazy from yarnsim.model.generating import job_steps, node_steps
lazy from yarnsim.model.happenings import happenings
lazy from yarnsim.model.workload import Job, NodeGroup, Workload


class LoadedScenario(Struct, frozen=True, kw_only=True):
    scenario: Scenario
    kind: str  # "script", "workload", or the name of a trace's format
    assumptions: tuple[str, ...]
    notes: tuple[Note, ...]
    queues_name: str | None  # the queue file that was used
    config_origins: dict[tuple[str, ...], Location]
    locate: Callable[[int], Location | None]  # where the step at a position was written


class LoadedWorkload(Struct, frozen=True, kw_only=True):
    workload: Workload  # with its cluster, and without generators
    queues: Config | None  # None: those that suit any workload
    assumptions: tuple[str, ...]
    notes: tuple[Note, ...]


def load_scenario(name: str, resolver: Resolver, options: RunOptions | None = None) -> LoadedScenario:
    assembly = _Assembly(name, resolver, options or RunOptions())
    kind, contents = assembly.read()
    if isinstance(contents, Script):
        return assembly.from_script(contents)
    settled, other_lines = assembly.settle(contents), contents.other_lines
    del contents  # so that each job is freed as it becomes a step
    return assembly.from_workload(*settled, kind, other_lines)


def load_workload(name: str, resolver: Resolver, options: RunOptions) -> LoadedWorkload:
    """Any workload or trace as one of our own, which needs no options to give the same run."""
    assembly = _Assembly(name, resolver, options)
    _, contents = assembly.read()
    if isinstance(contents, Script):
        raise InputError("this is a script, which has steps and no jobs", Location(name))
    workload, jobs, loaded = assembly.settle(contents)
    config = loaded.config if options.tradeoff is None else replace(loaded.config, tradeoff=options.tradeoff)
    is_usual = not (assembly.queues_name or contents.queues or contents.settings or options.site)
    return LoadedWorkload(
        workload=replace(workload, jobs=tuple(jobs)),
        queues=None if is_usual and options.tradeoff is None else config,
        assumptions=tuple(assembly.assumptions),
        notes=(*loaded.notes, *assembly.notes),
    )


class _Assembly:
    def __init__(self, name: str, resolver: Resolver, options: RunOptions) -> None:
        self.name = name
        self.resolver = resolver
        self.options = options
        self.seed = options.seed or 0
        self.assumptions: list[str] = []
        self.notes: list[Note] = []
        self.queues_name = options.queues
        self.reloads: dict[str, Reload] = {}
        self.lines: Mapping[str, int] = {}  # of the jobs

    def read(self) -> tuple[str, Script | Trace]:
        options = self.options
        form, contents = read_input(self.name, self.resolver, options.form, options.seed or 0, options.assume)
        kind = "script" if isinstance(contents, Script) else "workload" if form in ("yaml", "workload") else form
        if options.assume and kind in ("script", "workload"):
            raise InputError(f"--assume is for what a trace leaves out, and this is a {kind}", Location(self.name))
        if options.reshapes and kind == "script":
            cause = "--window, --scale, --groups and the mappings are for workloads and traces, and this is a script"
            raise InputError(cause, Location(self.name))
        return kind, contents

    def from_script(self, script: Script) -> LoadedScenario:
        """A script means what it means to Hadoop, so where it is silent Hadoop's defaults hold."""
        steps, replaced = script.steps, 0
        self.seed = script.seed if self.options.seed is None else self.options.seed
        cluster: tuple[NodeGroup, ...] = ()
        if self.options.sets_cluster:
            own = cast("list[AddNode]", list(takewhile(lambda step: type(step) is AddNode, steps)))
            cluster, self.assumptions = choose_cluster(self.options, self.resolver, cluster_of(own), ())
            steps, replaced = steps[len(own) :], len(own)
        types = resource_types_of((kind for group in cluster for kind in group.resources), steps)
        loaded = self._given_config(script.queues, types)
        if loaded is None:
            self.assumptions.append("no queue file: as in a fresh Hadoop, queues are made on demand and use fair")
            loaded = self._with_hadoop_settings(load_config(None, self.resolver, self.options.site))
        for index in [index for index, step in enumerate(steps) if type(step) is WrittenReload]:
            try:
                inline = script.inline_queues.get(replaced + index)
                steps[index] = self._reload(cast(WrittenReload, steps[index]), inline, loaded.config, types)
            except InputError as error:
                if error.location and error.location.line:
                    raise
                raise InputError(str(error), Location(self.name, script.line_of(replaced + index))) from None
        nodes: list[AddNode] = []
        if cluster:
            nodes = node_steps(cluster, loaded.config.scheduler.heartbeat_interval, self.seed)
        return self._finish("script", loaded, nodes, steps, lambda index: script.line_of(replaced + index))

    def settle(self, trace: Trace) -> tuple[Workload, list[Job], LoadedConfig]:
        """The workload apart from its jobs; those, as its generators and the options make them; and its queues."""
        own, options = trace.workload, self.options
        self.seed = own.seed if options.seed is None else options.seed
        self.notes += trace.notes
        jobs, self.lines = all_jobs(trace, self.name, self.seed)
        if options.cluster is None:
            # The cluster suits the jobs as they came, or it would grow with a scaled load.
            cluster, self.assumptions = choose_cluster(options, self.resolver, own.cluster, jobs, trace.node_size)
        else:
            described, self.assumptions = read_cluster_file(options.cluster, self.resolver, trace.node_size)
            cluster, own = described.cluster, replace(own, network=described.network or own.network)
        self.assumptions += trace.assumptions
        if trace.workload.network not in (None, own.network):
            self.assumptions.append(f"the network of {options.cluster} replaces the workload's")
        loaded = self._given_config(trace.queues, [kind for group in cluster for kind in group.resources])
        leaves = None if loaded is None else loaded.config.leaves()
        jobs, window, said = reshaped(jobs, trace, options, self.resolver, leaves, self.seed)
        self.assumptions += said
        if loaded is None:
            suited = LoadedConfig(suitable_config(jobs, cluster, trace.settings))
            loaded = with_site(suited, options.site, self.resolver)
            self._say_suited(loaded.config, trace.settings)
        else:
            self.assumptions += describe_placing(jobs, leaves or ())
        if options.seed is None and not own.seed:
            self.assumptions.append("seed 0 for heartbeat phases and all that is drawn (--seed)")
        return replace(own, seed=self.seed, cluster=cluster, jobs=(), generators=(), window=window), jobs, loaded

    def from_workload(
        self,
        workload: Workload,
        jobs: list[Job],
        loaded: LoadedConfig,
        kind: str,
        other_lines: dict[tuple[str, ...], int],
    ) -> LoadedScenario:
        options, cluster, lines = self.options, workload.cluster, self.lines
        leaves = tuple(loaded.config.leaves())
        try:
            nodes = node_steps(cluster, loaded.config.scheduler.heartbeat_interval, self.seed)
            others = happenings(workload, cluster, loaded.config.scheduler.heartbeat_interval, self.seed)
        except InputError as error:
            raise InputError(error.cause, Location(options.cluster or self.name)) from None
        steps = job_steps(jobs, leaves, self.seed, [(each.at, each.step) for each in others])

        def line_of(index: int) -> int | None:
            step = steps[index]
            if isinstance(step, Submit):
                return lines.get(step.app)
            return next((other_lines.get(each.origin) for each in others if each.step is step), None)

        return self._finish(kind, loaded, nodes, steps, line_of)

    def _given_config(self, own: str | LoadedConfig | None, types: Sequence[str]) -> LoadedConfig | None:
        """The queue file of the options, else the one that the workload names or holds."""
        if self.queues_name is None and isinstance(own, LoadedConfig):
            return checked(with_site(own, self.options.site, self.resolver), self.name, types)
        if self.queues_name is None and isinstance(own, str):
            self.queues_name = self.resolver.beside(self.name, own)
        if self.queues_name is None:
            return None
        return self._with_hadoop_settings(load_config(self.queues_name, self.resolver, self.options.site, types))

    def _with_hadoop_settings(self, loaded: LoadedConfig) -> LoadedConfig:
        if self.options.site is None and loaded.config.scheduler == Config().scheduler:
            self.assumptions.append(
                "Hadoop's default settings: one container per heartbeat, of at most 8 GiB, 4 vcores (--site)"
            )
        return loaded

    def _say_suited(self, config: Config, settings: Mapping[str, object]) -> None:
        leaves = config.leaves()
        tree = f"one queue, {leaves[0]}" if len(leaves) == 1 else f"the {len(leaves)} queues that the jobs name"
        self.assumptions.append(
            f"{tree}, under drf, with equal weights and no limits but an AM share of 0.5 (--queues)"
        )
        largest = format_resources(config.scheduler.max_allocation)
        if settings:
            largest += f", and {describe_fields(config.scheduler, settings)}"
        example = "" if "containers_per_heartbeat" in settings else ", such as one container per heartbeat"
        others = f"Hadoop's defaults{example} (--site)"
        self.assumptions.append(
            f"containers of up to {largest}" + ("" if self.options.site else f"; other settings are {others}")
        )

    def _reload(self, step: WrittenReload, inline: LoadedConfig | None, config: Config, types: Sequence[str]) -> Reload:
        if inline is not None:
            checked(inline, self.name, (*config.scheduler.resource_types, *types))
        if not isinstance(step.queues, str):
            return Reload(queues=step.queues, problem=step.problem, placement=step.placement)
        name = self.resolver.beside(self.name, step.queues)
        if name not in self.reloads:
            content = self.resolver.read(name)
            try:
                loaded = parse_config(content, name, self.resolver, config.scheduler, types)
            except InputError as error:
                placement = error.placement if isinstance(error, RefusedAfterRules) else ()
                self.reloads[name] = Reload(queues=None, problem=str(error), placement=placement)
            else:
                self.reloads[name] = Reload(queues=loaded.config)
                self.notes += loaded.notes
        return self.reloads[name]

    def _finish(
        self,
        kind: str,
        loaded: LoadedConfig,
        nodes: Sequence[AddNode],
        written: Sequence[Step],
        line_of: Callable[[int], int | None],
    ) -> LoadedScenario:
        tradeoff = self.options.tradeoff
        added = (*(() if tradeoff is None else (SetTradeoff(value=float(tradeoff)),)), *nodes)
        name = self.name

        def locate(position: int) -> Location | None:
            return Location(name, line_of(position - len(added))) if position >= len(added) else None

        try:
            steps = cast("tuple[AnyStep, ...]", (*added, *written))
            scenario = Scenario(config=loaded.config, steps=steps, seed=self.seed)
            if _cares_about_hosts(written):
                self.notes += check_hosts(steps, locate)
        except StepError as error:
            raise InputError(error.problem, locate(error.position) or Location(self.options.cluster or name)) from None
        except InputError as error:
            raise InputError(error.cause, Location(name)) from None
        return LoadedScenario(
            scenario=scenario,
            kind=kind,
            assumptions=tuple(self.assumptions),
            notes=tuple(dict.fromkeys((*loaded.notes, *self.notes))),
            queues_name=self.queues_name,
            config_origins=loaded.origins,
            locate=locate,
        )


def _cares_about_hosts(steps: Sequence[Step]) -> bool:
    for step in steps:
        if type(step) is Submit:
            for stage in step.stages or ():
                if step.planner is not None or stage.runs_on or stage.duration_on:
                    return True
    return False
