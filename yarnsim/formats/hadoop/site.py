"""Reads the scheduler's settings from yarn-site.xml, as `FairSchedulerConfiguration` does."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from yarnsim.formats.hadoop import java, keys
from yarnsim.formats.hadoop.properties import Properties
from yarnsim.formats.hadoop.site_review import review
from yarnsim.formats.hadoop.site_sizes import Sizes, read_resource_types
from yarnsim.formats.hadoop.site_values import SiteValues
from yarnsim.formats.source import Resolver
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.limits import MAX_RATIO, MAX_TIME
from yarnsim.model.settings import Settings

_HADOOP_DEFAULTS = Settings()
_READ_ONLY_TO_PREEMPT = ("preemption_utilization_threshold", "wait_before_kill", "wait_before_next_starvation_check")


class LoadedSettings(Struct, frozen=True):
    settings: Settings
    notes: tuple[Note, ...]
    origins: dict[tuple[str, ...], Location]  # by path in a Config, such as ("scheduler", "preemption")


def read_site(name: str, resolver: Resolver, base: Settings) -> LoadedSettings:
    """Only the keys that the file sets override `base`."""
    properties = Properties(resolver)
    top = properties.load(name)
    if top.tag != "configuration" and not properties.entries:
        what = "an allocation file, which --queues takes" if top.tag == "allocations" else "not a yarn-site.xml"
        properties.notes.append(Note(f"the file sets nothing: it is {what}", top.location, "ignored"))
    _load_resource_types_file(name, properties)
    site = SiteValues(properties)
    reader = _Reader(site, base)
    settings = reader.read()
    review(site)
    notes = sorted(dict.fromkeys(properties.notes), key=lambda note: (note.location and note.location.line) or 0)
    return LoadedSettings(settings, tuple(notes), reader.origins)


def _load_resource_types_file(site_name: str, properties: Properties) -> None:
    """Hadoop finds resource-types.xml on its class path, which holds the folder of yarn-site.xml."""
    name = properties.resolver.beside(site_name, "resource-types.xml")
    if name != site_name and properties.resolver.exists(name):
        properties.load(name)


class _Reader:
    def __init__(self, site: SiteValues, base: Settings) -> None:
        self.site = site
        self.base = base
        self.fields: dict[str, Any] = asdict(base)
        self.origins: dict[tuple[str, ...], Location] = {}

    def read(self) -> Settings:
        for field, (key, java_type) in keys.PLAIN.items():
            try:
                self._set(field, key, self._plain(field, key, java_type))
            except InputError as error:
                if field not in _READ_ONLY_TO_PREEMPT or self.fields["preemption"]:
                    raise
                message = f"{error.cause}; Hadoop would fail on it once preemption is on"
                self.site.properties.notes.append(Note(message, error.location, "misread"))
        self._containers_per_heartbeat()
        self._am_preemption_by_queue()
        self._set("resource_types", keys.RESOURCE_TYPES, read_resource_types(self.site))
        sizes = Sizes(self.site, self.base, self.fields["resource_types"])
        for (field, kind), key in sizes.keys.items():
            self.origins["scheduler", field] = self.origins["scheduler", field, kind] = self.site.where(key)
        self.fields.update(sizes.amounts)
        return Settings(**self.fields)

    def _set(self, field: str, key: str, value: object) -> None:
        if value is not None:
            self.fields[field] = value
            self.origins["scheduler", field] = self.site.where(key)

    def _plain(self, field: str, key: str, java_type: keys.JavaType) -> float | None:
        if java_type == "boolean":
            return self.site.boolean(key, getattr(_HADOOP_DEFAULTS, field))
        if java_type == "float":
            ratio = self.site.real(key)
            return None if ratio is None else max(-MAX_RATIO, min(ratio, MAX_RATIO))
        number = self.site.integer(key, java.INT_MAX if java_type == "int" else java.LONG_MAX)
        return None if number is None else self._in_range(field, key, min(number, MAX_TIME))

    def _in_range(self, field: str, key: str, number: int) -> int:
        if number > 0 or (number == 0 and field not in ("heartbeat_interval", "am_max_attempts")):
            return number
        if field == "am_max_attempts":
            raise self.site.refusal(key, "Hadoop does not start unless this is above 0")
        if field == "wait_before_kill":
            raise self.site.refusal(key, "a negative wait crashes Hadoop's preemption thread")
        if field in ("heartbeat_interval", "update_interval"):
            default: int = getattr(_HADOOP_DEFAULTS, field)
            self.site.note(key, f"{number} is not valid, so Hadoop takes {default}", "misread")
            return default
        self.site.note(key, f"yarnsim counts {number} as 0")
        return 0

    def _containers_per_heartbeat(self) -> None:
        """Three keys make one setting, so those that the file leaves out are read off the base."""
        base = self.base.containers_per_heartbeat
        multiple = self.site.boolean(keys.ASSIGN_MULTIPLE, False)
        dynamic = self.site.boolean(keys.DYNAMIC_MAX_ASSIGN, True)
        most = self.site.integer(keys.MAX_ASSIGN)
        given = {keys.ASSIGN_MULTIPLE: multiple, keys.DYNAMIC_MAX_ASSIGN: dynamic, keys.MAX_ASSIGN: most}
        key = next((key for key, value in given.items() if value is not None), None)
        if key is None:
            return
        value: str | int
        if not (base != 1 if multiple is None else multiple):
            value, needs = 1, f"{keys.ASSIGN_MULTIPLE} is true"
        elif base in (1, "dynamic") if dynamic is None else dynamic:
            value, needs = "dynamic", f"{keys.DYNAMIC_MAX_ASSIGN} is false"
        elif most is None:
            value, needs = base if isinstance(base, int) and base > 1 else "unlimited", ""
        else:
            value, needs = most if most > 0 else "unlimited", ""
        if needs and most is not None and most > 0 and most != value:
            self.site.note(keys.MAX_ASSIGN, f"Hadoop ignores it unless {needs}", "ignored")
        self._set("containers_per_heartbeat", key, value)

    def _am_preemption_by_queue(self) -> None:
        by_queue = dict(self.base.am_preemption_by_queue)
        for key in self.site.properties.entries:
            if key.startswith(keys.AM_PREEMPTION_OF):
                queue = key.removeprefix(keys.AM_PREEMPTION_OF)
                by_queue[queue] = bool(self.site.boolean(key, True))
                self._set("am_preemption_by_queue", key, by_queue)
                if not queue.startswith("root."):
                    self.site.note(
                        key, "it has no effect: the key must end in the full name of a leaf, such as root.a", "ignored"
                    )
