"""Writes a Config as queues.yaml: only what differs from the defaults, in the units that people write."""

from collections.abc import Iterator

from msgspec.structs import replace

from yarnsim.formats.queue_file import policy_problems
from yarnsim.formats.yaml_writer import write_yaml
from yarnsim.model.queues import Config


def write_queues(config: Config) -> str:
    return write_yaml(writable(config))


def writable(config: Config) -> Config:
    """Hadoop's files may declare queues that it then does not create. Ours must say that they mean it."""
    return replace(config, strict=False) if any(policy_problems(config)) else config


def losses_in_yaml(config: Config) -> Iterator[str]:
    """What the written file cannot say. Hadoop's -1 vcores is written as 0, which in a queue's maximum acts alike."""
    for name, queue in config.walk():
        if queue.max_container and min(queue.max_container.amounts.values(), default=0) < 0:
            yield f"{name}: max_container allows 0 vcores, where Hadoop's -1 refuses even a request for none"
