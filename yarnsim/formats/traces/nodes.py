"""Other systems' lists of nodes: SLS's nodes files, the ResourceManager's /nodes, and Alibaba's machine_meta."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final

from msgspec import Struct, field

from yarnsim.formats.contents import Input
from yarnsim.formats.traces.alibaba import AlibabaMapping
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import objects, typed
from yarnsim.formats.traces.sls_runner import SLS_NODE
from yarnsim.formats.traces.tables import Cells, Table, find_start
from yarnsim.formats.units import resource_type
from yarnsim.model.errors import Note
from yarnsim.model.limits import MAX_NODES
from yarnsim.model.scenario import TOO_MANY_NODES
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.model.workload import NodeGroup

_Node = tuple[str, dict[str, int]]  # its rack and its size

_SLS: Final = rb'\s*+\[?\s*\{\s*(?:"rack"\s*:\s*"[^"]*"\s*,\s*)?"nodes"\s*:\s*\['
_RESOURCE_MANAGER: Final = rb'\s*\{\s*"nodes?"\s*:\s*(?:\{|null)'


class _Rack(Struct):
    nodes: list[dict[str, Any]]
    rack: str = "default-rack"


class _Amount(Struct):
    name: str
    value: int


class _Amounts(Struct, rename="camel"):
    resource_information: list[_Amount] = []


class _Resource(Struct, rename="camel"):
    resource_informations: _Amounts = field(default_factory=_Amounts)


class _Report(Struct, rename="camel"):
    state: str
    rack: str = ""
    used_memory: int = field(default=0, name="usedMemoryMB")
    free_memory: int = field(default=0, name="availMemoryMB")
    used_virtual_cores: int = 0
    available_virtual_cores: int = 0
    used_resource: _Resource = field(default_factory=_Resource)
    available_resource: _Resource = field(default_factory=_Resource)
    node_labels: list[str] = []


def recognises(head: bytes) -> bool:
    return bool(re.match(_SLS, head) or re.match(_RESOURCE_MANAGER, head) or find_start(head, _is_machine))


def read_nodes(
    source: Input, head: bytes, usual: dict[str, int] | None
) -> tuple[tuple[NodeGroup, ...], tuple[Note, ...]]:
    """Like nodes of a rack become one group. `usual` is the size of the nodes that suit the workload."""
    with Collector(source) as found:
        if re.match(_SLS, head):
            nodes = _of_sls(found, usual or SLS_NODE)
        else:
            nodes = _of_resource_manager(found) if re.match(_RESOURCE_MANAGER, head) else _of_alibaba(found, usual)
        groups: dict[tuple[str, int], dict[str, int]] = {}
        counts: Counter[tuple[str, int]] = Counter()
        for number, (rack, size) in enumerate(nodes):
            if number == MAX_NODES:
                raise ValueError(TOO_MANY_NODES)
            if size[MEMORY] and size[VCORES]:
                groups[rack, id(size)] = size
                counts[rack, id(size)] += 1
            else:
                found.tally("skipped a node with no memory or no vcores")
        if not groups:
            raise ValueError("it lists no node that is running")
    cluster = (NodeGroup(count=counts[key], resources=size, rack=key[0]) for key, size in groups.items())
    return tuple(cluster), found.notes()


def _of_sls(found: Collector, usual: dict[str, int]) -> Iterator[_Node]:
    for record in found.following(objects(found.source)):
        rack = typed(record, _Rack)
        for node in rack.nodes:
            if node.pop("labels", None):
                found.tally("ignored a node's labels")
            if node.pop("node", None) is None:
                found.tally("counted a node with no name, as SLS does")
            given = {resource_type(key): amount for key, amount in typed(node, dict[str, int]).items()}
            yield f"/{rack.rack.removeprefix('/')}", found.size(**usual | given)


def _of_resource_manager(found: Collector) -> Iterator[_Node]:
    for record in found.following(objects(found.source, ("nodes", "node"))):
        if not record:
            continue  # {"nodes": {}} is an empty list
        node = typed(record, _Report)
        if node.state != "RUNNING":
            found.tally(f"skipped a node that is {node.state}")
            continue
        if node.node_labels:
            found.tally("ignored a node's labels")
        size: Counter[str] = Counter()
        for part in (node.used_resource, node.available_resource):
            size.update(
                {resource_type(each.name): each.value for each in part.resource_informations.resource_information}
            )
        size[MEMORY], size[VCORES] = (
            node.used_memory + node.free_memory,
            node.used_virtual_cores + node.available_virtual_cores,
        )
        yield node.rack or "/default-rack", found.size(**size)


def _is_machine(cells: Cells) -> bool:
    return len(cells) == 7 and re.fullmatch("m_[0-9]+", cells[0]) is not None


def _of_alibaba(found: Collector, usual: dict[str, int] | None) -> Iterator[_Node]:
    """Each machine as it is first listed, in the rack of its first failure domain."""
    table, whole, seen = Table(found, _is_machine, "Alibaba's machine_meta"), usual or AlibabaMapping().node(), set()
    for cells in table.rows():
        if cells[0] not in seen:
            seen.add(cells[0])
            cells += [""] * 6
            cores, memory = (table.quantity("size", cell or "0") for cell in cells[4:6])
            yield f"/{cells[2]}", found.size(round(whole[MEMORY] * memory / 100), round(whole[VCORES] * cores / 96))
