"""Derives a schema from a type of the model, with each short form that `yaml_reader` takes for it.

A schema finds wrong keys and wrong kinds of value. Fields that contradict each other are left to the reader.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Final, get_args, get_origin

from msgspec import inspect as types

from yarnsim.formats.schemas.spellings import SPELLINGS, Schema, in_any_case, text
from yarnsim.formats.units import FORMATTERS
from yarnsim.formats.yaml_reader import EVENT_FIELDS, read_yaml, unit_of
from yarnsim.model.values import Quota

_DRAFT: Final = "http://json-schema.org/draft-07/schema#"  # the one that all editors know
_LEVELS_UNFOLDED: Final = 4  # the schema, its definitions, one of those, and its properties
_NULL: Final = {"type": "null"}
_NAME: Final = {"type": ["string", "number", "boolean"]}  # to us, `007` and `true` are names like any other


def build_schema(title: str, forms: Sequence[Any], *, bare_milliseconds: bool = False) -> Schema:
    """For a file that is one of the types in `forms`."""
    builder = _Builder(bare_milliseconds)
    body = _any_of([builder.schema(types.type_info(form)) for form in forms])
    if "$ref" in body:  # beside which all else would be ignored
        body = {"allOf": [body]}
    return {"$schema": _DRAFT, "title": title, **body, "definitions": dict(sorted(builder.definitions.items()))}


def format_schema(value: object, depth: int = 0) -> str:
    """A line for each key of a file, so that a change is easy to review."""
    if not isinstance(value, dict) or not value or depth == _LEVELS_UNFOLDED:
        return json.dumps(value)
    lines = (f"{'  ' * (depth + 1)}{json.dumps(key)}: {format_schema(each, depth + 1)}" for key, each in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{'  ' * depth}}}"


@cache
def _descriptions() -> dict[str, dict[str, str]]:
    """By the name of a class of the model, then by field."""
    content = files(__package__).joinpath("descriptions.yaml").read_bytes()
    return read_yaml(content, "descriptions.yaml", dict[str, dict[str, str]]).value


class _Builder:
    def __init__(self, bare_milliseconds: bool) -> None:
        self.definitions: dict[str, Schema] = {}
        self._bare_milliseconds = bare_milliseconds

    def schema(self, wanted: types.Type) -> Schema:
        choices = wanted.types if isinstance(wanted, types.UnionType) else (wanted,)
        tagged = [choice for choice in choices if isinstance(choice, types.StructType) and choice.tag_field]
        forms = [form for choice in choices if choice not in tagged for form in self._forms(choice)]
        if tagged:
            forms += [self._tagged(tagged), *(form for choice in tagged for form in self._short_forms(choice))]
        if _may_be_left_empty(choices):
            forms.append(_NULL)
        return _any_of(forms)

    def _forms(self, choice: types.Type) -> Iterator[Schema]:
        if isinstance(choice, types.Metadata):
            yield from self._quantity(choice)
        elif isinstance(choice, types.StructType):
            if choice.cls is Quota:
                yield self._spelling("quota")
            yield self._struct(choice)
        elif isinstance(choice, types.VarTupleType):
            yield self._list(choice)
            if isinstance(choice.item_type, types.StructType | types.StrType):  # a list of one, or names with commas
                yield from self._forms(choice.item_type)
        elif isinstance(choice, types.DictType):
            keys = {"enum": list(choice.key_type.values)} if isinstance(choice.key_type, types.LiteralType) else None
            values = self.schema(choice.value_type)
            yield {"type": "object", "additionalProperties": values} | _given(propertyNames=keys)
        elif isinstance(choice, types.LiteralType):
            yield from _words([str(word) for word in choice.values])
        elif isinstance(choice, types.IntType | types.FloatType):
            yield from (_number(choice), self._spelling("number"))
        elif isinstance(choice, types.BoolType):
            yield {"type": "boolean"}
        elif isinstance(choice, types.StrType):
            yield _NAME | _given(minLength=choice.min_length)
        elif not isinstance(choice, types.NoneType):
            raise TypeError(f"no schema is known for {choice}")

    def _quantity(self, choice: types.Metadata) -> Iterator[Schema]:
        unit, plain = unit_of(choice), choice.type
        if unit == "event":
            fields = {name: self.schema(types.type_info(kind)) for name, kind in EVENT_FIELDS.items()}
            yield {"type": "object", "properties": {"event": _NAME} | fields, "required": ["event"]}
        elif unit not in SPELLINGS:  # a name that a plugin may define
            yield {"type": "string"} | (choice.extra_json_schema or {})
        else:
            yield self._spelling(unit)
            if unit == "duration" and not self._bare_milliseconds:
                yield {"const": 0}
            elif unit != "rate" and isinstance(plain, types.IntType | types.FloatType):
                yield _number(plain)

    def _short_forms(self, struct: types.StructType) -> Iterator[Schema]:
        """Of a distribution: a list is a choice, and `10s..1m` is uniform."""
        match struct:
            case types.StructType(tag="choice", fields=[types.Field(type=types.VarTupleType() as values), *_]):
                yield self._list(values)
            case types.StructType(tag="uniform", fields=[low, _]):
                yield self._spelling(f"{unit_of(low.type) or 'number'} range")

    def _list(self, kind: types.VarTupleType) -> Schema:
        bounds = _given(minItems=kind.min_length, maxItems=kind.max_length)
        return {"type": "array", "items": self.schema(kind.item_type)} | bounds

    def _tagged(self, structs: list[types.StructType]) -> Schema:
        """Choosing by `if` lets an editor complain about the kind that was meant, and not about all."""
        tag, names = str(structs[0].tag_field), [str(struct.tag) for struct in structs]
        cases = [
            {
                "if": {"properties": {tag: text(in_any_case([name]), name)}, "required": [tag]},
                "then": self._struct(each),
            }
            for name, each in zip(names, structs, strict=True)
        ]
        return {"type": "object", "properties": {tag: _any_of(_words(names))}, "required": [tag], "allOf": cases}

    def _struct(self, struct: types.StructType) -> Schema:
        drawn = map(types.type_info, get_args(struct.cls))  # a distribution has a definition for each thing drawn
        name = "_".join([struct.cls.__name__, *(unit_of(each) or type(each).__name__ for each in drawn)])
        if name not in self.definitions:
            self.definitions[name] = {}  # it may contain itself
            self.definitions[name] = self._fields(struct)
        return {"$ref": f"#/definitions/{name}"}

    def _fields(self, struct: types.StructType) -> Schema:
        properties = {
            field.encode_name: _description(struct, field.name) | _default(field) | self.schema(field.type)
            for field in struct.fields
        }
        if struct.tag_field is not None:
            properties[struct.tag_field] = _description(struct, struct.tag_field)
        required = [field.encode_name for field in struct.fields if field.required] or None
        return {"type": "object", "properties": properties, "additionalProperties": False} | _given(required=required)

    def _spelling(self, unit: str) -> Schema:
        name = unit.replace(" ", "_")
        self.definitions[name] = SPELLINGS[unit]
        return {"$ref": f"#/definitions/{name}"}


def _may_be_left_empty(choices: tuple[types.Type, ...]) -> bool:
    match choices:
        case [types.StructType(fields=fields)]:
            return not any(field.required for field in fields)
        case [types.DictType()] | [types.VarTupleType(min_length=None), *_]:
            return True
    return any(isinstance(choice, types.NoneType) for choice in choices)


def _description(struct: types.StructType, field: str) -> Schema:
    for owner in (get_origin(struct.cls) or struct.cls).__mro__:
        if description := _descriptions().get(owner.__name__, {}).get(field):
            return {"description": description}
    return {}


def _default(field: types.Field) -> Schema:
    if not isinstance(field.default, int | float | str):
        return {}
    choices = field.type.types if isinstance(field.type, types.UnionType) else (field.type,)
    format_value = FORMATTERS.get(unit_of(choices[0]) or "")
    return {"default": format_value(field.default) if format_value else field.default}


def _words(words: list[str]) -> list[Schema]:
    """The first form is what an editor offers."""
    return [{"enum": words}, text(in_any_case(words), f"one of {', '.join(words)}")]


def _number(kind: types.IntType | types.FloatType) -> Schema:
    name = "integer" if isinstance(kind, types.IntType) else "number"
    return {"type": name} | _given(minimum=kind.ge, exclusiveMinimum=kind.gt, maximum=kind.le, exclusiveMaximum=kind.lt)


def _any_of(forms: list[Schema]) -> Schema:
    return forms[0] if len(forms) == 1 else {"anyOf": forms}


def _given(**keywords: object) -> Schema:
    return {name: value for name, value in keywords.items() if value is not None}
