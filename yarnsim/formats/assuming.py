"""What is assumed where a trace is silent. A reader states it as a Struct, whose fields `--assume` overrides."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec import inspect as types

from yarnsim.formats import units
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_BYTES
lazy from yarnsim.formats.yaml_reader import read_options

ByteSize = Annotated[int, Meta(ge=1, le=MAX_BYTES, extra={"unit": "bytes"})]


def read_mapping[M: Struct](assume: Mapping[str, object], model: type[M]) -> M:
    if not assume:
        return model()
    try:
        return read_options(assume, model)
    except InputError as error:
        raise InputError(f"--assume: {error.cause}") from None


def describe_mapping(why: str, mapping: Struct) -> str:
    return f"{why}, so: {describe_fields(mapping, mapping.__struct_fields__)} (--assume KEY=VALUE)"


def describe_fields(record: Struct, names: Collection[str]) -> str:
    struct = types.type_info(type(record))
    assert isinstance(struct, types.StructType)
    named = (field for field in struct.fields if field.name in names)
    return "; ".join(f"{field.name}={_written(getattr(record, field.name), field.type)}" for field in named)


def _written(value: Any, kind: types.Type) -> str:
    """A value as `--assume` would take it."""
    if isinstance(kind, types.UnionType):
        kind = next((each for each in kind.types if isinstance(each, types.Metadata)), kind)
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(_written(item, kind) for item in value)}]"
    if not isinstance(value, Struct):
        unit = kind.extra["unit"] if isinstance(kind, types.Metadata) and kind.extra else ""
        return str(value if isinstance(value, float) else units.FORMATTERS.get(unit, str)(value))
    given = {name: getattr(value, name) for name in value.__struct_fields__}
    parts = {name: _written(part, kind) for name, part in given.items() if part not in (None, ())}
    tag = value.__struct_config__.tag
    if tag == "uniform":
        return f"{parts['min']}..{parts['max']}"
    return f"{{distribution: {tag}, {', '.join(f'{name}: {part}' for name, part in parts.items())}}}"
