"""Checks a workflow against the nodes that its scenario will ever have, before any time is spent on running it."""

from collections.abc import Callable, Sequence

from yarnsim.formats.units import format_resources
from yarnsim.model.errors import Location, Note, did_you_mean
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_PLANNED_PAIRS
from yarnsim.model.scenario import StepError
from yarnsim.model.steps import AddNode, ResizeNode, Step, Submit

_MOST_NOTES = 20  # each costs a search for the nearest name


def check_hosts(steps: Sequence[Step], locate: Callable[[int], Location | None]) -> list[Note]:
    """Raises StepError for a task that no node can run. The notes are about names that no node answers to."""
    hosts = _Hosts(steps)
    notes: dict[str, Note] = {}
    for position, step in enumerate(steps):
        if not isinstance(step, Submit) or not step.stages:
            continue
        tasks = sum(stage.count for stage in step.stages)
        if step.planner is not None and tasks * hosts.count > MAX_PLANNED_PAIRS:
            cause = f"{tasks:,} tasks on {hosts.count:,} nodes are too many to plan"
            raise StepError(f"{cause}: their product may be {MAX_PLANNED_PAIRS:,}", position)
        for number, stage in enumerate(step.stages, start=1):
            is_checked = stage.count and (step.planner is not None or stage.runs_on) and not step.wait_for_nodes
            if is_checked and (lack := hosts.lack(stage)):
                raise StepError(f"no node can run {stage.name or f'stage {number}'!r} of {step.app}: {lack}", position)
            for name in (*stage.duration_on, *stage.runs_on):
                if name not in hosts.sizes and name not in notes and len(notes) < _MOST_NOTES:
                    notes[name] = Note(hosts.unknown(name), locate(position))
    return list(notes.values())


class _Hosts:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.sizes: dict[str, set[frozenset[tuple[str, int]]]] = {"": set()}  # by node, by class, and under "" all
        self._lacks: dict[object, str] = {}
        nodes: dict[str, tuple[str, dict[str, int]]] = {}
        for step in steps:
            if isinstance(step, AddNode):
                nodes[step.node] = step.node_class or "", step.resources
            elif isinstance(step, ResizeNode):
                nodes[step.node] = nodes[step.node][0], nodes[step.node][1] | step.resources
            else:
                continue
            node_class, size = nodes[step.node]
            for name in ("", node_class, step.node):
                self.sizes.setdefault(name, set()).add(frozenset(size.items()))
        self.count = len(nodes)

    def unknown(self, name: str) -> str:
        return f"there is no node or node class named {name!r}{did_you_mean(name, self.sizes)}"

    def lack(self, stage: Stage) -> str:
        """Why no node can run it, or nothing."""
        key = (stage.runs_on, *stage.resources.items())
        if key not in self._lacks:
            self._lacks[key] = self._find_lack(stage)
        return self._lacks[key]

    def _find_lack(self, stage: Stage) -> str:
        sizes = [dict(size) for name in stage.runs_on or ("",) for size in self.sizes.get(name, ())]
        if not sizes:
            return self.unknown(stage.runs_on[0]) if stage.runs_on else "there are no nodes"
        if any(all(amount <= size.get(kind, 0) for kind, amount in stage.resources.items()) for size in sizes):
            return ""
        among = f" of {', '.join(stage.runs_on)}" if stage.runs_on else ""
        return f"it needs {format_resources(stage.resources)}, and no node{among} is so large"
