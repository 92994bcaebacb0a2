"""Names for the code and for a run, which change whenever a result could."""

import sys
from functools import cache
from hashlib import sha256
from inspect import getfile, unwrap
from pathlib import Path
from typing import Final

from msgspec import msgpack

import yarnsim
from yarnsim.model.plugins import BUILT_IN, METHODS, Kind, plugin_class
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import Reload

_DECIDING_PACKAGES: Final = ("model", "scheduler", "simulation", "formats", "analysis")


@cache
def code_fingerprint(suffixes: tuple[str, ...] = (".py",)) -> str:
    """By default of the sources, so that compiled and interpreted installs of one version agree."""
    top, digest = Path(yarnsim.__file__).parent, sha256()
    paths = [*top.iterdir(), *(path for package in _DECIDING_PACKAGES for path in (top / package).rglob("*"))]
    for name, path in sorted((path.relative_to(top).as_posix(), path) for path in paths if path.suffix in suffixes):
        digest.update(name.encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def run_key(scenario: Scenario) -> str:
    """A scenario holds values and never paths, so this covers the content of every input, though not a plugin's."""
    code = f"{sys.version} {code_fingerprint(('.py', '.so'))}"
    return sha256(code.encode() + msgpack.encode(scenario)).hexdigest()


def plugins_fingerprint(scenario: Scenario) -> str:
    """Of the files that define the plugins that it names. Empty if it names none."""
    configs = [scenario.config, *(step.queues for step in scenario.steps if type(step) is Reload and step.queues)]
    named: set[tuple[Kind, str]] = set()
    for config in configs:
        named |= {("fitness", config.packing.fitness), ("policy", config.defaults.policy)}
        named |= {("policy", queue.policy) for _, queue in config.walk() if queue.policy}
    methods = (
        getattr(plugin_class(kind, name), METHODS[kind]) for kind, name in sorted(named) if name not in BUILT_IN[kind]
    )
    return "".join(sha256(Path(getfile(unwrap(method))).read_bytes()).hexdigest() for method in methods)
