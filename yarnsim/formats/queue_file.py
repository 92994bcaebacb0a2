"""queues.yaml: the model's Config, field for field. It refuses what Hadoop would take and then quietly ignore."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from yarnsim.formats.source import LoadedConfig
from yarnsim.model.errors import InputError, Location, UnreadableError
from yarnsim.model.queues import ROOT, Config
from yarnsim.model.scenario import queues_past_limits, unknown_type
from yarnsim.model.values import EVERY_TYPE, MEMORY, VCORES, Quota
lazy from yarnsim.formats.strangers import refuse_foreign_queues
lazy from yarnsim.formats.yaml_nodes import compose, keys_of
lazy from yarnsim.formats.yaml_reader import read_node

Path = tuple[str, ...]
_OTHER_FILES = {"jobs": "workload", "generators": "workload", "steps": "script", "cluster": "cluster"}  # by key


def read_queue_file(content: bytes, name: str) -> LoadedConfig:
    refuse_foreign_queues(content, name)
    root = compose(content, name)
    keys = keys_of(root)
    for key, kind in _OTHER_FILES.items():
        if key in keys and ROOT not in keys:
            raise UnreadableError(f"this is a {kind}, not a queue file", Location(name))
    document = read_node(root, name, Config)
    return part_of(document.value, document.lines, name)


def part_of(config: Config, lines: Mapping[Path, int], name: str, under: Path = ()) -> LoadedConfig:
    """A configuration that stands at the path `under` in a YAML document."""
    depth = len(under)
    origins = {path[depth:]: Location(name, line) for path, line in lines.items() if path[:depth] == under}
    return LoadedConfig(config, (), origins)


def check_queue_file(loaded: LoadedConfig, name: str, resource_types: Sequence[str]) -> None:
    """`resource_types`: those that the run has besides the ones that the file declares."""
    config = loaded.config
    known = dict.fromkeys((MEMORY, VCORES, *config.scheduler.resource_types, *resource_types))
    excesses = ((queue_path(queue), cause) for queue, cause in queues_past_limits(config))
    policies = policy_problems(config) if config.strict else ()
    for path, cause in chain(excesses, policies, _type_problems(config, list(known))):
        nearest = next((path[:end] for end in range(len(path), 0, -1) if path[:end] in loaded.origins), ())
        raise InputError(cause, loaded.origins.get(nearest, Location(name)))


def queue_path(queue: str) -> Path:
    return (ROOT, *(part for name in queue.split(".")[1:] for part in ("queues", name)))


def policy_problems(config: Config) -> Iterator[tuple[Path, str]]:
    default = config.defaults.policy
    for name, queue in config.walk():
        if queue.policy == "fifo" and (name == ROOT or not queue.is_leaf):
            yield (*queue_path(name), "policy"), f"{name} is a parent, and only a leaf queue can use fifo"
        if (queue.policy or default) != "fair":
            continue
        for child_name, child in queue.queues.items():
            if (policy := child.policy or default) not in ("fair", "fifo"):
                if queue.policy is None:
                    fix = f"add `defaults: {{policy: drf}}` at the top of the file, or give {name} `policy: drf`"
                else:
                    fix = f"give {name} `policy: drf`, or {name}.{child_name} `policy: fair`"
                yield (
                    (*queue_path(f"{name}.{child_name}"), "policy"),
                    f"{name}.{child_name} cannot use {policy} under {name}, which uses fair"
                    f"{'' if queue.policy else ' by default'} and so shares only memory: {fix}",
                )


def _type_problems(config: Config, known: list[str]) -> Iterator[tuple[Path, str]]:
    settings = config.scheduler
    for field in ("min_allocation", "max_allocation", "increment"):
        for kind in getattr(settings, field):
            if kind not in known:
                yield ("scheduler", field), unknown_type(kind, known)
    for path, quota in _quotas(config):
        for kind in (*quota.amounts, *(kind for kind in quota.percents if kind != EVERY_TYPE)):
            if kind not in known:
                yield path, f"{unknown_type(kind, known)} (scheduler.resource_types declares more)"


def _quotas(config: Config) -> Iterator[tuple[Path, Quota]]:
    if config.defaults.max is not None:
        yield ("defaults", "max"), config.defaults.max
    for name, queue in config.walk():
        for field in ("min", "max", "max_child", "max_container"):
            if (quota := getattr(queue, field)) is not None:
                yield (*queue_path(name), field), quota
