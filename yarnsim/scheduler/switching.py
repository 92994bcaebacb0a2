"""Which policy the next scheduling window gets."""

from typing import Final

from yarnsim.model.window import DEFAULT_RATIOS, WindowSpec

FIRST_FIT: Final = "first-fit"
BIN_PACKING: Final = "bin-packing"
MAX_MIN: Final = "max-min"
MAX_GREEDYMINS: Final = "max-greedymins"


def next_policy(spec: WindowSpec, last: str | None, ratio: float | None) -> str:
    """`last` is None for the first window."""
    if spec.switch is None or (last is None and spec.policy is not None):
        return spec.policy or FIRST_FIT
    ratios: dict[str, float] = {name: value for name, value in (spec.ratios or DEFAULT_RATIOS).items()}  # noqa: C416
    policies = sorted(ratios, key=ratios.__getitem__, reverse=spec.switch == "reverse-round-robin")
    if spec.switch != "task-distribution":
        return policies[(policies.index(last) + 1) % len(policies)] if last in policies else policies[0]
    if ratio is None:
        return BIN_PACKING
    distances = [abs(ratios[policy] - ratio) for policy in policies]
    return policies[distances.index(min(distances))]


def light_to_heavy(groups: list[tuple[float, int]]) -> float | None:
    """The ratio of light to heavy instances, or None if all draw the same. Takes each group's watts and instances.

    The two classes are the best split by least squares, each group counting as one point.
    """
    ordered = sorted(groups)
    total = sum([watts for watts, _ in ordered])
    best, best_split, below = -1.0, 0, 0.0
    for split in range(1, len(ordered)):
        below += ordered[split - 1][0]
        # The squares of the points are a constant, so the least error is where this is greatest.
        explained = below**2 / split + (total - below) ** 2 / (len(ordered) - split)
        if ordered[split][0] > ordered[split - 1][0] and explained > best:
            best, best_split = explained, split
    if best_split == 0:
        return None
    return sum([count for _, count in ordered[:best_split]]) / sum([count for _, count in ordered[best_split:]])
