"""Policies and fitnesses by name: the built-in ones, and users' own classes. See docs/plugins.md.

A plugin comes from an installed package's entry point or from a file that the command line names, never from an input.
"""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any, Final, Literal
lazy from importlib.metadata import entry_points
lazy from runpy import run_path
lazy from traceback import extract_tb

from msgspec import Struct

from yarnsim.model.errors import InputError, Location, did_you_mean

Kind = Literal["policy", "fitness"]

BUILT_IN: Final[dict[Kind, tuple[str, ...]]] = {
    "policy": ("fair", "drf", "fifo", "mrf", "hdrf"),
    "fitness": ("dot", "cosine", "short", "tetris"),
}
METHODS: Final[dict[Kind, str]] = {"policy": "key", "fitness": "score"}
ENTRY_POINTS: Final = "yarnsim.plugins"
FILES_VARIABLE: Final = "YARNSIM_PLUGINS"  # in the environment, so that the processes of a sweep find them too


class Competitor(Struct, frozen=True, kw_only=True):
    """What a plugin is told of a queue or an app. Resources are by type, memory in MB."""

    name: str
    is_app: bool
    weight: float
    used: dict[str, int]
    demand: dict[str, int]  # as of the last update
    cluster: dict[str, int]
    work: dict[str, float]  # an app's amount x milliseconds over all its tasks; empty for a queue, or if unknown


def use_plugin_file(path: str) -> None:
    path = os.path.abspath(path)  # noqa: PTH100 - importing pathlib would slow every start
    _classes_in(path)
    os.environ[FILES_VARIABLE] = os.pathsep.join(dict.fromkeys([*_files(), path]))


def known_name(kind: Kind, name: str) -> str:
    """The name as the model holds it. Raises ValueError for one that nobody defines."""
    if name.lower() in BUILT_IN[kind]:
        return name.lower()
    names = [*BUILT_IN[kind], *(each.name for each in _plugins(kind))]
    if name not in names:
        hint = did_you_mean(name, names) or f"; expected {', '.join(names)}, or a class that --plugin loads"
        raise ValueError(f"no {kind} is called {name!r}{hint}")
    return name


def plugin_class(kind: Kind, name: str) -> Any:
    found = {each for each in _plugins(kind) if each.name == name}
    if len(found) != 1:
        raise InputError(f"{'more than one' if found else 'no'} plugin defines the {kind} {name!r}")
    return found.pop()


def plugin_error(what: str, error: Exception) -> InputError:
    """Points at the last line of the traceback."""
    if isinstance(error, SyntaxError) and error.filename:
        return InputError(f"{what}: {error.msg}", Location(error.filename, error.lineno))
    last = extract_tb(error.__traceback__)[-1]
    return InputError(f"{what}: {type(error).__name__}: {error}", Location(last.filename, last.lineno))


def _files() -> list[str]:
    return [path for path in os.environ.get(FILES_VARIABLE, "").split(os.pathsep) if path]


def _plugins(kind: Kind) -> Iterator[Any]:
    classes = [*(each for path in _files() for each in _classes_in(path)), *_installed()]
    return (each for each in classes if hasattr(each, METHODS[kind]))


@cache
def _classes_in(path: str) -> list[Any]:
    module = f"yarnsim plugin {path}"
    try:
        defined = run_path(path, run_name=module).values()
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"the plugin cannot be read: {error.strerror}", Location(error.filename or path)) from None
    except Exception as error:
        raise plugin_error("the plugin does not load", error) from None
    classes = [each for each in defined if isinstance(each, type) and each.__module__ == module and _has_method(each)]
    if not classes:
        raise InputError("a plugin needs a class with a `name`, and a method `key` or `score`", Location(path))
    return [_checked(each, Location(path)) for each in classes]


@cache
def _installed() -> list[Any]:
    classes = []
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            loaded = entry.load()
        except Exception as error:
            raise plugin_error(f"the installed plugin {entry.name!r} does not load", error) from None
        classes.append(_checked(loaded, Location(entry.value)))
    return classes


def _has_method(plugin: Any) -> bool:
    return any(hasattr(plugin, method) for method in METHODS.values())


def _checked(plugin: Any, location: Location) -> Any:
    name = getattr(plugin, "name", None)
    if not (isinstance(name, str) and name and _has_method(plugin)):
        raise InputError(f"{plugin.__name__} needs a `name`, and a method `key` or `score`", location)
    if any(name.lower() in names for names in BUILT_IN.values()):
        raise InputError(f"{plugin.__name__} cannot be called {name!r}, which is built in", location)
    return plugin
