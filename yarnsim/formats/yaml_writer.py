"""Any part of the model as YAML: only what differs from the defaults, in the units that people write."""

from functools import cache
from typing import Any, Final, get_args

import msgspec
import yaml
from msgspec import Meta, Struct
from msgspec.structs import fields, replace

from yarnsim.formats.units import FORMATTERS, format_quota, format_resources
from yarnsim.model.values import Quota

_PLACES: Final = {"name": -1, "stages": 1, "jobs": 1}  # a name comes first, and long lists last


def write_yaml(value: object, *, is_dense: bool = False) -> str:
    """`is_dense`: what holds only plain values goes on one line."""
    dumper = yaml.CSafeDumper if is_dense else yaml.SafeDumper
    style = None if is_dense else False
    return yaml.dump(
        _plain(value, None), None, dumper, default_flow_style=style, sort_keys=False, allow_unicode=True, width=120
    )


def changed_fields(record: Struct) -> dict[str, Any]:
    """The fields that do not have their default."""
    values = ((name, getattr(record, name), default) for name, (default, _) in _described(type(record)).items())
    return {name: value for name, value, default in values if value != default}


def field_text(record: Struct, name: str) -> str | None:
    """One field's value as a line of YAML, or None if it is not set."""
    value = _plain(getattr(record, name), _described(type(record))[name][1])
    if value is None or isinstance(value, str):
        return value
    text = yaml.safe_dump(value, default_flow_style=True, sort_keys=False, allow_unicode=True, width=2**30)
    return text.removesuffix("...\n").strip()


@cache
def _described(kind: type[Struct]) -> dict[str, tuple[object, str | None]]:
    """The default and the unit of each field."""
    return {
        field.name: (
            field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory(),
            _unit_of(field.type),
        )
        for field in fields(kind)
    }


def _plain(value: Any, unit: str | None) -> Any:
    if isinstance(value, Quota):
        return format_quota(replace(value, amounts={kind: max(amount, 0) for kind, amount in value.amounts.items()}))
    if isinstance(value, Struct):
        config, described = value.__struct_config__, _described(type(value))
        # A distribution's numbers are in the unit of the field that it stands in.
        inherited = unit if config.tag else None
        changed = sorted(changed_fields(value).items(), key=lambda item: _PLACES.get(item[0], 0))
        written = {
            name: _plain(each, None if name == "weights" else described[name][1] or inherited) for name, each in changed
        }
        return {config.tag_field: config.tag} | written if config.tag else written
    if isinstance(value, dict):
        if unit == "resources":
            return format_resources(value)
        return {key: _plain(each, unit) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each, unit) for each in value]
    if isinstance(value, int | float) and unit is not None and unit in FORMATTERS:
        return FORMATTERS[unit](value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value


def _unit_of(annotation: object) -> str | None:
    if isinstance(annotation, Meta):
        return (annotation.extra or {}).get("unit")
    return next(filter(None, map(_unit_of, get_args(annotation))), None)
