"""Turns a workload's generators into jobs, and its cluster and jobs into steps."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import count, islice
from operator import attrgetter, itemgetter
from typing import Any, Final

from msgspec.structs import replace

from yarnsim.model.draws import Choice, Uniform, draw, draw_many, exponential_gap, pick
from yarnsim.model.errors import InputError
from yarnsim.model.jobs import Behaviour, Stage
from yarnsim.model.limits import MAX_DRAWS, MAX_JOBS, MAX_NODES, MAX_TASKS, MAX_TIME, MAX_YEARS
from yarnsim.model.places import NodeTraits
from yarnsim.model.scenario import TOO_MANY_DRAWS, TOO_MANY_JOBS, TOO_MANY_NODES, TOO_MANY_TASKS
from yarnsim.model.steps import AddNode, AnyStep, Run, Submit
from yarnsim.model.workload import Generator, Job, NodeGroup, StagePattern

NODES_PER_RACK: Final = 40
_TOO_MANY_DRAWS: Final = f"{TOO_MANY_DRAWS}; `duration_per: stage` draws fewer"

_behaviour: Final = attrgetter(*Behaviour.__struct_fields__)
_USUAL_BEHAVIOUR: Final = _behaviour(Behaviour())


def _behaviour_of(job: Behaviour) -> dict[str, Any]:
    values = _behaviour(job)
    return {} if values == _USUAL_BEHAVIOUR else dict(zip(Behaviour.__struct_fields__, values, strict=True))


class JobMaker:
    """Draws the jobs of a workload's generators, within the limits on their number and size."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._jobs = self._draws = 0
        self._expected_jobs = self._least_draws = self._least_tasks = 0.0

    def foresee(self, generator: Generator) -> None:
        """Refuses a runaway generator. Called for each before any job is drawn, which for millions takes a minute."""
        jobs = _expected_jobs(generator)
        self._expected_jobs += jobs
        for stage in generator.stages:
            tasks = max(1, min(draw_many(stage.count, 100)))
            self._least_tasks += jobs * tasks
            self._least_draws += jobs * (tasks if stage.duration_per == "task" else 1)
        if self._expected_jobs > MAX_JOBS:
            raise InputError(TOO_MANY_JOBS)
        if self._least_draws > MAX_DRAWS:
            raise InputError(_TOO_MANY_DRAWS)
        if self._least_tasks > MAX_TASKS:
            raise InputError(TOO_MANY_TASKS)

    def jobs(self, generator: Generator) -> list[Job]:
        arrivals = list(islice(self._arrivals(generator), generator.count or MAX_JOBS + 1))
        self._jobs += len(arrivals)
        if self._jobs > MAX_JOBS:
            raise InputError(TOO_MANY_JOBS)
        try:
            jobs = [self._job(generator, name, at) for name, at in arrivals]
        except ValueError as error:  # what was drawn contradicts the rest of the job
            raise InputError(str(error)) from None
        return list(map(_with_own_outputs, jobs)) if any(stage.outputs for stage in generator.stages) else jobs

    def _arrivals(self, generator: Generator) -> Iterator[tuple[str, int]]:
        now = float(generator.start)
        for number in count(1):
            name = f"{generator.name}-{number}"
            if generator.rate is not None:
                now += exponential_gap(3_600_000 / generator.rate, self._seed, "arrival", name)
            elif generator.every is not None and number > 1:
                now += draw(generator.every, self._seed, "arrival", name)
            if generator.until is not None and now > generator.until:
                return
            if now > MAX_TIME:
                raise InputError(f"jobs would still be arriving after {MAX_YEARS} years")
            yield name, round(now)

    def _job(self, generator: Generator, name: str, at: int) -> Job:
        return Job(
            name=name,
            submit=at,
            queue=self._name(generator.queue, "queue", name),
            user=self._name(generator.user, "user", name),
            groups=generator.groups,
            am=generator.am,
            stages=tuple(self._stage(pattern, name, index) for index, pattern in enumerate(generator.stages)),
            **_behaviour_of(generator),
        )

    def _name(self, given: str | Choice[str], purpose: str, app: str) -> str:
        return given if isinstance(given, str) else pick(given, self._seed, purpose, app)

    def _stage(self, pattern: StagePattern, app: str, index: int) -> Stage:
        tasks = min(max(draw(pattern.count, self._seed, "count", app, index), 1), MAX_TASKS)
        draws = tasks if pattern.duration_per == "task" else 1
        self._draws += draws
        if self._draws > MAX_DRAWS:
            raise InputError(_TOO_MANY_DRAWS)
        durations = draw_many(pattern.duration, draws, self._seed, "duration", app, index)
        sizes = pattern.resources
        size = sizes if isinstance(sizes, dict) else pick(sizes, self._seed, "size", app, index)
        return pattern.stage(tasks, size, durations[0] if draws == 1 else tuple(durations))


def _with_own_outputs(job: Job) -> Job:
    """Names what a generated job writes JOB/NAME, as every dataset needs a name of its own."""
    names = {output.name: f"{job.name}/{output.name}" for stage in job.stages for output in stage.outputs}
    stages = (
        replace(
            stage,
            inputs=tuple(names.get(name, name) for name in stage.inputs),
            outputs=tuple(replace(output, name=names[output.name]) for output in stage.outputs),
        )
        for stage in job.stages
    )
    return replace(job, stages=tuple(stages))


def _expected_jobs(generator: Generator) -> float:
    most = generator.count or float("inf")
    if generator.until is None or not (generator.rate or generator.every):
        return most
    if generator.rate:
        return min(most, (generator.until - generator.start) * generator.rate / 3_600_000)
    mean_gap = sum(draw_many(generator.every or 0, 100)) / 100
    return min(most, (generator.until - generator.start) / mean_gap) if mean_gap else most


def node_steps(cluster: tuple[NodeGroup, ...], heartbeat_interval: int, seed: int) -> list[AddNode]:
    if sum(group.count for group in cluster) > MAX_NODES:
        raise InputError(TOO_MANY_NODES)
    steps = []
    numbers: Counter[str] = Counter()
    first_rack = 0
    for group in cluster:
        first = numbers[group.name]
        traits = {name: getattr(group, name) for name in NodeTraits.__struct_fields__}
        phases = draw_many(Uniform(min=0, max=heartbeat_interval - 1), group.count, seed, "phase", group.name, first)
        for index in range(group.count):
            rack = first_rack + (index * group.racks // group.count if group.racks else index // NODES_PER_RACK)
            steps.append(
                AddNode(
                    node=f"{group.name}{first + index}",
                    resources=group.resources,
                    rack=group.rack or f"/r{rack}",
                    phase=phases[index] if group.phase is None else group.phase,
                    **traits,
                )
            )
        numbers[group.name] += group.count
        first_rack = first_rack if group.rack else rack + 1
    return steps


def job_steps(
    jobs: list[Job], leaves: tuple[str, ...], seed: int, others: Iterable[tuple[int, AnyStep]] = ()
) -> list[AnyStep]:
    """Submits each job at its time, after the other steps of that time, and then runs to the end.

    A job without a queue goes to one of `leaves`. `jobs` is emptied on the way, as millions are too many to hold twice.
    """
    jobs.sort(key=attrgetter("submit"))
    jobs.reverse()
    drained = (jobs.pop() for _ in range(len(jobs)))
    submissions = ((job.submit, _submit(job, leaves or ("default",), seed)) for job in drained)
    steps: list[AnyStep] = []
    now = 0
    for time, step in merge(sorted(others, key=itemgetter(0)), submissions, key=itemgetter(0)):
        if time > now:
            now = time
            steps.append(Run(until=now))
        steps.append(step)
    steps.append(Run())
    return steps


def _submit(job: Job, leaves: tuple[str, ...], seed: int) -> Submit:
    return Submit(
        app=job.name,
        user=job.user,
        groups=job.groups,
        queue=job.queue or (leaves[0] if len(leaves) == 1 else pick(leaves, seed, "queue", job.name)),
        am=job.am,
        stages=job.stages,
        placed=job.placed,
        recorded=job.recorded,
        **_behaviour_of(job),
    )
