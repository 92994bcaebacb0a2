"""Notes on queues that Hadoop loads without complaint, but that will not work as their file reads."""

from collections.abc import Iterator

from yarnsim.model.errors import Location, Note
from yarnsim.model.queues import ROOT, Config, QueueSpec
from yarnsim.model.values import EVERY_TYPE, MEMORY, VCORES, Quota

Origins = dict[tuple[str, ...], Location]


def surprises(config: Config, origins: Origins) -> Iterator[Note]:
    stack: list[tuple[str, tuple[str, ...], QueueSpec, str | None]] = [(ROOT, (ROOT,), config.root, None)]
    while stack:
        name, path, queue, parent_policy = stack.pop()
        policy = queue.policy or config.defaults.policy
        if reason := _why_not_created(queue, policy, parent_policy):
            inside = " or any queue inside it" if queue.queues else ""
            message = f"Hadoop does not create {name}{inside}, and rejects apps sent there: {reason}"
            yield Note(message, origins.get((*path, "policy"), origins[path]), "queue-not-created")
            continue
        if queue.reservable:
            default = f"{name}.{name.rpartition('.')[2]}-default"
            message = f"<reservation> makes {name} a parent whose apps land in {default}"
            yield Note(f"{message}; yarnsim does not model the ReservationSystem", origins[(*path, "reservable")])
        if most := queue.max or config.defaults.max:
            where = origins[(*path, "max") if queue.max else ("defaults", "max")]
            yield from _about_maximum(name, most, queue.min or Quota(), where)
        for child, spec in reversed(queue.queues.items()):
            stack.append((f"{name}.{child}", (*path, "queues", child), spec, policy))


def _why_not_created(queue: QueueSpec, policy: str, parent_policy: str | None) -> str:
    if parent_policy == "fifo":
        return "a fifo queue can have no children"
    if (parent_policy, policy) == ("fair", "drf"):
        return "a drf queue cannot stand under a fair one"
    if parent_policy is not None and policy == "fifo" and not queue.is_leaf:
        return "fifo is only for leaf queues"
    return ""


def _about_maximum(name: str, most: Quota, least: Quota, where: Location) -> Iterator[Note]:
    lifted = [kind for kind, amount in most.amounts.items() if 0 < least.amounts.get(kind, 0) > amount]
    if lifted:
        message = f"the maximum of {name} is below its minimum in {' and '.join(lifted)}, so Hadoop raises it to that"
        yield Note(message, where, "maximum-below-minimum")
        return
    limits = dict.fromkeys((MEMORY, VCORES), most.percents.get(EVERY_TYPE, 1.0)) | most.percents | most.amounts
    closed = [kind for kind in (MEMORY, VCORES) if limits[kind] <= 0 and not least.amounts.get(kind)]
    if closed:
        yield Note(f"{name} may use no {' and no '.join(closed)}, so no app can run in it", where, "zero-maximum")
