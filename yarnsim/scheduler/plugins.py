"""Adapters that make a user's plain Python class a policy or a fitness. Compiled classes cannot be subclassed."""

import math
from typing import Any, Final, final

from librt.vecs import vec

from yarnsim.model.errors import InputError
from yarnsim.model.plugins import METHODS, Competitor, Kind, plugin_class, plugin_error
from yarnsim.scheduler.amounts import Amounts, by_name
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.fitness import Fitness
from yarnsim.scheduler.policies import Drf, Reordering
from yarnsim.scheduler.sizes import Size

_LONGEST_KEY: Final = 8
_LARGEST_SCORE: Final = 1e200


@final
class _Plugin:
    def __init__(self, kind: Kind, name: str, names: tuple[str, ...], cluster: Amounts) -> None:
        self.title = f"the {kind} {name!r}"
        self.names = names
        self._cluster = cluster
        factory = plugin_class(kind, name)
        self.is_pure = getattr(factory, "pure", False) is True
        try:
            self._method: Any = getattr(factory(), METHODS[kind])
        except Exception as error:
            raise plugin_error(f"{self.title} cannot be created", error) from None

    def call(self, *arguments: object) -> object:
        try:
            return self._method(*arguments)
        except Exception as error:
            raise plugin_error(f"{self.title} failed", error) from None

    def describe(self, item: Contender) -> Competitor:
        names, work = self.names, item.work if isinstance(item, App) else vec[float]()
        return Competitor(
            name=item.name,
            is_app=isinstance(item, App),
            weight=item.weight,
            used=by_name(names, item.usage),
            demand=by_name(names, item.demand),
            cluster=by_name(names, self._cluster),
            work={names[kind]: work[kind] for kind in range(len(work))},
        )


def _as_number(value: object) -> float:
    """NaN for anything that is not one."""
    if isinstance(value, int):
        return float(value) if value.bit_length() < 1024 else math.nan
    return value if isinstance(value, float) else math.nan


@final
class PluginPolicy(Reordering):
    def __init__(self, name: str, drf: Drf, names: tuple[str, ...], cluster: Amounts) -> None:
        super().__init__(name, drf)
        self._plugin = _Plugin("policy", name, names, cluster)
        self.reads_demand = True
        self.is_pure = self._plugin.is_pure
        self.is_volatile = not self.is_pure

    def reorder(self, item: Contender) -> None:
        key = self._plugin.call(self._plugin.describe(item))
        parts = [_as_number(part) for part in key] if isinstance(key, tuple) else [_as_number(key)]
        if not 0 < len(parts) <= _LONGEST_KEY or any(math.isnan(part) for part in parts):
            wanted = f"a number or a tuple of up to {_LONGEST_KEY} numbers"
            raise InputError(f"{self._plugin.title} gave {key!r} as the key of {item.name}, where {wanted} is needed")
        parts += [0.0] * (max(_LONGEST_KEY, len(self.capacity)) - len(parts))
        item.lead, item.second, item.rest = parts[0], parts[1], vec[float](parts[2:])

    def weighted_share(self, item: Contender) -> float:
        """Its key need not be a share, so all siblings lie within the band."""
        return 0.0


@final
class PluginFitness(Fitness):
    def __init__(self, name: str, names: tuple[str, ...], cluster: Amounts) -> None:
        super().__init__()
        self._plugin = _Plugin("fitness", name, names, cluster)
        self.depends_on_app = True
        self.is_pure = self._plugin.is_pure

    def of_request(self, size: Size, penalty: float, app: App, node: Node) -> float:
        plugin = self._plugin
        free, capacity = by_name(plugin.names, node.free), by_name(plugin.names, node.capacity)
        given = plugin.call(dict(size.named), free, capacity, plugin.describe(app))
        score = _as_number(given)
        if not abs(score) < _LARGEST_SCORE:
            raise InputError(
                f"{plugin.title} gave {given!r} as the score of {app.name}, where a finite number is needed"
            )
        return score - abs(score) * penalty
