"""Reads YAML into any type of the model, by walking the nodes and the type side by side.

The walker settles what each piece of text means. Bounds and contradictions are left to msgspec and the model, and
their complaints are given a line.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any, Final

import msgspec
from msgspec import inspect as types
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from yarnsim.formats import units
from yarnsim.formats.yaml_nodes import UNTAGGED, LineError, compose, entries, is_null, line_of, located
from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.plugins import known_name
from yarnsim.model.values import Bytes, Milliseconds, Quota, Resources

Path = tuple[str, ...]

_type_info: Final[Callable[[Any], types.Type]] = cache(types.type_info)

_PARSERS: Final[dict[object, Callable[[str], Any]]] = {
    "duration": units.parse_duration,
    "fraction": units.parse_fraction,
    "bytes": units.parse_bytes,
    "bandwidth": units.parse_bandwidth,
    "rate": units.parse_rate,
    "resources": units.parse_resources,
    "policy": partial(known_name, "policy"),
    "fitness": partial(known_name, "fitness"),
    types.IntType: units.parse_integer,
    types.FloatType: lambda text: float(units.parse_number(text)),
    types.StrType: str,
}
# The fields of an event that are not text.
EVENT_FIELDS: Final = dict.fromkeys(("resources", "used", "demand", "fair_share", "steady_share"), Resources) | {
    "t": Milliseconds,
    "task": int,
    "failures": int,
    "bytes": Bytes,
    "bytes_moved": Bytes,
    "nodes": tuple[str, ...],
}


class Document[T](msgspec.Struct, frozen=True):
    value: T
    lines: dict[Path, int]  # by path in the model; positions in a list are written "0", "1", ...


def read_yaml[T](content: bytes, name: str, model: type[T], *, bare_milliseconds: bool = False) -> Document[T]:
    return read_node(compose(content, name), name, model, bare_milliseconds=bare_milliseconds)


def read_node[T](node: Node, name: str, model: type[T], *, bare_milliseconds: bool = False) -> Document[T]:
    walker = _Walker(bare_milliseconds)
    with located(b"", name):
        return Document(walker.read(node, _type_info(model), ()), walker.lines)


def read_options[T](options: Mapping[str, object], model: type[T]) -> T:
    """Reads settings that come one by one, as from a command line. Each value is YAML."""
    try:
        pairs = [(compose(os.fsencode(key), ""), compose(os.fsencode(str(each)), "")) for key, each in options.items()]
        return read_node(MappingNode(UNTAGGED, pairs, pairs[0][0].start_mark), "", model).value
    except InputError as error:
        raise InputError(error.cause) from None


class _Walker:
    def __init__(self, bare_milliseconds: bool) -> None:
        self.bare_milliseconds = bare_milliseconds
        self.lines: dict[Path, int] = {}
        self._scalars: dict[tuple[int, str, bool], Any] = {}  # a long file has the same few again and again

    def read(self, node: Node, wanted: types.Type, path: Path) -> Any:
        try:
            if node.tag != UNTAGGED and not node.tag.startswith("tag:yaml.org,2002:"):
                raise ValueError(f"the tag {node.tag} means nothing here")
            choices = _choices(wanted)
            if isinstance(node, MappingNode):
                return self._mapping(node, choices, path)
            if isinstance(node, SequenceNode):
                return self._sequence(node, choices, path)
            if (key := (id(wanted), node.value, is_null(node))) not in self._scalars:
                self._scalars[key] = self._scalar(node, choices, path)
            return self._scalars[key]
        except ValueError as error:
            # A block of settings begins on the line after its key, but people look for the key.
            raise LineError(self.lines.get(path, line_of(node)), f"{_label(path)}{error}") from None

    def _child(self, key: Node, node: Node, wanted: types.Type, path: Path) -> Any:
        self.lines[path] = line_of(key)
        return self.read(node, wanted, path)

    def _mapping(self, node: Node, choices: tuple[types.Type, ...], path: Path) -> Any:
        given = entries(node)
        structs = [choice for choice in choices if isinstance(choice, types.StructType)]
        if structs and structs[0].cls is Quota and not given.keys() & {"amounts", "percents"}:
            return units.quota_of(_amounts(given))
        if structs:
            return self._struct(node, given, _pick_by_tag(given, structs), path)
        for choice in choices:
            if unit_of(choice) == "resources":
                return units.resources_of(_amounts(given))
            if unit_of(choice) == "event":
                return {
                    name: self._child(*entry, _type_info(EVENT_FIELDS.get(name, str)), (*path, name))
                    for name, entry in given.items()
                }
            if isinstance(choice, types.DictType):
                return {name: self._child(*entry, choice.value_type, (*path, name)) for name, entry in given.items()}
            if isinstance(choice, types.VarTupleType) and isinstance(choice.item_type, types.StructType):
                return (self._child(node, node, choice.item_type, (*path, "0")),)  # a list of one
        raise ValueError(f"expected {_describe(choices)}, not a mapping")

    def _sequence(self, node: Node, choices: tuple[types.Type, ...], path: Path) -> Any:
        if _offers(choices, "choice"):
            return self._mapping(_spelled_out(node, distribution="choice", of=node), choices, path)
        for choice in map(_bare, choices):
            if isinstance(choice, types.VarTupleType):
                items = enumerate(node.value)
                return tuple(self._child(item, item, choice.item_type, (*path, str(index))) for index, item in items)
        raise ValueError(f"expected {_describe(choices)}, not a list")

    def _scalar(self, node: Node, choices: tuple[types.Type, ...], path: Path) -> Any:
        text = node.value
        if is_null(node):
            if any(isinstance(choice, types.NoneType) for choice in choices):
                return None
            if len(choices) == 1 and isinstance(choices[0], types.StructType | types.DictType):
                return self._mapping(MappingNode(UNTAGGED, [], node.start_mark), choices, path)
            if isinstance(choices[0], types.VarTupleType):
                return ()
            raise ValueError("a value is missing" + f"; a name such as {text} needs quotes" * bool(text))
        if ".." in text and _offers(choices, "uniform"):
            low, _, high = (part.strip() for part in text.partition(".."))
            return self._mapping(_spelled_out(node, distribution="uniform", min=low, max=high), choices, path)
        words = [word for choice in choices if isinstance(choice, types.LiteralType) for word in choice.values]
        if text.lower() in words:
            return text.lower()
        try:
            return self._text(node, choices, path)
        except ValueError as error:
            hint = did_you_mean(text, map(str, words))
            if words and not hint and len(choices) > 1 and not str(error).startswith("expected"):
                hint = f"; it can also be {_either(words)}"
            raise ValueError(f"{error}{hint}") from None

    def _text(self, node: Node, choices: tuple[types.Type, ...], path: Path) -> Any:
        text = node.value
        for choice in choices:
            kind = unit_of(choice) or type(choice)
            if kind == "duration" and self.bare_milliseconds and units.is_number(text):
                return int(units.parse_number(text))
            if kind in _PARSERS:
                return _PARSERS[kind](text)
            if kind is types.BoolType and text.lower() in ("true", "false"):
                return text.lower() == "true"
            if isinstance(choice, types.StructType) and choice.cls is Quota:
                return units.parse_quota(text)
        for choice in choices:
            if isinstance(choice, types.VarTupleType) and isinstance(choice.item_type, types.StrType):
                return tuple(name.strip() for name in text.split(","))
        raise ValueError(f"expected {_describe(choices)}, not {text!r}")

    def _struct(self, node: Node, given: dict[str, tuple[Node, Node]], struct: types.StructType, path: Path) -> Any:
        fields = {field.encode_name: field for field in struct.fields}
        values = {}
        for name, (key, value) in given.items():
            if name in fields:
                values[name] = self._child(key, value, fields[name].type, (*path, name))
            elif name != struct.tag_field:
                raise LineError(
                    line_of(key), _unknown_key(name, struct, in_braces=bool(getattr(node, "flow_style", False)))
                )
        for name, field in fields.items():
            if field.required and name not in values:
                raise ValueError(f"{name!r} is missing")
        try:
            return msgspec.convert(values, struct.cls)
        except msgspec.ValidationError as error:
            match = re.fullmatch(r"Expected `\w+(?: \| \w+)*` (.*) - at `\$\.(\w+).*`", str(error))
            if match is None:  # fields contradict each other: point at one that the message names
                named = [given[word][0] for word in re.findall(r"\w+", str(error)) if word in given]
                line = line_of(named[0]) if named else self.lines.get(path, line_of(node))
                raise LineError(line, f"{_label(path)}{error}") from None
            value = given[match[2]][1]
            raise LineError(line_of(value), f"{match[2]}: {_bound(match[1], value, fields[match[2]].type)}") from None


def _choices(wanted: types.Type) -> tuple[types.Type, ...]:
    return wanted.types if isinstance(wanted, types.UnionType) else (wanted,)


def _bare(choice: types.Type) -> types.Type:
    return choice.type if isinstance(choice, types.Metadata) else choice


def unit_of(choice: types.Type) -> str | None:
    return choice.extra.get("unit") if isinstance(choice, types.Metadata) and choice.extra else None


def _amounts(given: dict[str, tuple[Node, Node]]) -> Iterator[tuple[str, str]]:
    for kind, (_, amount) in given.items():
        if not isinstance(amount, ScalarNode) or not amount.value:
            raise LineError(line_of(amount), f"{kind!r} needs an amount, as in {{memory: 4 GiB, vcores: 2}}")
        yield units.resource_type(kind), amount.value


def _offers(choices: tuple[types.Type, ...], tag: str) -> bool:
    return any(isinstance(choice, types.StructType) and choice.tag == tag for choice in choices)


def _spelled_out(short: Node, **given: str | Node) -> Node:
    """The mapping for which a distribution's short form stands: `10s..1m` is uniform, and a list is a choice."""

    def node(value: str | Node) -> Node:
        return ScalarNode(UNTAGGED, value, short.start_mark) if isinstance(value, str) else value

    return MappingNode(UNTAGGED, [(node(key), node(value)) for key, value in given.items()], short.start_mark)


def _pick_by_tag(given: dict[str, tuple[Node, Node]], structs: list[types.StructType]) -> types.StructType:
    field = structs[0].tag_field
    if field is None:
        return structs[0]
    by_tag = {str(struct.tag): struct for struct in structs}
    node = given[field][1] if field in given else None
    if not isinstance(node, ScalarNode):
        raise ValueError(f"{field!r} is missing: it can be {_either(by_tag)}")
    if node.value.lower() not in by_tag:
        hint = did_you_mean(node.value, by_tag) or f": it can be {_either(by_tag)}"
        raise LineError(line_of(node), f"unknown {field} {node.value!r}{hint}")
    return by_tag[node.value.lower()]


def _unknown_key(name: str, struct: types.StructType, in_braces: bool) -> str:
    if in_braces and name[:1].isdigit():
        return f"unknown key {name!r}; between {{ and }}, a value that has a comma needs quotes"
    for field in struct.fields:
        if isinstance(field.type, types.StructType) and any(inner.name == name for inner in field.type.fields):
            return f"unknown key {name!r} here; it belongs under {field.name!r}"
    valid = [field.encode_name for field in struct.fields]
    return f"unknown key {name!r}" + (did_you_mean(name, valid) or (f"; expected {_either(valid)}" if valid else ""))


def _bound(bound: str, node: Node, wanted: types.Type) -> str:
    """Words msgspec's `>= 1` or `of length <= 14`."""
    if bound == "of length >= 1":
        return "must not be empty"
    if "duration" in map(unit_of, _choices(wanted)) and (number := re.fullmatch(r"([<>]=) ([1-9]\d*)", bound)):
        bound = f"{number[1]} {units.format_duration(int(number[2]))}"
    worded = bound.replace(">=", "at least").replace("<=", "at most").replace(">", "above").removesuffix(".0")
    return f"must be {worded}" + (f", not {node.value}" if isinstance(node, ScalarNode) else "")


def _describe(choices: tuple[types.Type, ...]) -> str:
    forms: list[object] = []
    for choice in choices:
        match unit_of(choice) or choice:
            case "resources":
                forms.append("resources such as '4 GiB, 2 vcores'")
            case "duration":
                forms.append("a duration")
            case types.LiteralType(values=words):
                forms += words
            case types.BoolType():
                forms += ["true", "false"]
            case types.StrType() | "policy" | "fitness":
                forms.append("a name")
            case types.VarTupleType():
                forms.append("a list")
            case types.StructType() | types.DictType() | "event":
                forms.append("a mapping")
            case types.NoneType():
                pass
            case _:
                forms.append("a number")
    return _either(dict.fromkeys(forms))


def _either(words: Iterable[object]) -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} or {last}" if others else last


def _label(path: Path) -> str:
    """The key to which a message applies."""
    return next((f"{part}: " for part in reversed(path) if not part.isdigit()), "")
