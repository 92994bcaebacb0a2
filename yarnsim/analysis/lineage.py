"""The queue tree, as far as dotted names tell it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol


class _InQueue(Protocol):
    @property
    def queue(self) -> str: ...


def parent_of(queue: str) -> str:
    """Empty for root."""
    return queue.rpartition(".")[0]


def upwards(queue: str) -> Iterator[str]:
    """The queue, then its ancestors."""
    while queue:
        yield queue
        queue = parent_of(queue)


def is_within(queue: str, ancestor: str) -> bool:
    return f"{queue}.".startswith(f"{ancestor}.")


def by_queue[App: _InQueue](apps: Iterable[App]) -> dict[str, list[App]]:
    """A parent has all the apps below it. A queue with none is left out."""
    leaves: dict[str, list[App]] = defaultdict(list)
    for app in apps:
        leaves[app.queue].append(app)
    queues: dict[str, list[App]] = {}
    for leaf, own in leaves.items():
        for name in upwards(leaf):
            queues.setdefault(name, []).extend(own)
    return queues
