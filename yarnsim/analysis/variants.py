"""One workload under other settings and seeds."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.analysis.changes import setting_name, setting_path, setting_text, with_setting
from yarnsim.analysis.slowdowns import with_other_phases
from yarnsim.formats.clusters import choose_cluster, cluster_of
from yarnsim.formats.config import checked
from yarnsim.formats.loading import LoadedScenario, load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LoadedConfig, Resolver, Uploaded
from yarnsim.formats.units import is_number, parse_fraction, parse_integer
from yarnsim.model.errors import InputError
from yarnsim.model.generating import node_steps
from yarnsim.model.limits import MAX_SWEEP_RUNS
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode, Advance, AnyStep, Run, SetTradeoff, Submit

TRADEOFF: Final = "tradeoff"
# Beside the settings of a queue file, these options of a run can vary.
CLUSTER_OPTIONS: Final = ("nodes", "node_size", "cluster")
OPTIONS: Final = (*CLUSTER_OPTIONS, "scale", "queues", "site")

_STEPS_IN_RANGE: Final = 10


class Axis(Struct, frozen=True):
    """A setting, and the values to try."""

    name: str
    values: tuple[str, ...]


def parse_axis(text: str) -> Axis:
    """NAME=A,B,C, with `;` between values that have commas, or NAME=FROM..TO[:STEP]."""
    name, _, listed = (part.strip() for part in text.partition("="))
    values = [value.strip() for value in listed.split(";" if ";" in listed else ",") if value.strip()]
    if not name or not values:
        raise InputError(f"expected a setting and its values, as in nodes=10,20 or tradeoff=0..1:0.25, not {text!r}")
    return Axis(name, tuple(dict.fromkeys(each for value in values for each in _spelled_out(name, value))))


def _spelled_out(name: str, value: str) -> list[str]:
    """A range's numbers may share a unit, as in 30s..120s:30s."""
    match = re.fullmatch(r"([\d.]+?)\s*([^\d\s.:]*)\s*\.\.\s*([\d.]+)\s*\2(?:\s*:\s*([\d.]+)\s*\2)?", value)
    if match is None or not all(is_number(number) for number in match.group(1, 3, 4) if number):
        if re.match(r"[\d.]*\d\s*[^\d\s./]*\s*\.\.", value):
            raise InputError(f"{name}: {value!r} is not a range such as 10..50:10 or 30s..120s:30s, in one unit")
        return [value]
    first, last = Decimal(match[1]), Decimal(match[3])
    span = abs(last - first)
    step = Decimal(match[4]) if match[4] else span / _STEPS_IN_RANGE or Decimal(1)
    if not match[4] and span > 1 and "." not in match[1] + match[3]:
        step = max(step.to_integral_value(), Decimal(1))
    if not step or span / step >= MAX_SWEEP_RUNS:
        raise InputError(f"{name}: the range {value} has more than {MAX_SWEEP_RUNS:,} values")
    numbers = [first + (step * index).copy_sign(last - first) for index in range(int(span / step) + 1)]
    return [f"{number.normalize():f}{match[2]}" for number in dict.fromkeys((*numbers, last))]


class Variants:
    """Makes scenarios that face the same jobs for the same seed, whatever their settings."""

    def __init__(self, load: Callable[[RunOptions], LoadedScenario], options: RunOptions) -> None:
        self.options = options
        self.given = load(options)
        self._load = load
        self._loaded: dict[tuple[object, ...], LoadedScenario] = {(self.given.scenario.seed,): self.given}

    @classmethod
    def of_files(cls, name: str, resolver: Resolver, options: RunOptions | None = None) -> Variants:
        return cls(lambda varied: load_scenario(name, resolver, varied), options or RunOptions())

    @classmethod
    def of_scenario(cls, scenario: Scenario) -> Variants:
        """Its jobs are already drawn, so another seed gives them only other heartbeat phases."""
        return cls(lambda varied: _reloaded(scenario, varied), RunOptions())

    def full_name(self, name: str) -> str:
        option = name.replace("-", "_")
        return option if option in OPTIONS else setting_name(setting_path(self.given.scenario.config, name))

    def named_in_full(self, axes: Sequence[Axis]) -> list[Axis]:
        named = [Axis(self.full_name(axis.name), axis.values) for axis in axes]
        for name, count in Counter(axis.name for axis in named).items():
            if count > 1:
                raise InputError(f"{name} is varied twice")
        return named

    def given_value(self, name: str) -> str | None:
        """Of a setting or an option, by its full name. None if it is not set."""
        if name == "nodes":
            return str(_count_nodes(self.given.scenario))
        if name in OPTIONS:
            return None if (value := getattr(self.options, name)) is None else str(value)
        return setting_text(self.given.scenario.config, name)

    def loaded(self, settings: Mapping[str, str], seed: int | None = None) -> LoadedScenario:
        """With those of the settings that are options of a run."""
        seed = self.given.scenario.seed if seed is None else seed
        varied: dict[str, Any] = {name: _option(name, settings[name]) for name in OPTIONS if name in settings}
        key = (seed, *varied.items())
        if key not in self._loaded:
            replaced = CLUSTER_OPTIONS if "cluster" in varied else ("cluster",) * bool(varied.keys() & CLUSTER_OPTIONS)
            options = replace(self.options, **dict.fromkeys(replaced) | varied, seed=seed)
            loaded = self._load(options)
            # A cluster that was sized to suit the jobs must not change with the seed or the queues.
            count = _count_nodes(self.given.scenario)
            if not (options.nodes or options.cluster) and _count_nodes(loaded.scenario) != count:
                loaded = self._load(replace(options, nodes=count))
            self._loaded[key] = loaded
        return self._loaded[key]

    def assumptions(self, settings: Mapping[str, str]) -> list[str]:
        """Those that hold for every seed."""
        return [text for text in self.loaded(settings).assumptions if "(--seed)" not in text]

    def scenario(self, settings: Mapping[str, str], seed: int | None = None) -> Scenario:
        settings = {self.full_name(name): value for name, value in settings.items()}
        base = self.loaded(settings, seed).scenario
        config, steps = base.config, base.steps
        for name, value in settings.items():
            if name not in OPTIONS:
                config = with_setting(config, name, value)
        if config is base.config:
            return base
        try:
            checked(LoadedConfig(replace(config, strict=False)), "", base.resource_types())
        except InputError as error:
            raise InputError(error.cause) from None
        if TRADEOFF in settings:
            steps = (SetTradeoff(value=config.tradeoff), *(step for step in steps if type(step) is not SetTradeoff))
        old, new = base.config.scheduler.heartbeat_interval, config.scheduler.heartbeat_interval
        if new != old:
            steps = tuple(replace(s, phase=s.phase % old * new // old) if type(s) is AddNode else s for s in steps)
        return replace(base, config=config, steps=steps)


def check_run_count(runs: int) -> None:
    if not 0 < runs <= MAX_SWEEP_RUNS:
        raise InputError(f"that would be {runs:,} runs, and a sweep or a search has from 1 to {MAX_SWEEP_RUNS:,}")


def opening(scenario: Scenario) -> list[AnyStep]:
    """The steps that set the scene, before any app or any time."""
    return list(takewhile(lambda step: type(step) not in (Submit, Run, Advance), scenario.steps))


def _option(name: str, text: str) -> object:
    try:
        return parse_integer(text) if name == "nodes" else parse_fraction(text) if name == "scale" else text
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _count_nodes(scenario: Scenario) -> int:
    return sum(type(step) is AddNode for step in opening(scenario))


def _reloaded(scenario: Scenario, options: RunOptions) -> LoadedScenario:
    if options.queues or options.site or options.cluster or options.scale:
        raise InputError("only settings, nodes and node_size can vary here")
    if options.sets_cluster:
        scene = opening(scenario)
        own = cluster_of([step for step in scene if type(step) is AddNode])
        cluster, _ = choose_cluster(options, Uploaded({}), own, ())
        nodes = node_steps(cluster, scenario.config.scheduler.heartbeat_interval, scenario.seed)
        others = (step for step in scene if type(step) is not AddNode)
        scenario = replace(scenario, steps=(*nodes, *others, *scenario.steps[len(scene) :]))
    if options.seed not in (None, scenario.seed):
        scenario = with_other_phases(replace(scenario, seed=options.seed), "seed")
    return LoadedScenario(
        scenario=scenario,
        kind="script",
        assumptions=(),
        notes=(),
        queues_name=None,
        config_origins={},
        locate=lambda _: None,
    )
