"""A scenario as a case for the Hadoop oracle, whose steps are a subset of ours."""

from collections.abc import Callable, Mapping
from typing import Any, Final

import msgspec
from msgspec.structs import replace

from yarnsim.formats.hadoop.writer import ALLOCATIONS_NAME, SITE_NAME, write_hadoop
from yarnsim.formats.yaml_writer import changed_fields
from yarnsim.model import steps
from yarnsim.model.errors import InputError
from yarnsim.model.jobs import Stage, predecessors
from yarnsim.model.queues import Config, full_name
from yarnsim.model.scenario import Scenario
from yarnsim.model.states import AppState
from yarnsim.simulation.inspection import app_states
from yarnsim.simulation.player import Player

SCRIPT_NAME: Final = "script.jsonl"

_SHOWN: Final = 8
_PLACEMENT_FIELDS: Final = ("app", "user", "groups", "queue", "placed")
_AS_THEY_ARE: Final = (steps.RemoveNode, steps.Ask, steps.Heartbeat, steps.Update, steps.Move, steps.Finish, steps.Show)
# What follows is left out, as it changes no decision once all that could depend on it has been refused.
_IDLE_STEPS: Final = (steps.Expect, steps.Mark, steps.AddDataset, steps.SetNetwork)
_IDLE_FIELDS: Final = frozenset(
    ("node_class", "datacenter", "machine", "storage", "recorded", "retries", "name", "after", "on_failure", "profile")
)


def check_sayable(scenario: Scenario) -> None:
    """Refuses a scenario that the oracle cannot play, naming why."""
    write_case(scenario, {})


def write_case(scenario: Scenario, open_ends: Mapping[int, int]) -> dict[str, bytes]:
    """The files by name. `open_ends` says when each `run` step without an `until` ended, by its position."""
    writer = _CaseWriter(scenario)
    lines = [writer.line(step, open_ends.get(position, 0)) for position, step in enumerate(scenario.steps)]
    if misplaced := _first_misplaced(scenario):
        writer.unsayable["a queue from the trace that the placement rules or ACLs would not give"] = misplaced
    if writer.unsayable:
        named = [f"{what} ({where})" if where else what for what, where in writer.unsayable.items()]
        more = f"; and {len(named) - _SHOWN} more" if len(named) > _SHOWN else ""
        raise InputError(f"the oracle's steps and Hadoop's files cannot say: {'; '.join(named[:_SHOWN])}{more}")
    return writer.files | {SCRIPT_NAME: msgspec.json.Encoder().encode_lines(filter(None, lines))}


class _CaseWriter:
    def __init__(self, scenario: Scenario) -> None:
        self.files: dict[str, bytes] = {}
        self.unsayable: dict[str, str] = {}  # with where it first occurs
        self._scenario = scenario
        self._types = scenario.resource_types()
        self._now = 0
        first = scenario.steps[0] if scenario.steps else None
        self._is_fair_by_override = first == steps.SetTradeoff(value=1.0)
        self.files[SITE_NAME] = self._add_queues(ALLOCATIONS_NAME, scenario.config)

    def line(self, step: steps.Step, open_end: int) -> object:
        match step:
            case steps.Run() | steps.Advance():
                self._now = max(self._now, open_end if step.until is None else step.until)
                return replace(step, until=self._now)
            case steps.AddNode():
                return self._add_node(step)
            case steps.Submit():
                return self._submit(step)
            case steps.Reload():
                return self._reload(step)
            case steps.SetTradeoff():
                if not (step.value == 1 and self._is_fair_by_override):
                    self.unsayable.setdefault("a tradeoff", f"{step.value:g}")
            case _ if isinstance(step, _AS_THEY_ARE):
                return step
            case _ if not isinstance(step, _IDLE_STEPS):
                self.unsayable.setdefault(f"a `{step.__struct_config__.tag}` step", getattr(step, "node", ""))
        return None

    def _add_queues(self, name: str, config: Config) -> bytes:
        config = replace(config, scheduler=self._scenario.config.scheduler)
        written = write_hadoop(replace(config, tradeoff=1.0) if self._is_fair_by_override else config, self._types)
        self.unsayable |= dict.fromkeys(written.losses, "")
        self.files[name] = written.allocations
        return written.site

    def _add_node(self, step: steps.AddNode) -> dict[str, Any]:
        if not step.rack.startswith("/"):
            self.unsayable.setdefault("a rack whose name does not begin with /", step.rack)
        phase = step.phase % self._scenario.config.scheduler.heartbeat_interval
        return (
            {"op": "add_node"}
            | self._fields(step, ("node", "resources", "rack", "phase"), step.node)
            | {"phase": phase}
        )

    def _submit(self, step: steps.Submit) -> dict[str, Any]:
        step = _without_idle_framework(_asking_for_its_queue(step))
        line = {"op": "submit"} | self._fields(step, ("app", "user", "groups", "queue", "am", "stages"), step.app)
        if step.stages is not None:
            if predecessors(step.stages) != [
                [position - 1] if position else [] for position in range(len(step.stages))
            ]:
                self.unsayable.setdefault("stages that are not a chain", step.app)
            line["stages"] = [self._stage(stage, step.app) for stage in step.stages]
        return line

    def _stage(self, stage: Stage, app: str) -> dict[str, Any]:
        durations = set(stage.duration) if isinstance(stage.duration, tuple) else {stage.duration}
        if len(durations) > 1:
            self.unsayable.setdefault("tasks of one stage with different durations", app)
        fields = self._fields(stage, ("count", "resources", "duration", "priority"), app)
        return fields | {"duration": min(durations, default=0)}

    def _reload(self, step: steps.Reload) -> dict[str, Any]:
        name = f"reload-{len(self.files) - 1}.xml"
        if step.queues is not None:
            self._add_queues(name, step.queues)
        elif step.placement == ():
            self.files[name] = b"<refused/>\n"
        else:
            self.unsayable.setdefault("a refused queue file whose placement rules take effect", step.problem)
        return {"op": "reload", "queues": name}

    def _fields(self, record: msgspec.Struct, sayable: tuple[str, ...], where: str) -> dict[str, Any]:
        for field in changed_fields(record):
            if field not in sayable and field not in _IDLE_FIELDS:
                self.unsayable.setdefault(f"`{field}`", where)
        return {field: value for field in sayable if (value := getattr(record, field)) is not None}


def _asking_for_its_queue(step: steps.Submit) -> steps.Submit:
    """By the full name, as a bare `default` counts as no wish at all."""
    return replace(step, placed=False, queue=full_name(step.queue)) if step.placed else step


def _first_misplaced(scenario: Scenario) -> str | None:
    """An app that is `placed` skips the rules, which the oracle cannot. That is no loss if they lead to its queue."""
    if not any(isinstance(step, steps.Submit) and step.placed for step in scenario.steps):
        return None

    def placements(change: Callable[[steps.Submit], steps.Submit]) -> list[AppState]:
        bare = (
            change(steps.Submit(**{field: getattr(step, field) for field in _PLACEMENT_FIELDS}))
            if isinstance(step, steps.Submit)
            else step
            for step in scenario.steps
            if isinstance(step, steps.Submit | steps.Finish | steps.Reload)
        )
        player = Player(replace(scenario, steps=tuple(bare)))
        player.play()
        return app_states(player.simulation)

    pairs = zip(placements(lambda step: step), placements(_asking_for_its_queue), strict=True)
    return next((ours.name for ours, hadoops in pairs if ours != hadoops), None)


def _without_idle_framework(step: steps.Submit) -> steps.Submit:
    """MapReduce with no delays, no blocks and no early reduces is a chain of two stages."""
    mapreduce, stages = step.mapreduce, step.stages or ()
    if step.heartbeat_interval() > 0:
        return step
    if mapreduce is None or mapreduce.block_size or (mapreduce.slow_start < 1 and len(stages) > 1):
        return replace(step, am_heartbeat=None)
    priorities = (mapreduce.map_priority, mapreduce.reduce_priority)
    chain = tuple(replace(stage, priority=priority) for stage, priority in zip(stages, priorities, strict=False))
    return replace(step, am_heartbeat=None, mapreduce=None, stages=chain)
