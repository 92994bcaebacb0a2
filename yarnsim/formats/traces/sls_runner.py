"""How Hadoop's Scheduler Load Simulator runs a job, whichever of its three formats the job comes from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Final

from msgspec import Struct, field
from msgspec.structs import replace

from yarnsim.formats.assuming import describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import objects
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_NODES
from yarnsim.model.scenario import TOO_MANY_NODES
from yarnsim.model.values import MEMORY, VCORES, Milliseconds, Record, Resources
from yarnsim.model.workload import NodeGroup

SLS_NODE: Final = {MEMORY: 10_240, VCORES: 10}

_PRIORITIES: Final = {"map": 20, "reduce": 10}  # its masters ignore the trace's own


class SlsMapping(Record, frozen=True, kw_only=True):
    """What sls-runner.xml would set."""

    node: Resources = field(default_factory=lambda: SLS_NODE)
    container: Resources = field(default_factory=lambda: {MEMORY: 1024, VCORES: 1})
    am: Resources = field(default_factory=lambda: {MEMORY: 1024, VCORES: 1})
    am_heartbeat: Milliseconds = 1000

    def __post_init__(self) -> None:
        NodeGroup(resources=self.node)

    def describe(self) -> str:
        return describe_mapping("sls-runner.xml is not read", self)


class Containers(Struct, frozen=True):
    """Like containers of one job."""

    kind: str
    size: dict[str, int]
    duration: int
    count: int = 1
    delay: int = 0


def read_records[M: SlsMapping](
    source: Input,
    model: type[M],
    add: Callable[[Collector, dict[str, Any], M], Iterable[str]],
    *,
    from_first_job: bool = False,
) -> Trace:
    """`add` takes each JSON object, and returns the hosts that it names as /rack/host. Those are the cluster."""
    mapping = read_mapping(source.assume, model)
    hosts: set[str] = set()
    with Collector(source) as jobs:
        for record in jobs.following(objects(source)):
            hosts.update(add(jobs, record, mapping))
            if len(hosts) > MAX_NODES:
                raise ValueError(TOO_MANY_NODES)
    racks = Counter(host.rpartition("/")[0] or "/default-rack" for host in hosts)
    cluster = tuple(NodeGroup(count=count, resources=mapping.node, rack=rack) for rack, count in sorted(racks.items()))
    return jobs.trace(mapping.describe(), cluster=cluster, node_size=mapping.node, from_first_job=from_first_job)


def as_stages(jobs: Collector, master: str, containers: list[Containers], lifetime: int) -> tuple[Stage, ...]:
    """As SLS's masters ask: reduces once every map is done, a DAG's containers after their delays, streams for good."""
    if master not in ("mapreduce", "dag", "stream"):
        raise ValueError(f"the AM type {master!r} is not one of mapreduce, dag and stream")
    alike: dict[tuple[object, ...], list[Containers]] = defaultdict(list)
    for each in containers:
        if master == "mapreduce" and each.kind not in _PRIORITIES:
            jobs.tally("skipped a task of a mapreduce job that is neither map nor reduce, as SLS does")
            continue
        kind, delay = each.kind if master == "mapreduce" else "map", each.delay if master == "dag" else 0
        each = replace(each, duration=max(lifetime, 0)) if master == "stream" else each
        alike[kind, delay, id(each.size), each.count > 1 and each.duration].append(each)
    stages: list[Stage] = []
    for kind, priority in _PRIORITIES.items():
        earlier = tuple(str(stage.name) for stage in stages)
        for number, group in enumerate((group for key, group in alike.items() if key[0] == kind), start=1):
            durations = tuple(each.duration for each in group)
            stages.append(
                Stage(
                    name=(kind if master == "mapreduce" else master) + (f"-{number}" if number > 1 else ""),
                    count=sum(each.count for each in group),
                    resources=group[0].size,
                    duration=durations[0] if len(set(durations)) == 1 else durations,
                    priority=priority,
                    after=earlier,
                    delay=group[0].delay if master == "dag" else 0,
                )
            )
    return tuple(stages)
