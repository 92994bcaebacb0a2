"""Which apps a change slows, and how many would be slowed by chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.analysis.outcome import Fate, Outcome
from yarnsim.model.draws import chances
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode

_NOTABLE_RATIO: Final = 1.1
_NOTABLE_HEARTBEATS: Final = 2


class Yardstick(Struct, frozen=True):
    """One time is notably longer than another if by over a tenth, and by over two heartbeats."""

    slack_ms: int

    @classmethod
    def of(cls, *scenarios: Scenario) -> Yardstick:
        return cls(_NOTABLE_HEARTBEATS * max(each.config.scheduler.heartbeat_interval for each in scenarios))

    def is_longer(self, time: float | None, than: float | None) -> bool:
        """In milliseconds. None is for ever."""
        if than is None or time is None:
            return than is not None
        return time > than * _NOTABLE_RATIO and time - than > self.slack_ms

    def slowed(self, before: Outcome, after: Outcome) -> list[tuple[Fate, Fate]]:
        return [(old, new) for old, new in paired(before, after) if self.is_longer(new.completion, old.completion)]


def slowdown(before: Fate, after: Fate) -> float:
    return inf if after.completion is None else after.completion / max(before.completion or 0, 1)


def paired(before: Outcome, after: Outcome) -> Iterator[tuple[Fate, Fate]]:
    if [fate.name for fate in before.apps] == [fate.name for fate in after.apps]:
        return zip(before.apps, after.apps, strict=True)
    later = _by_submission(after.apps)
    return ((fate, later[key]) for key, fate in _by_submission(before.apps).items() if key in later)


def with_other_phases(scenario: Scenario, key: object = "noise") -> Scenario:
    """The same work on the same cluster, whose nodes heartbeat at other moments. No operator has a say in those."""
    interval = scenario.config.scheduler.heartbeat_interval
    drawn = iter(chances((scenario.seed, "phase", key), sum(type(step) is AddNode for step in scenario.steps)))
    steps = (
        replace(step, phase=int(next(drawn) * interval)) if type(step) is AddNode else step for step in scenario.steps
    )
    return replace(scenario, steps=tuple(steps))


def _by_submission(fates: Sequence[Fate]) -> dict[tuple[str, int], Fate]:
    """A script may use a name again."""
    seen: Counter[str] = Counter()
    keyed = {}
    for fate in fates:
        keyed[fate.name, seen[fate.name]] = fate
        seen[fate.name] += 1
    return keyed
