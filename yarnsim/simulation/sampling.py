"""A quick, compact look at every queue, for charts."""

from librt.strings import BytesWriter, write_f32_le

from yarnsim.scheduler.amounts import Amounts, kinds
from yarnsim.simulation.simulation import Simulation


def take_sample(simulation: Simulation) -> tuple[tuple[str, ...], bytes]:
    """The queues' names, and little-endian float32s: per queue used, demand and fair share, each per resource type.

    The names are the same object until the tree changes.
    """
    scheduler = simulation.scheduler
    if simulation.sampled_revision != scheduler.tree_revision:
        simulation.sampled_revision = scheduler.tree_revision
        simulation.sampled_names = tuple(scheduler.queues)
    values = BytesWriter()
    for queue in scheduler.queues.values():
        _write(values, queue.usage)
        _write(values, queue.demand)
        _write(values, queue.fair_share)
    return simulation.sampled_names, values.getvalue()


def _write(values: BytesWriter, amounts: Amounts) -> None:
    for kind in range(kinds(amounts)):
        write_f32_le(values, float(amounts[kind]))
