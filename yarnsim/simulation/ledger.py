"""What a run learns and counts about the tasks that are followed one by one."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.places import DISTANCES


@final
class Profile:
    """The times of successful runs. It keeps their sum, so that the mean is never rounded."""

    def __init__(self, samples: list[int]) -> None:
        self.count = len(samples)
        self.total = sum(samples)
        self.least = min(samples) if samples else UNLIMITED
        self.most = max(samples) if samples else 0

    def merge(self, other: Profile) -> None:
        self.count += other.count
        self.total += other.total
        self.least = min(self.least, other.least)
        self.most = max(self.most, other.most)

    def mean(self) -> float:
        return self.total / self.count


@final
class Ledger:
    def __init__(self) -> None:
        self.is_used = False
        self.outcomes = dict.fromkeys(("succeeded", "failed", "ignored", "cancelled"), 0)
        self.failed_runs: i64 = 0
        self.runs_by_distance = [0] * len(DISTANCES)
        self.affinity_met: i64 = 0
        self.affinity_missed: i64 = 0
        self.bytes_moved = 0
        self.bytes_saved = 0
        self.profiles: dict[str, Profile] = {}  # by name, over all nodes past and present
        self.profiles_on: dict[str, dict[str, Profile]] = {}  # by node, then name

    def learn(self, name: str, node: str, time: int) -> None:
        for profiles in (self.profiles, self.profiles_on.setdefault(node, {})):
            if name in profiles:
                profiles[name].merge(Profile([time]))
            else:
                profiles[name] = Profile([time])

    def profile(self, name: str, node: str | None) -> Profile | None:
        """The node's own, if it has one."""
        own = None if node is None else self.profiles_on.get(node, {}).get(name)
        return self.profiles.get(name) if own is None else own
