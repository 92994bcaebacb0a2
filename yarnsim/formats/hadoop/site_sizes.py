"""Resource types and container sizes in yarn-site.xml, after `ResourceUtils` and `FairScheduler.validateConf`."""

import re

from yarnsim.formats.hadoop import java, keys
from yarnsim.formats.hadoop.quotas import MEMORY_MB, hadoop_name
from yarnsim.formats.hadoop.site_values import SiteValues
from yarnsim.model.limits import MAX_AMOUNT, MAX_RESOURCE_TYPES
from yarnsim.model.settings import DEFAULT_INCREMENT, DEFAULT_MAX_ALLOCATION, DEFAULT_MIN_ALLOCATION, Settings
from yarnsim.model.values import MEMORY, VCORES

_TYPE_NAME = r"((?:[^\W_]++(?:-++[^\W_]++)*+\.)*+[^\W_]++(?:-++[^\W_]++)*+/)?[a-zA-Z][\w.-]*"
# In units of 10^-12.
_UNITS = {unit: 1000**power for power, unit in enumerate(("p", "n", "u", "m", "", "k", "M", "G", "T", "P"))} | {
    unit: 1000**4 * 1024**power for power, unit in enumerate(("Ki", "Mi", "Gi", "Ti", "Pi"), start=1)
}
_DEVICES = ("yarn.io/gpu", "yarn.io/fpga")
_DEFAULTS = {
    "min_allocation": DEFAULT_MIN_ALLOCATION,
    "max_allocation": DEFAULT_MAX_ALLOCATION,
    "increment": DEFAULT_INCREMENT,
}


def read_resource_types(site: SiteValues) -> tuple[str, ...] | None:
    if (text := site.text(keys.RESOURCE_TYPES)) is None:
        return None
    names = java.comma_list(text)
    if len(names) > MAX_RESOURCE_TYPES - 2:
        raise site.refusal(keys.RESOURCE_TYPES, f"the limit is {MAX_RESOURCE_TYPES} types, with memory and vcores")
    for name in names:
        if name in (MEMORY, MEMORY_MB, VCORES):
            raise site.refusal(keys.RESOURCE_TYPES, f"{name} is built in, and Hadoop does not start if it is listed")
        if names.count(name) > 1 or not re.fullmatch(_TYPE_NAME, name, re.ASCII):
            raise site.refusal(keys.RESOURCE_TYPES, f"{java.excerpt(name)} is listed twice or is not a legal name")
        prefix = f"{keys.RESOURCE_TYPES}.{name}"
        if site.text(f"{prefix}.type") not in (None, "COUNTABLE"):
            raise site.refusal(f"{prefix}.type", "the only type is COUNTABLE")
        if site.text(f"{prefix}.units") and name in _DEVICES:
            raise site.refusal(f"{prefix}.units", f"{name} has no units")
    return tuple(names)


class Sizes:
    """The minimum, maximum and increment of a container, by field of Settings and then by type."""

    def __init__(self, site: SiteValues, base: Settings, custom_types: tuple[str, ...]) -> None:
        self.site = site
        self.amounts: dict[str, dict[str, int]] = {field: dict(getattr(base, field)) for field in keys.SIZES}
        self.keys: dict[tuple[str, str], str] = {}
        for kind in (MEMORY, VCORES):
            self._read_scheduler_keys(kind)
        for kind in (MEMORY, VCORES, *custom_types):
            self._read_type_keys(kind)
            self._settle(kind)

    def _get(self, field: str, kind: str) -> int:
        return (_DEFAULTS[field] | self.amounts[field]).get(kind, MAX_AMOUNT if field == "max_allocation" else 0)

    def _set(self, field: str, kind: str, key: str, amount: int | None) -> None:
        if amount is None:
            return
        if earlier := self.keys.get((field, kind)):
            self.site.note(earlier, f"{key} overrides it", "overridden")
        self.amounts[field][kind] = min(amount, MAX_AMOUNT)
        self.keys[field, kind] = key

    def _read_scheduler_keys(self, kind: str) -> None:
        """Hadoop checks these against each other even where the keys of the type override them."""
        for field in ("min_allocation", "max_allocation"):
            key = keys.scheduler_size_key(field, kind)
            self._set(field, kind, key, self.site.integer(key))
        least, most = self._get("min_allocation", kind), self._get("max_allocation", kind)
        if not 0 <= least <= most:
            key = self.keys.get(("min_allocation", kind)) or self.keys["max_allocation", kind]
            raise self.site.refusal(key, f"the minimum, {least}, must lie between 0 and the maximum, {most}")

    def _read_type_keys(self, kind: str) -> None:
        is_built_in = kind in (MEMORY, VCORES)
        for field in ("min_allocation", "max_allocation"):
            key = keys.type_size_key(field, hadoop_name(kind))
            amount = self.site.integer(key, java.LONG_MAX)
            self._set(field, kind, key, None if is_built_in and amount == -1 else amount)
        key = keys.type_size_key("increment", hadoop_name(kind))
        increment = self._increment(key, kind)
        if is_built_in:
            older = keys.scheduler_size_key("increment", kind)
            if increment is None:
                key, increment = older, self.site.integer(older, java.LONG_MAX if kind == MEMORY else java.INT_MAX)
            elif self.site.text(older) is not None:
                self.site.note(older, f"{key} overrides it", "overridden")
            if increment is not None and increment <= 0:
                raise self.site.refusal(key, "the increment must be above 0")
        self._set("increment", kind, key, increment)

    def _increment(self, key: str, kind: str) -> int | None:
        """Unlike any other number, this one is not trimmed and may have a unit."""
        if (text := self.site.text(key)) is None:
            return None
        own_unit = {MEMORY: "Mi", VCORES: ""}.get(kind, self.site.text(f"{keys.RESOURCE_TYPES}.{kind}.units") or "")
        match = re.fullmatch("([0-9]{1,18}) ?([a-zA-Z]*)", text)
        if match and match[2] in ("", own_unit):
            return int(match[1])
        if not match or match[2] not in _UNITS or own_unit not in _UNITS:
            raise self.site.refusal(key, f"{java.excerpt(text)} is not a number with an optional unit, such as 512Mi")
        return int(int(match[1]) * _UNITS[match[2]] // _UNITS[own_unit])

    def _settle(self, kind: str) -> None:
        """The keys of a type go unchecked. Hadoop applies the minimum first and the maximum last."""
        least, most = self._get("min_allocation", kind), self._get("max_allocation", kind)
        if most < 0:
            raise self.site.refusal(self.keys["max_allocation", kind], "with a negative maximum, no request is valid")
        if not 0 <= least <= most:
            acting = self.amounts["min_allocation"][kind] = max(0, min(least, most))
            key = self.keys.get(("min_allocation", kind)) or self.keys["max_allocation", kind]
            self.site.note(key, f"the minimum of {least} acts as {acting}", "misread")
