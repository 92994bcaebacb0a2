"""Settles a run's cluster, from its options, its workload, or what suits the jobs."""

from collections.abc import Sequence

from yarnsim.formats.contents import Input
from yarnsim.formats.readers import read_head
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Resolver, read_at_most
from yarnsim.formats.suiting import TARGET_LOAD, USUAL_NODE, suitable_count, suitable_node
from yarnsim.formats.units import format_resources, parse_resources
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_YAML_BYTES
from yarnsim.model.steps import AddNode
from yarnsim.model.workload import Job, NodeGroup, Workload
lazy from yarnsim.formats.traces import nodes
lazy from yarnsim.formats.yaml_inputs import read_cluster


def choose_cluster(
    options: RunOptions,
    resolver: Resolver,
    own: tuple[NodeGroup, ...],
    jobs: Sequence[Job],
    usual_node: dict[str, int] | None = None,
) -> tuple[tuple[NodeGroup, ...], list[str]]:
    """The cluster, and what was assumed about it. `own` is the one that the workload describes."""
    if options.cluster is not None:
        described, assumed = read_cluster_file(options.cluster, resolver, usual_node)
        return described.cluster, assumed
    if own and not options.sets_cluster:
        return own, []
    assumed = []
    if options.node_size is not None:
        size = _parse_node_size(options.node_size)
    else:
        size = own[0].resources if own else suitable_node(jobs, usual_node or USUAL_NODE)
        like = ", like the workload's first" if own else ""
        assumed.append(f"each node has {format_resources(size)}{like} (--node-size)")
    count = options.nodes or sum(group.count for group in own)
    if not count:
        count, load = suitable_count(jobs, size)
        assumed.append(f"{count:,} nodes, enough to keep the {load} under {TARGET_LOAD:.0%} (--nodes)")
    return (NodeGroup(count=count, resources=size),), assumed


def cluster_of(nodes: Sequence[AddNode]) -> tuple[NodeGroup, ...]:
    """As many nodes as a script begins with, all like its first."""
    try:
        return (NodeGroup(count=len(nodes), resources=nodes[0].resources),) if nodes else ()
    except ValueError:  # its first node is no pattern for others
        return (NodeGroup(count=len(nodes), resources=USUAL_NODE),)


def read_cluster_file(name: str, resolver: Resolver, usual_node: dict[str, int] | None) -> tuple[Workload, list[str]]:
    with resolver.open(name) as stream:
        head = read_head(stream)
        if not nodes.recognises(head):
            return read_cluster(read_at_most(stream, name, MAX_YAML_BYTES), name), []
        cluster, notes = nodes.read_nodes(Input(name=name, stream=stream, seed=0, assume={}), head, usual_node)
        return Workload(cluster=cluster), list(map(str, notes))


def _parse_node_size(text: str) -> dict[str, int]:
    try:
        return NodeGroup(resources=parse_resources(text)).resources
    except ValueError as error:
        raise InputError(f"--node-size: {error}") from None
