"""A makespan that no scheduler can beat."""

from collections import Counter
from graphlib import TopologicalSorter

from yarnsim.analysis.outcome import Outcome
from yarnsim.model.jobs import Stage, predecessors
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode, Submit


def makespan_bound(scenario: Scenario, outcome: Outcome) -> float:
    """In seconds, for the apps that finished. It is the larger of two bounds.

    No job ends before its longest chain of tasks. And the work that arrives at or after any moment cannot be done
    faster than by a cluster that is full from then on, in whichever resource takes longest.
    """
    nodes = {step.node: step for step in scenario.steps if type(step) is AddNode}.values()
    capacity: Counter[str] = Counter()
    for node in nodes:
        capacity.update(node.resources)
    speed = max((node.speed for node in nodes), default=1.0)
    jobs = {step.app: step for step in scenario.steps if type(step) is Submit}
    work: dict[str, float] = dict.fromkeys(+capacity, 0.0)
    end = first = outcome.apps[0].submitted if outcome.apps else 0.0
    for fate in reversed(outcome.apps):
        job = jobs.get(fate.name)
        if fate.completion is None or job is None or not job.stages or _may_stop_short(job):
            continue
        times = [_task_times(stage, speed) for stage in job.stages]
        lengths = [stage.delay + longest for stage, (longest, _) in zip(job.stages, times, strict=True)]
        chain = max(lengths) if job.mapreduce else _longest_chain(job.stages, lengths)  # reduces overlap maps
        uses = [(stage.resources, total) for stage, (_, total) in zip(job.stages, times, strict=True)]
        for size, time in (*uses, (job.am or {}, chain)):
            for kind in work:
                work[kind] += size.get(kind, 0) * time
        end = max(end, fate.submitted + max([chain, *(work[kind] / capacity[kind] for kind in work)]))
    return (end - first) / 1000


def _may_stop_short(job: Submit) -> bool:
    """Whether it can finish without each task having run for its whole duration."""
    return job.service or any(stage.on_failure != "retry" for stage in job.stages or ())


def _task_times(stage: Stage, speed: float) -> tuple[float, float]:
    """The longest and the sum, were each task to run on the node that suits it best."""
    quickest = min(stage.duration_on.values(), default=float("inf"))
    if isinstance(stage.duration, int):
        time = min(stage.duration / speed, quickest)
        return time * bool(stage.count), time * stage.count
    times = [min(duration / speed, quickest) for duration in stage.duration]
    return max(times, default=0), sum(times)


def _longest_chain(stages: tuple[Stage, ...], lengths: list[float]) -> float:
    if len(stages) == 1:
        return lengths[0]
    before = dict(enumerate(predecessors(stages)))
    ends: dict[int, float] = {}
    for position in TopologicalSorter(before).static_order():
        ends[position] = lengths[position] + max((ends[each] for each in before[position]), default=0.0)
    return max(ends.values())
