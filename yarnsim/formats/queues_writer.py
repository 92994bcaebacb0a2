"""Writes a Config as queues.yaml: only what differs from the defaults, in the units that people write."""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

import msgspec
import yaml
from msgspec import Meta, Struct
from msgspec.structs import fields, replace

from yarnsim.formats.queue_file import policy_problems
from yarnsim.formats.units import format_duration, format_quota, format_resources
from yarnsim.model.queues import Config
from yarnsim.model.values import Quota


def write_queues(config: Config) -> str:
    if any(policy_problems(config)):
        config = replace(config, strict=False)
    return yaml.safe_dump(_plain(config, None), sort_keys=False, allow_unicode=True, width=120)


def losses_in_yaml(config: Config) -> Iterator[str]:
    """What the written file cannot say. Hadoop's -1 vcores is written as 0, which in a queue's maximum acts alike."""
    for name, queue in config.walk():
        if queue.max_container and min(queue.max_container.amounts.values(), default=0) < 0:
            yield f"{name}: max_container allows 0 vcores, where Hadoop's -1 refuses even a request for none"


def changed_fields(record: Struct) -> dict[str, Any]:
    """The fields that do not have their default."""
    defaults = _defaults(type(record))
    return {name: value for name, default in defaults.items() if (value := getattr(record, name)) != default}


@cache
def _defaults(kind: type[Struct]) -> dict[str, Any]:
    return {
        field.name: field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        for field in fields(kind)
    }


def field_text(record: Struct, name: str) -> str | None:
    """One field's value as a line of YAML, or None if it is not set."""
    field = next(field for field in fields(record) if field.name == name)
    value = _plain(getattr(record, name), _unit_of(field.type))
    if value is None or isinstance(value, str):
        return value
    text = yaml.safe_dump(value, default_flow_style=True, sort_keys=False, allow_unicode=True, width=2**30)
    return text.removesuffix("...\n").strip()


def _plain(value: Any, unit: str | None) -> Any:
    if isinstance(value, Quota):
        return format_quota(replace(value, amounts={kind: max(amount, 0) for kind, amount in value.amounts.items()}))
    if isinstance(value, Struct):
        units = {field.name: _unit_of(field.type) for field in fields(value)}
        return {name: _plain(each, units[name]) for name, each in changed_fields(value).items()}
    if isinstance(value, dict):
        if unit == "resources":
            return format_resources(value)
        return {key: _plain(each, unit) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each, unit) for each in value]
    if isinstance(value, int) and unit == "duration":
        return format_duration(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value


def _unit_of(annotation: object) -> str | None:
    if isinstance(annotation, Meta):
        return (annotation.extra or {}).get("unit")
    return next(filter(None, map(_unit_of, get_args(annotation))), None)
