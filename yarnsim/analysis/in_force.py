"""The settings in force in a simulation: each value as the engine has it, and the place that it comes from."""

from collections.abc import Iterator, Mapping
from typing import Final, Literal

from msgspec import Struct

from yarnsim.analysis.changes import setting_name
from yarnsim.analysis.lineage import parent_of, upwards
from yarnsim.analysis.phrases import amount, size
from yarnsim.formats.hadoop import keys, tags
from yarnsim.formats.queue_file import Path, queue_path
from yarnsim.formats.units import format_duration, format_quota, format_resources
from yarnsim.formats.yaml_writer import field_text
from yarnsim.model.errors import Location
from yarnsim.model.queues import ROOT, Config, Defaults, QueueSpec
from yarnsim.model.settings import DEFAULT_INCREMENT, DEFAULT_MAX_ALLOCATION, DEFAULT_MIN_ALLOCATION, Settings
from yarnsim.model.states import QueueState
from yarnsim.model.values import MEMORY, Quota
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.terms import terms_of
lazy from yarnsim.simulation.simulation import Simulation

Origins = Mapping[Path, Location]
# Set on the queue (or the scheduler) itself, by the file's defaults, on an ancestor, or by Hadoop.
Origin = Literal["set", "defaults", "inherited", "built in"]

_INHERITED: Final = ("max_container", "min_share_timeout", "fair_share_timeout", "fair_share_threshold", "preemptable")
_QUEUE_TAGS: Final = {field: tag for tag, field in reversed(tags.QUEUE_FIELDS.items())}
_DEFAULT_TAGS: Final = {field: tag for tag, field in reversed(tags.DEFAULT_FIELDS.items())}
_SITE_KEYS: Final = (
    {field: key for field, (key, _) in keys.PLAIN.items()}
    | {field: keys.scheduler_size_key(field, MEMORY) for field in keys.SIZES}
    | {"containers_per_heartbeat": keys.ASSIGN_MULTIPLE}
)
_SIZE_DEFAULTS: Final = {
    "min_allocation": DEFAULT_MIN_ALLOCATION,
    "max_allocation": DEFAULT_MAX_ALLOCATION,
    "increment": DEFAULT_INCREMENT,
}
_BLANK: Final = QueueSpec()
_NO_DEFAULTS: Final = Defaults()


class Setting(Struct, frozen=True, kw_only=True):
    name: str  # dotted, of the place where it is set or could be
    hadoop_name: str
    value: str
    origin: Origin
    location: Location | None

    @property
    def source(self) -> str:
        """Where the value comes from, in a few words."""
        where = "" if self.location is None else f" at {self.location}"
        owner = self.name.rpartition(".")[0]
        return {
            "set": f"set{where}",
            "defaults": f"the file's default{where}",
            "inherited": f"from {owner}{where}",
            "built in": "the default",
        }[self.origin]

    def __str__(self) -> str:
        hadoop = "" if self.name.endswith(f".{self.hadoop_name}") else f" ({self.hadoop_name})"
        return f"{self.name}{hadoop} is {self.value}: {self.source}"


class InForce:
    def __init__(self, sim: Simulation, config: Config, origins: Origins | None, has_cluster: bool = True) -> None:
        """`origins` are those of `config`, and no longer hold for the queues once another file is reloaded."""
        self.sim = sim
        self.has_cluster = has_cluster  # or only a stand-in, on which percentages mean nothing
        self.config: Config = sim.scheduler.config
        self.settings: Settings = sim.scheduler.settings
        self.queues = {queue.name: queue for queue in inspection.queue_states(sim)}
        self.specs = dict(self.config.walk())
        self._site_origins = origins or {}
        self.origins = self._site_origins if self.config is config else {}
        self._children: dict[str, list[QueueState]] = {}
        for name, queue in self.queues.items():
            self._children.setdefault(parent_of(name), []).append(queue)
        self._traced: dict[tuple[str, str], tuple[Path, Origin]] = {}
        file = self._site_origins.get((ROOT,))
        self.is_xml = file is not None and ".xml" in file.file.lower()

    def lineage(self, name: str) -> Iterator[QueueState]:
        """The queue, then its ancestors."""
        return (self.queues[each] for each in upwards(name) if each in self.queues)

    def children(self, name: str) -> list[QueueState]:
        return self._children.get(name, [])

    def word(self, field: str) -> str:
        """What the user's kind of file calls a setting of a queue or of the scheduler."""
        return (_QUEUE_TAGS.get(field) or _SITE_KEYS.get(field, field)) if self.is_xml else field

    def where(self, queue: str, field: str = "") -> Location | None:
        """The line of the queue's own setting, or else of the queue."""
        path = queue_path(queue)
        return self.origins.get((*path, field)) or self.origins.get(path)

    def of_queue(self, name: str, field: str) -> Setting:
        path, origin = self._trace(name, field)
        value = self._value(self.queues[name], field)
        written = None if origin == "built in" else self._written(path)
        if isinstance(written, Quota) and written.percents:
            value = format_quota(written) + f" = {value}" * self.has_cluster
        elif written == "mrf":  # to the engine, drf with a tradeoff of 0
            value = "mrf"
        return Setting(
            name=setting_name(path),
            hadoop_name=(_DEFAULT_TAGS if origin == "defaults" else _QUEUE_TAGS)[path[-1]],
            value=value,
            origin=origin,
            location=self.origins.get(path),
        )

    def quota(self, name: str, field: str) -> Quota | None:
        """The minimum or maximum that applies to the queue, as it is written."""
        written = self._written(self._trace(name, field)[0])
        return written if isinstance(written, Quota) else None

    def of_user(self, user: str, limit: int) -> Setting:
        is_own = user in self.config.users
        path = ("users", user, "max_apps") if is_own else ("defaults", "max_apps_per_user")
        return Setting(
            name=setting_name(path),
            hadoop_name=_QUEUE_TAGS["max_apps"] if is_own else _DEFAULT_TAGS[path[-1]],
            value=str(limit),
            origin="set" if is_own else "defaults",
            location=self.origins.get(path),
        )

    def of_scheduler(self, field: str) -> Setting:
        value, location = getattr(self.settings, field), self._site_origins.get(("scheduler", field))
        is_set = location is not None or value != getattr(Settings(), field)
        if field in _SIZE_DEFAULTS:
            text = format_resources(_SIZE_DEFAULTS[field] | value)
        else:
            text = field_text(self.settings, field) or ""
        return Setting(
            name=f"scheduler.{field}",
            hadoop_name=_SITE_KEYS[field],
            value=text,
            origin="set" if is_set else "built in",
            location=location,
        )

    def _trace(self, name: str, field: str) -> tuple[Path, Origin]:
        if (name, field) not in self._traced:
            self._traced[name, field] = self._trace_afresh(name, field)
        return self._traced[name, field]

    def _trace_afresh(self, name: str, field: str) -> tuple[Path, Origin]:
        own, parent = (*queue_path(name), field), parent_of(name)
        if self._sets(name, field):
            return own, "set"
        if field == "max" and name not in self.specs and self._sets(parent, "max_child"):
            return (*queue_path(parent), "max_child"), "inherited"
        if field in _INHERITED:
            for ancestor in self.lineage(parent):
                if self._sets(ancestor.name, field):
                    return (*queue_path(ancestor.name), field), "inherited"
        elif field in _DEFAULT_TAGS and (
            ("defaults", field) in self.origins or getattr(self.config.defaults, field) != getattr(_NO_DEFAULTS, field)
        ):
            return ("defaults", field), "defaults"
        return own, "built in"

    def _sets(self, name: str, field: str) -> bool:
        if getattr(self.specs.get(name, _BLANK), field) != getattr(_BLANK, field):
            return True
        return field == "weight" and (*queue_path(name), field) in self.origins

    def _written(self, path: Path) -> object:
        owner = setting_name(path).rpartition(".")[0]
        return getattr(self.config.defaults if path[0] == "defaults" else self.specs.get(owner, _BLANK), path[-1])

    def _value(self, queue: QueueState, field: str) -> str:
        if field == "min":
            return size(queue.min) if any(queue.min.values()) else "none"
        if field in ("max", "max_container"):
            return ", ".join(amount(*each) for each in getattr(queue, field).items()) or "unlimited"
        value = getattr(queue if hasattr(queue, field) else terms_of(self.sim, queue.name), field)
        if field.endswith("timeout"):
            return "never" if value is None else format_duration(value)
        if field == "max_am_share" and value is None:
            return "-1 (no limit)"
        return "unlimited" if value is None else _plain(value)


def _plain(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()
