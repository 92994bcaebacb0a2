"""Writes a Config as Hadoop's two files, and names whatever they cannot say."""

import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec import Struct

from yarnsim.formats.hadoop import java, keys, tags
from yarnsim.formats.hadoop.quotas import format_maximum, format_minimum, hadoop_name
from yarnsim.formats.yaml_writer import changed_fields
from yarnsim.model.errors import InputError
from yarnsim.model.placement import Rule
from yarnsim.model.queues import ROOT, Acl, Config, QueueSpec
from yarnsim.model.scenario import resource_types_of
from yarnsim.model.settings import Settings
from yarnsim.model.values import MEMORY, VCORES, Quota

ALLOCATIONS_NAME = "fair-scheduler.xml"
SITE_NAME = "yarn-site.xml"

_NEVER_SECONDS = java.LONG_MAX // 1000  # one more would wrap around
_QUEUE_TAGS = {field: tag for tag, field in reversed(tags.QUEUE_FIELDS.items())}
_DEFAULT_TAGS = {field: tag for tag, field in reversed(tags.DEFAULT_FIELDS.items())}
_ROOT_TAGS = {field: tag for tag, field in reversed(tags.ROOT_FIELDS.items())}
_RULE_NAMES = {rule: name for name, rule in reversed(tags.RULES.items())}


class HadoopFiles(Struct, frozen=True):
    allocations: bytes
    site: bytes
    losses: tuple[str, ...]  # with none, Hadoop decides on these files as yarnsim does on the Config


def write_hadoop(
    config: Config, resource_types: Sequence[str] = (), allocations_name: str = ALLOCATIONS_NAME
) -> HadoopFiles:
    """`resource_types` are those that the run has besides the declared ones: Hadoop needs them all declared."""
    writer = _Writer(resource_types_of((*config.scheduler.resource_types, *resource_types), ()))
    allocations = writer.allocations(config)
    site = writer.site(config.scheduler, allocations_name)
    return HadoopFiles(_document(allocations), _document(site), tuple(writer.losses))


def _document(top: Element) -> bytes:
    indent(top)
    text = tostring(top, encoding="unicode")
    if illegal := re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", text):
        raise InputError(f"a name has the character {illegal[0]!r}, which XML cannot hold")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _needs_no_element(root: QueueSpec) -> bool:
    """Whether top-level tags can hold root's settings, and no child would be taken for root itself."""
    return changed_fields(root).keys() <= {"queues", *_ROOT_TAGS} and ROOT not in map(str.lower, root.queues)


class _Writer:
    def __init__(self, resource_types: Sequence[str]) -> None:
        self.types = resource_types
        self.losses: list[str] = []

    def allocations(self, config: Config) -> Element:
        top = Element("allocations")
        for field in changed_fields(config):
            if field not in ("scheduler", "defaults", "root", "users", "placement", "strict", "implied_root"):
                self._no_such_setting(field)
        self._settings(top, "defaults", changed_fields(config.defaults), _DEFAULT_TAGS)
        if config.implied_root and _needs_no_element(config.root):
            self._contents(top, ROOT, changed_fields(config.root), _ROOT_TAGS)
        else:
            self._queue(top, ROOT, config.root)
        for name, user in config.users.items():
            self._settings(SubElement(top, "user", name=name), f"users.{name}", changed_fields(user), _QUEUE_TAGS)
        if config.placement is not None:
            policy = SubElement(top, tags.PLACEMENT)
            policy.text = " "  # Hadoop refuses the element if nothing at all is in it
            for rule in config.placement:
                self._rule(policy, rule)
        return top

    def site(self, settings: Settings, allocations_name: str) -> Element:
        values: dict[str, object] = {keys.SCHEDULER_CLASS: keys.FAIR_SCHEDULER, keys.ALLOCATION_FILE: allocations_name}
        if custom := self.types[2:]:
            values[keys.RESOURCE_TYPES] = ",".join(custom)
        for field, value in changed_fields(settings).items():
            values |= self._properties(field, value)
        top = Element("configuration")
        for key, value in values.items():
            entry = SubElement(top, "property")
            SubElement(entry, "name").text = key
            SubElement(entry, "value").text = _text(value)
        return top

    def _no_such_setting(self, place: str) -> None:
        self.losses.append(f"{place} is left out: Hadoop has no such setting")

    def _queue(self, parent: Element, path: str, queue: QueueSpec) -> None:
        element = SubElement(parent, "queue", name=path.rpartition(".")[2])
        fields = changed_fields(queue)
        if fields.pop("parent", False):
            element.set("type", "parent")
        if fields.pop("reservable", False):
            SubElement(element, "reservation")
        self._contents(element, path, fields, _QUEUE_TAGS)

    def _contents(self, element: Element, path: str, fields: dict[str, Any], tag_of: dict[str, str]) -> None:
        children = fields.pop("queues", {})
        self._settings(element, path, fields, tag_of)
        for name, child in children.items():
            self._queue(element, f"{path}.{name}", child)

    def _settings(self, element: Element, owner: str, fields: dict[str, Any], tag_of: dict[str, str]) -> None:
        for field, value in fields.items():
            if field not in tag_of:
                self._no_such_setting(f"{owner}: {field}")
            elif (text := self._value(f"{owner}: {field}", field, value)) is not None:
                SubElement(element, tag_of[field]).text = text

    def _value(self, place: str, field: str, value: Any) -> str | None:
        if isinstance(value, Quota):
            return self._quota(place, field, value)
        if isinstance(value, Acl):
            return self._acl(place, value)
        if field.endswith("_timeout"):
            if value != "never" and value % 1000:
                self.losses.append(f"{place} is rounded up: Hadoop counts it in whole seconds")
            return str(_NEVER_SECONDS if value == "never" else -(-value // 1000))
        if field == "policy" and value not in ("fair", "drf", "fifo"):
            why = "does not pack" if value == "mrf" else "has no such policy"
            self.losses.append(f"{place} is drf instead of {value}: Hadoop {why}")
            return "drf"
        if field == "max_am_share" and value > 1:
            self.losses.append(f"{place} acts as 1: Hadoop takes no more")
        return _text(value)

    def _quota(self, place: str, field: str, quota: Quota) -> str | None:
        is_absolute_only = field in ("min", "max_container")
        if quota.percents and (is_absolute_only or any(quota.amounts.values())):
            why = "ignores a percentage here" if is_absolute_only else "cannot mix percentages and amounts"
            self.losses.append(f"{place} loses its percentages: Hadoop {why}")
            if not quota.amounts:
                return None
            quota = Quota(amounts=quota.amounts)
        return format_minimum(quota) if field == "min" else format_maximum(quota, self.types)

    def _acl(self, place: str, acl: Acl) -> str:
        if "*" in (*acl.users, *acl.groups):
            return "*"
        lists = []
        for names, separators in ((acl.users, {" ", ","}), (acl.groups, {","})):
            legal = {name: separators.isdisjoint(name) and name == java.trim(name) for name in names}
            self.losses += [f"{place} loses {name!r}: Hadoop would split the name" for name in names if not legal[name]]
            lists.append(",".join(name for name in names if legal[name]))
        return " ".join(lists).rstrip(" ") or " "

    def _rule(self, holder: Element, rule: Rule) -> None:
        is_parent = holder.tag == "rule"
        nested_user = rule.rule == "user" and rule.parent is not None and not is_parent
        element = SubElement(holder, "rule", name="nestedUserQueue" if nested_user else _RULE_NAMES[rule.rule])
        if not rule.create:
            element.set("create", "false")
        if rule.queue is not None:
            element.set("queue", rule.queue)
        if rule.parent is not None and is_parent:
            self.losses.append(f"placement: the parent rule {rule.rule} loses its own parent: Hadoop nests only once")
        elif rule.parent is not None:
            self._rule(element, rule.parent)

    def _properties(self, field: str, value: Any) -> dict[str, object]:
        if field in keys.PLAIN:
            key, java_type = keys.PLAIN[field]
            if java_type == "int" and value > java.INT_MAX:
                self.losses.append(f"scheduler: {field} is cut to {java.INT_MAX}: Hadoop takes no more")
                value = java.INT_MAX
            return {key: value}
        if field in keys.SIZES:
            return {_size_key(field, kind): amount for kind, amount in value.items()}
        if field == "am_preemption_by_queue":
            return {keys.AM_PREEMPTION_OF + queue: allowed for queue, allowed in value.items()}
        if field == "containers_per_heartbeat":
            fixed = {keys.DYNAMIC_MAX_ASSIGN: False, keys.MAX_ASSIGN: -1 if value == "unlimited" else value}
            return {keys.ASSIGN_MULTIPLE: True, **({} if value == "dynamic" else fixed)}
        if field != "resource_types":
            self._no_such_setting(f"scheduler: {field}")
        return {}


def _size_key(field: str, kind: str) -> str:
    if kind in (MEMORY, VCORES) and field != "increment":  # the older keys of the increment are deprecated
        return keys.scheduler_size_key(field, kind)
    return keys.type_size_key(field, hadoop_name(kind))
