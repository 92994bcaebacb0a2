"""What a search may change, and to which values. They are round ones, such as a person would write."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from msgspec import Struct

from yarnsim.analysis.changes import setting_text
from yarnsim.analysis.goals import Goal
from yarnsim.analysis.lineage import is_within, parent_of
from yarnsim.analysis.summary import Summary
from yarnsim.analysis.variants import TRADEOFF, Axis
from yarnsim.formats import units
from yarnsim.model.queues import ROOT, Config, QueueSpec
from yarnsim.model.values import MEMORY, VCORES, Quota

_FACTORS: Final = (1.25, 1.5, 2, 3, 4, 6, 10)
_QUOTA_FACTORS: Final = (1.1, 1.25, 1.5, 2, 3, 4)
_TENTHS: Final = tuple(f"{tenth / 10:g}" for tenth in range(11))
_NEW_MAXIMA: Final = tuple(f"{percent}%" for percent in range(90, 10, -10))
_NEW_MINIMA: Final = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)  # of the cluster
_BUSIEST: Final = 8  # of a large tree, only so many queues beside those of the goals are looked at


class Knob(Struct, frozen=True):
    """The values on either side of the present one, the nearest first. Step 0 leaves the setting alone."""

    name: str
    below: tuple[str, ...]
    above: tuple[str, ...]

    def value(self, step: int) -> str:
        return self.above[step - 1] if step > 0 else self.below[-step - 1]

    def reach(self, step: int) -> float:
        """How far it is turned, up to 1."""
        return step / len(self.above) if step > 0 else -step / len(self.below)


def knob_of(axis: Axis, config: Config) -> Knob:
    """Values that are no quantities count as ever larger changes, in the order given."""
    present = setting_text(config, axis.name)
    here = _quantity(present or "")
    sizes = {value: size for value in axis.values if (size := _quantity(value)) is not None}
    if here is None or len(sizes) < len(axis.values):
        return Knob(axis.name, (), tuple(value for value in axis.values if value != present))
    nearest_first = sorted(sizes, key=lambda value: abs(sizes[value] - here))
    return Knob(
        axis.name,
        tuple(value for value in nearest_first if sizes[value] < here),
        tuple(value for value in nearest_first if sizes[value] > here),
    )


def usual_knobs(config: Config, goals: Sequence[Goal], summary: Summary) -> Iterator[Knob]:
    """Weights and limits of the goals' queues, of those above them and of the busiest others; then the general ones."""
    declared = dict(config.walk())
    busy = [queue for queue in summary.queues if queue.apps and queue.name in declared and queue.name != ROOT]
    busy.sort(key=lambda queue: -max(queue.used[kind] / (whole or 1) for kind, whole in summary.capacity.items()))
    targets = {goal.queue for goal in goals}
    above = {queue.name for queue in busy if any(is_within(target, queue.name) for target in targets)}
    below = [queue.name for queue in busy if any(is_within(queue.name, target) for target in targets)]
    favoured = above | set(below[:_BUSIEST])
    chosen = favoured | {queue.name for queue in busy[:_BUSIEST]}
    for name, queue in declared.items():
        if name in chosen:
            yield from _queue_knobs(name, queue, config, summary, name in favoured, name in above)
    counts = {f"{ROOT}.max_apps": config.root.max_apps}
    counts |= {f"users.{name}.max_apps": user.max_apps for name, user in list(config.users.items())[:_BUSIEST]}
    counts |= {f"defaults.{field}": getattr(config.defaults, field) for field in ("max_apps", "max_apps_per_user")}
    quotas = {f"{ROOT}.max": config.root.max, "defaults.max": config.defaults.max}
    yield from (_quota_knob(name, quota) for name, quota in quotas.items() if quota is not None)
    yield from (_count_knob(name, count) for name, count in counts.items() if count is not None)
    yield knob_of(Axis(TRADEOFF, _TENTHS), config)


def _queue_knobs(
    name: str, queue: QueueSpec, config: Config, summary: Summary, is_favoured: bool, has_goal: bool
) -> Iterator[Knob]:
    parent = parent_of(name)
    if sum(other.apps > 0 and parent_of(other.name) == parent for other in summary.queues) > 1:
        weight = queue.weight if queue.weight > 0 else 0.1
        weights = (f"{float(f'{weight * factor:.2g}'):g}" for factor in _both_ways(_FACTORS))
        yield knob_of(Axis(f"{name}.weight", tuple(dict.fromkeys(weights))), config)
    if queue.max is not None:
        yield _quota_knob(f"{name}.max", queue.max)
    elif not has_goal:
        yield Knob(f"{name}.max", _NEW_MAXIMA, ())
    if queue.min is not None:
        yield _quota_knob(f"{name}.min", queue.min)
    elif has_goal:  # Hadoop takes no percentage here
        cluster = Quota(amounts={kind: summary.capacity[kind] for kind in (MEMORY, VCORES)})
        yield Knob(f"{name}.min", (), _distinct((_scaled(cluster, part) for part in _NEW_MINIMA), ""))
    if queue.max_apps is not None:
        yield _count_knob(f"{name}.max_apps", queue.max_apps)
    am_share = config.defaults.max_am_share if queue.max_am_share is None else queue.max_am_share
    if queue.is_leaf and is_favoured and am_share >= 0:
        lower = tuple(tenth for tenth in reversed(_TENTHS[1:]) if float(tenth) < am_share)
        yield Knob(f"{name}.max_am_share", lower, tuple(tenth for tenth in _TENTHS[:-1] if float(tenth) > am_share))


def _count_knob(name: str, count: int) -> Knob:
    lower = (str(max(round(count / factor), 1)) for factor in _FACTORS if count > 1)
    higher = (str(min(round(max(count, 1) * factor), 2**31 - 1)) for factor in _FACTORS)
    return Knob(name, _distinct(lower, str(count)), _distinct(higher, str(count)))


def _quota_knob(name: str, quota: Quota) -> Knob:
    present = _scaled(quota, 1)
    lower = _distinct((_scaled(quota, 1 / factor) for factor in _QUOTA_FACTORS), present)
    return Knob(name, lower, _distinct((_scaled(quota, factor) for factor in _QUOTA_FACTORS), present))


def _scaled(quota: Quota, factor: float) -> str:
    def amount(kind: str, present: int) -> int:
        unit = 1024 if kind == MEMORY and present * factor >= 8192 else 1
        return max(round(present * factor / unit), 1) * unit if present > 0 else 0

    amounts = {kind: amount(kind, present) for kind, present in quota.amounts.items()}
    percents = {kind: float(min(round(percent * factor), 100)) or percent for kind, percent in quota.percents.items()}
    return units.format_quota(Quota(amounts=amounts, percents=percents))


def _both_ways(factors: Sequence[float]) -> list[float]:
    return [*factors, *(1 / factor for factor in factors)]


def _distinct(values: Iterable[str], present: str) -> tuple[str, ...]:
    return tuple(value for value in dict.fromkeys(values) if value != present)


def _quantity(text: str) -> float | None:
    for parse in (units.parse_fraction, units.parse_duration, units.parse_bytes):
        try:
            return parse(text)
        except ValueError:
            continue
    return None
