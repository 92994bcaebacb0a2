"""Inputs in which one number is zero, negative, NaN, infinite, tiny, huge, or at the edge of what its field takes."""

import copy
import json
import re
from annotationlib import get_annotations
from importlib import import_module
from random import Random

from msgspec import Struct
from msgspec import inspect as types
from msgspec.structs import replace

from support import documents, samples
from support.capped import Case
from yarnsim.analysis.goals import GoalsFile
from yarnsim.cli.main import cli
from yarnsim.formats.readers import READERS
from yarnsim.formats.script import WrittenStep
from yarnsim.formats.yaml_inputs import WorkloadFile
from yarnsim.model.values import Record

ROOTS = types.multi_type_info([WorkloadFile, tuple[WrittenStep, ...]])
_ANYWHERE = (
    "0",
    "-1",
    "NaN",
    "Infinity",
    "1e-300",
    "1e308",
    *map(str, (2**31 - 1, 2**41, 2**63 - 1, -(2**63), 10**40)),
)
_WORK = {(kind, "count") for kind in ("Stage", "StagePattern", "Generator", "NodeGroup")}
_SUFFIXES = {"duration": "ms", "rate": "/h"}
_COMMANDS = {  # not those that use the network
    "run": "usual --out out",
    "why": "usual --app second",
    "check": "in",
    "plan": "usual --job first",
    "sweep": "usual --vary tradeoff=0,1 --seeds 1 --jobs 1",
    "tune": "usual --queues in --goals goals -o out.yaml --trials 2 --seeds 1 --jobs 1",
}
_OPTIONS = {
    "--nodes": "{}",
    "--node-size": "{} MiB, {} vcores",
    "--tradeoff": "{}",
    "--seed": "{}",
    "--scale": "{}",
    "--window": "{}s..",
}


class Place(Struct, frozen=True):
    """Where a number stands, or could stand, in a document."""

    path: tuple
    field: tuple  # the name of the class, and its own
    kind: types.IntType | types.FloatType
    unit: str | None

    def legal_edges(self):
        kind = self.kind
        edges = {0, 1, kind.ge, kind.le, *([1e-300] if isinstance(kind, types.FloatType) else [])} - {None}
        return sorted(filter(self.takes, edges))

    def illegal(self):
        beyond = [bound + step * max(1, abs(bound) // 10**9) for bound, step in self._bounds()]
        return [*beyond, *(each for each in (0, -1, 2**63, 1e308) if not self.takes(each)), "NaN", "Infinity"]

    def takes(self, number):
        is_above = self.kind.gt is None or number > self.kind.gt
        return is_above and all((number - bound) * step <= 0 for bound, step in self._bounds())

    def _bounds(self):
        return [(bound, step) for bound, step in ((self.kind.ge, -1), (self.kind.le, 1)) if bound is not None]


def places(value, kind, path=(), field=(), unit=None):
    """Walks a document and its type side by side. A field that is left out counts too."""
    match kind:
        case types.UnionType():
            for each in kind.types:
                yield from places(value, each, path, field, unit)
        case types.Metadata():
            yield from places(value, kind.type, path, field, (kind.extra or {}).get("unit"))
        case types.IntType() | types.FloatType():
            yield Place(path, field, kind, unit)
        case types.StructType() if isinstance(value, dict) and value.get(kind.tag_field) == kind.tag:
            for each in kind.fields:
                yield from places(value.get(each.name), each.type, (*path, each.name), name_of(kind, each))
        case types.DictType() if isinstance(value, dict):
            for key, item in value.items():
                yield from places(item, kind.value_type, (*path, key), field)
        case types.VarTupleType() if isinstance(value, list):
            for index, item in enumerate(value):
                yield from places(item, kind.item_type, (*path, index), field)


def name_of(struct, field):
    """By the class that declares the field."""
    mro = getattr(struct.cls, "__origin__", struct.cls).__mro__
    return next(each.__name__ for each in mro if field.name in get_annotations(each)), field.name


def documents_and_places():
    workload, steps = ROOTS
    for part in documents.WORKLOADS:
        yield documents.USUAL | part, [place for place in places(part, workload) if place.path[0] in part]
    yield documents.STEPS, list(places(documents.STEPS, steps))


def changed(document, numbers, must_refuse=False):
    """`numbers` are pairs of a place and its value. A script becomes JSON Lines, which has no units."""
    document, is_script = copy.deepcopy(document), isinstance(document, list)
    for place, number in sorted(numbers, key=lambda pair: -len(pair[0].path)):
        holder = document
        for key in place.path[:-1]:
            holder = holder[key]
        holder[place.path[-1]] = number if is_script else f"{number}{_SUFFIXES.get(place.unit, '')}"
    text = "\n".join(map(json.dumps, document)) if is_script else json.dumps(document, indent=1)
    subject = "script" if is_script else (document.get("generators") or document["jobs"])[0]["name"]
    label = ", ".join(f"{'.'.join(map(str, place.path))}={number}" for place, number in numbers)
    return replace(samples.case(f"{subject}: {label}", text), must_refuse=must_refuse)


def at_the_edges():
    for document, found in documents_and_places():
        for place in found:
            yield from (changed(document, [(place, number)]) for number in _playable(place))


def at_several_edges(count):
    """Sums and products of the largest values are what could wrap."""
    choices = list(documents_and_places())
    for random in map(Random, range(count)):
        document, found = random.choice(choices)
        found = found + [place for place in places(document, ROOTS[0]) if place.path[0] == "cluster"]
        chosen = {place.path: place for place in random.sample(found, 4)}.values()
        yield changed(
            document, [(place, random.choice(_playable(place)[-1:] * 3 + _playable(place))) for place in chosen]
        )


def _playable(place):
    """The most tasks, jobs or nodes are legal, but a long time's work."""
    return [min(edge, 300) for edge in place.legal_edges()] if place.field in _WORK else place.legal_edges()


def past_the_edges():
    seen = set()
    for document, found in documents_and_places():
        for place in found:
            if (key := (place.field, type(document))) not in seen:
                seen.add(key)
                yield from (changed(document, [(place, number)], must_refuse=True) for number in place.illegal())


def in_other_formats():
    """Each number of each sample in turn."""
    for sample in samples.SAMPLES:
        text = sample.files["in"].decode()
        for found in re.finditer(r"(?<![\w./])[0-9]+(?:\.[0-9]+)?", "" if sample.label in ("jsonl", "yaml") else text):
            before = text[: found.start()]
            for number in _ANYWHERE:
                files = sample.files | {"in": (before + number + text[found.end() :]).encode()}
                yield replace(sample, label=f"{sample.label}: {before[-40:]!r} {number}", files=files)


def in_options():
    for option, form in _OPTIONS.items():
        for number in _ANYWHERE:
            yield samples.case(f"{option} {number}", "", "usual", option, form.replace("{}", number))
    for form, text in samples.TRACES.items():
        for key, values in _assumable(form).items():
            for value in values:
                if (key, value) != ("input_per_map", "1"):  # a map for each byte is legal, and a long time's work
                    yield samples.case(f"{form}: --assume {key}={value}", text, "in", "--assume", f"{key}={value}")


def in_other_commands():
    """The numeric options that `run` does not have, what `compare` and `--vary` take, and goals."""
    shared = {option.name for option in cli.get_command(None, "replay").params}
    forms = ["compare {} 2 usual", "compare weight=1 a.weight={} usual", "compare tradeoff={} tradeoff=1 usual"]
    forms += [f"sweep usual --seeds 1 --jobs 1 --vary {axis}" for axis in ("nodes={}", "a.weight=0..1:{}")]
    for name, start in _COMMANDS.items():
        for option in cli.get_command(None, name).params:
            if option.metavar in ("N", "X", "PART", "TIME") and (option.name not in shared or name == "check"):
                forms.append(f"{name} {start} {option.opts[0]} {{}}{'s' * (option.metavar == 'TIME')}")
    files = samples.case("", samples.QUEUES["queues.yaml"]).files | {"goals": b"goals: [{max_wait: 1h}]"}
    for command in (form.format(number) for form in forms for number in _ANYWHERE):
        yield Case(command, files, tuple(command.split()))
    for place in places({"goals": [{}]}, types.type_info(GoalsFile)):
        for number in (*place.legal_edges(), *place.illegal()):
            goals = f"goals: [{{{place.path[-1]}: {number}{_SUFFIXES.get(place.unit, '')}}}]"
            yield Case(goals, files | {"goals": goals.encode()}, ("compare", "2", "3", "usual", "--goals", "goals"))


def _assumable(form):
    module = import_module("yarnsim.formats.workflows.tasks" if form in ("dax", "wfformat") else READERS[form])
    mappings = [each for name, each in vars(module).items() if name.endswith("Mapping")]
    found = {}
    for mapping in (types.type_info(each) for each in mappings if issubclass(each, Record)):
        sizes = {field.name: {"memory": 0} for field in mapping.fields}
        for place in places(sizes, mapping):
            written = "{{memory: {}, vcores: 1}}" if place.path[1:] else "{}" + _SUFFIXES.get(place.unit, "")
            found[place.path[0]] = [written.format(each) for each in (*place.legal_edges(), *place.illegal())]
    return found
