"""A job's plan: on its own, and beside what happened in a run."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.formats.loading import LoadedScenario
from yarnsim.model import steps
from yarnsim.model.errors import InputError, Location, did_you_mean
from yarnsim.model.planning import PlannerChoice, planner_of
from yarnsim.model.scenario import Scenario
from yarnsim.simulation.planning.record import UNKNOWN, Span
from yarnsim.simulation.player import Player
from yarnsim.simulation.stages import stage_label
lazy from yarnsim.simulation.job import Job
lazy from yarnsim.simulation.simulation import Simulation

_SETTING = (steps.AddNode, steps.RemoveNode, steps.ResizeNode, steps.DrainNode, steps.AddDataset, steps.SetNetwork)
_JOBS_NAMED = 5


class PlannedTask(Struct, frozen=True, gc=False):
    """Times are seconds from the job's start."""

    name: str
    node: str
    start: float
    end: float


class Plan(Struct, frozen=True, kw_only=True):
    job: str
    rank: str
    insertion: bool
    makespan_s: float
    tasks: list[PlannedTask]  # by start
    assumptions: tuple[str, ...] = ()


class Placement(Struct, frozen=True, gc=False):
    """In milliseconds of the run's time."""

    node: str
    start: int
    end: int | None  # None: it is still running


class TaskCourse(Struct, frozen=True, gc=False):
    name: str
    stage: int  # its position
    planned: Placement | None  # in the first plan that had the task
    actual: Placement | None  # its last run, from the grant until its master heard of the end


def plan_alone(scenario: Scenario, job: str | None = None, planner: PlannerChoice | None = None) -> Plan:
    """The plan that the job's master would make if the job had the cluster to itself, and the master took no room."""
    position, submit = _chosen(scenario, job)
    choice = planner or submit.planner or "heft"
    setting = [step for step in scenario.steps[:position] if isinstance(step, _SETTING)]
    try:
        alone = _alone(submit, choice, {step.name for step in setting if isinstance(step, steps.AddDataset)})
    except ValueError as error:
        raise InputError(f"{submit.app} cannot be planned: {error}") from None
    player = Player(Scenario(config=scenario.config, steps=(*setting, alone), seed=scenario.seed))
    player.play()
    played = player.simulation.apps.jobs[0]
    record = played.plan
    if record is None or played.reason or record.omission:
        cause = played.reason or (record.omission if record else "it has no stages")
        raise InputError(f"{submit.app} cannot be planned: {cause}")
    tasks = [
        PlannedTask(name, span.node, span.start / 1000, span.end / 1000)
        for name, _, span in _named(played, record.planned)
    ]
    tasks.sort(key=lambda task: task.start)
    method = planner_of(choice)
    return Plan(job=submit.app, rank=method.rank, insertion=method.insertion, makespan_s=record.end / 1000, tasks=tasks)


def plan_loaded(loaded: LoadedScenario, name: str, job: str | None, planner: PlannerChoice | None) -> Plan:
    """`name`: that of the file, for errors."""
    try:
        return replace(plan_alone(loaded.scenario, job, planner), assumptions=loaded.assumptions)
    except InputError as error:
        raise InputError(error.cause, Location(name)) from None


def task_courses(sim: Simulation, app: str) -> list[TaskCourse]:
    """Planned against actual, as of now. Empty for an app that has no planner, or whose master has not started."""
    job = next((job for job in reversed(sim.apps.jobs) if job.name == app), None)
    if job is None or job.plan is None:
        return []
    actual = (span for spans in job.plan.actual for span in spans)
    return [
        TaskCourse(name, stage, _placement(planned), _placement(next(actual)))
        for name, stage, planned in _named(job, job.plan.planned)
    ]


def _chosen(scenario: Scenario, name: str | None) -> tuple[int, steps.Submit]:
    jobs = {step.app: (position, step) for position, step in enumerate(scenario.steps) if type(step) is steps.Submit}
    if name is not None:
        if name not in jobs:
            raise InputError(f"there is no job named {name!r}{did_you_mean(name, jobs)}")
        return jobs[name]
    names = [name for name, (_, step) in jobs.items() if step.planner is not None] or list(jobs)
    if not names:
        raise InputError("there is no job to plan")
    if len(names) > 1:
        first = ", ".join(names[:_JOBS_NAMED]) + ", ..." * (len(names) > _JOBS_NAMED)
        raise InputError(f"there are {len(names):,} jobs: choose one with --job ({first})")
    return jobs[names[0]]


def _alone(submit: steps.Submit, planner: PlannerChoice, stored: set[str]) -> steps.Submit:
    """Datasets that arrive later or come from other jobs are left out: their place is not known."""
    stages = submit.stages
    if stages and any(stage.inputs for stage in stages):
        known = stored | {output.name for stage in stages for output in stage.outputs}
        stages = tuple(replace(each, inputs=tuple(name for name in each.inputs if name in known)) for each in stages)
    if (submit.am, submit.am_startup, submit.planner) == (None, 0, planner) and stages is submit.stages:
        return submit  # a copy is checked anew, which takes as long as planning it
    return replace(submit, am=None, am_startup=0, planner=planner, stages=stages)


def _named(job: Job, spans: list[list[Span]]) -> Iterator[tuple[str, int, Span]]:
    for position, stage in enumerate(job.step.stages or ()):
        label = stage_label(stage, position)
        for index, span in enumerate(spans[position]):
            yield label if stage.count == 1 else f"{label}[{index}]", position, span


def _placement(span: Span) -> Placement | None:
    return (
        None if span.start == UNKNOWN else Placement(span.node, span.start, None if span.end == UNKNOWN else span.end)
    )
