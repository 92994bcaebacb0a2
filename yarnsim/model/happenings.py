"""What happens to a workload's cluster while its jobs run, as timed steps."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct
from msgspec.structs import asdict, replace

from yarnsim.model.draws import chances, draw, exponential_gap
from yarnsim.model.generating import node_steps
from yarnsim.model.limits import MAX_TIME
from yarnsim.model.steps import AddDataset, AddNode, AnyStep, DrainNode, Mark, RemoveNode, ResizeNode, SetNetwork
from yarnsim.model.workload import Crashes, NodeEvent, NodeGroup, Workload


class Happening(Struct, frozen=True):
    at: int
    step: AnyStep
    origin: tuple[str, ...]  # where in the workload it was written


def happenings(workload: Workload, cluster: tuple[NodeGroup, ...], heartbeat: int, seed: int) -> list[Happening]:
    """In the order of time. At one time: the network, then nodes, then datasets."""
    found = []
    if workload.network is not None:
        found.append(Happening(0, SetNetwork(**asdict(workload.network)), ("network",)))
    if workload.events or workload.crashes:
        found += _node_happenings(workload, cluster, heartbeat, seed)
    for index, dataset in enumerate(workload.datasets):
        fields = asdict(dataset)
        found.append(Happening(fields.pop("at"), AddDataset(**fields), ("datasets", str(index))))
    if workload.window is not None:
        times = (workload.window.start, workload.window.end)
        found += [Happening(at, Mark(), ("window",)) for at in times if at is not None]
    return sorted(found, key=lambda each: each.at)


def _node_happenings(workload: Workload, cluster: tuple[NodeGroup, ...], heartbeat: int, seed: int) -> list[Happening]:
    events = sorted(enumerate(workload.events), key=lambda pair: pair[1].at)
    # Nodes that join continue the numbering of the cluster's nodes and racks.
    everyone = node_steps((*cluster, *(event.add for _, event in events if event.add)), heartbeat, seed)
    first = sum(group.count for group in cluster)
    nodes, joining = {step.node: step for step in everyone}, iter(everyone[first:])
    found = [
        Happening(at, step, ("events", str(index)))
        for index, event in events
        for at, step in _event_steps(event, nodes, joining)
    ]
    if workload.crashes is not None:
        named = {event.crash or event.drain or event.resize for event in workload.events}
        exposed = [step for step in everyone[:first] if step.node not in named]
        found += [Happening(at, step, ("crashes",)) for at, step in _crashes(workload.crashes, exposed, seed)]
    return found


def _event_steps(
    event: NodeEvent, nodes: dict[str, AddNode], joining: Iterator[AddNode]
) -> Iterator[tuple[int, AnyStep]]:
    if event.add is not None:
        for _ in range(event.add.count):
            yield event.at, next(joining)
    elif event.drain is not None:
        yield event.at, DrainNode(node=event.drain, timeout=event.timeout)
    elif event.resize is not None and event.to is not None:
        yield event.at, ResizeNode(node=event.resize, resources=event.to)
        if node := nodes.get(event.resize):
            nodes[node.node] = replace(node, resources=node.resources | event.to)
    elif event.crash is not None:
        yield event.at, RemoveNode(node=event.crash)
        if event.downtime is not None and event.crash in nodes:
            yield min(event.at + event.downtime, MAX_TIME), nodes[event.crash]


def _crashes(crashes: Crashes, nodes: Sequence[AddNode], seed: int) -> Iterator[tuple[int, AnyStep]]:
    """Each strikes one of the nodes that are up."""
    up, now = list(nodes), float(crashes.start)
    down: list[tuple[int, int, AddNode]] = []
    for number in count():
        now += exponential_gap(3_600_000 / crashes.rate, seed, "crash", number)
        if now > crashes.until:
            return
        at = round(now)
        while down and down[0][0] <= at:
            up.append(heappop(down)[2])
        if not up:
            continue
        node = up.pop(int(chances((seed, "crashed node", number), 1)[0] * len(up)))
        yield at, RemoveNode(node=node.node)
        if crashes.downtime is not None:
            back = min(at + draw(crashes.downtime, seed, "downtime", number), MAX_TIME)
            heappush(down, (back, number, node))
            yield back, node
