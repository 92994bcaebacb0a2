"""The values of an allocation file's elements, as they act in Hadoop."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from yarnsim.formats.hadoop import java
from yarnsim.formats.hadoop.document import Element
from yarnsim.formats.hadoop.quotas import parse_quota
from yarnsim.model.errors import InputError, Note
from yarnsim.model.limits import MAX_RATIO, MAX_TIME, MAX_WEIGHT
from yarnsim.model.queues import Acl, PolicyName, Timeout
from yarnsim.model.values import Quota

_POLICY_PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies."
_POLICY_NAMES: dict[str, PolicyName] = {"fair": "fair", "drf": "drf", "fifo": "fifo"}
_POLICY_CLASSES: dict[str, PolicyName] = {
    _POLICY_PACKAGE + "FairSharePolicy": "fair",
    _POLICY_PACKAGE + "DominantResourceFairnessPolicy": "drf",
    _POLICY_PACKAGE + "FifoPolicy": "fifo",
}


def raw_text(element: Element) -> str:
    if element.first_text is None:
        raise InputError(f"<{element.tag}> has no value", element.location)
    return element.first_text


class Values:
    """Reads elements, and notes whatever Hadoop silently changes in them."""

    def __init__(self, custom_types: Sequence[str]) -> None:
        self.custom_types = custom_types
        self.notes: list[Note] = []

    def note(self, element: Element, message: str, rule: str = "misread") -> None:
        self.notes.append(Note(f"<{element.tag}>: {message}", element.location, rule))

    def read(self, element: Element, field: str) -> Any:
        """The element's value for a field of QueueSpec or Defaults."""
        return _READERS[field](self, element)

    def count(self, element: Element) -> int:
        return self._parse(element, java.parse_int)

    def weight(self, element: Element) -> float:
        weight = self._parse(element, java.parse_float)
        if math.isnan(weight):
            raise InputError("<weight>: Hadoop hangs while computing fair shares from NaN", element.location)
        if abs(weight) < 2**-126:  # below the range in which the engine rounds to float32
            return math.ldexp(round(math.ldexp(weight, 149)), -149)
        if abs(weight) > MAX_WEIGHT:
            self.note(element, f"yarnsim counts this as {math.copysign(MAX_WEIGHT, weight):g}", rule="")
        return max(-MAX_WEIGHT, min(weight, MAX_WEIGHT))

    def am_share(self, element: Element) -> float:
        share = self._clamped(element, -MAX_RATIO)
        if share < 0 and abs(share + 1) >= 0.0001:
            self.note(element, "only -1 turns the limit off; with any other negative share, no AM can start")
        return share

    def threshold(self, element: Element) -> float:
        return self._clamped(element, 0.0)

    def timeout(self, element: Element) -> Timeout:
        # Hadoop's mark for "inherit" is -1 ms, which no number of seconds gives.
        milliseconds = java.wrap_long(self._parse(element, java.parse_long) * 1000)
        if milliseconds < 0:
            self.note(element, "this does not turn preemption off: in Hadoop it acts as a timeout of 0")
        return "never" if milliseconds > MAX_TIME else max(milliseconds, 0)

    def flag(self, element: Element) -> bool:
        text = self._parse(element, str)
        if text.lower() not in ("true", "false"):
            self.note(element, f"Hadoop reads {java.excerpt(text)} as false")
        return text.lower() == "true"

    def policy(self, element: Element) -> PolicyName:
        text = self._parse(element, str)
        policy = _POLICY_NAMES.get(text.lower()) or _POLICY_CLASSES.get(text)
        if policy is None:
            hint = "; mrf exists only in queues.yaml" if text.lower() == "mrf" else ""
            cause = f"<{element.tag}>: {java.excerpt(text)} is none of Hadoop's policies, fair, drf and fifo{hint}"
            raise InputError(cause, element.location)
        return policy

    def acl(self, element: Element) -> Acl:
        """Users, one space, then groups. The text is not trimmed, so a leading space makes every name a group."""
        text = raw_text(element)
        parts = text.split(" ", 1)
        if any(java.trim(part) == "*" for part in parts):
            return Acl(users=("*",))
        lists = [[name for name in dict.fromkeys(map(java.trim, part.split(","))) if name] for part in parts]
        names = [name for names in lists for name in names]
        if "*" in names or any(" " in name for name in names) or (len(parts) == 2 and parts[0].endswith(",")):
            self.note(element, f"Hadoop reads {java.excerpt(text)} as 'users groups', split at the first space")
        # Within a list, `*` is only a name, and nobody has it.
        users, groups = (tuple(name for name in names if name != "*") for names in [*lists, []][:2])
        return Acl(users=users, groups=groups)

    def maximum(self, element: Element) -> Quota:
        return self._quota(element, is_maximum=True)

    def minimum(self, element: Element) -> Quota | None:
        return self._without_percents(element, self._quota(element, is_maximum=False))

    def container_maximum(self, element: Element) -> Quota | None:
        return self._without_percents(element, self.maximum(element))

    def _quota(self, element: Element, *, is_maximum: bool) -> Quota:
        note = partial(self.note, element)
        return self._parse(element, lambda text: parse_quota(text, self.custom_types, is_maximum=is_maximum, note=note))

    def _without_percents(self, element: Element, quota: Quota) -> Quota | None:
        if quota.percents:
            self.note(
                element,
                "Hadoop accepts a percentage here and then drops it, as if the element were absent",
                "percentage-dropped",
            )
            return None
        return quota

    def _clamped(self, element: Element, least: float) -> float:
        value = self._parse(element, java.parse_float)
        # A product with NaN is cast to 0.
        clamped = 0.0 if math.isnan(value) else max(least, min(value, 1.0))
        if clamped != value:
            self.note(element, f"{value:g} acts as {clamped:g}")
        return clamped

    def _parse[T](self, element: Element, parse: Callable[[str], T]) -> T:
        text = java.trim(raw_text(element))
        try:
            return parse(text)
        except ValueError as error:
            raise InputError(f"<{element.tag}>: {error}", element.location) from None


_READERS: dict[str, Callable[[Values, Element], object]] = {
    "policy": Values.policy,
    "weight": Values.weight,
    "min": Values.minimum,
    "max": Values.maximum,
    "max_child": Values.maximum,
    "max_container": Values.container_maximum,
    "max_apps": Values.count,
    "max_apps_per_user": Values.count,
    "max_am_share": Values.am_share,
    "min_share_timeout": Values.timeout,
    "fair_share_timeout": Values.timeout,
    "fair_share_threshold": Values.threshold,
    "preemptable": Values.flag,
    "submit_acl": Values.acl,
    "admin_acl": Values.acl,
}
