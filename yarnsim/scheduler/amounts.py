"""Resource vectors. Results are written in place."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

MEMORY: Final = 0
VCORES: Final = 1
FIRST_OTHER: Final = 2
FITS: Final = -1


@final
class Amounts:  # not `acyclic`: mypyc corrupts memory when it frees such an object deep inside a chain
    """An unboxed integer per resource type, indexed from MEMORY.

    The two types that every cluster has are fields, which makes the operations below several times quicker than a
    loop over one vector with its bounds checks.
    """

    def __init__(self, memory: i64, vcores: i64, others: vec[i64]) -> None:
        self.memory = memory
        self.vcores = vcores
        self.others = others

    def __len__(self) -> int:
        return FIRST_OTHER + len(self.others)

    def __getitem__(self, kind: i64) -> i64:
        if kind == MEMORY:
            return self.memory
        return self.vcores if kind == VCORES else self.others[kind - FIRST_OTHER]

    def __setitem__(self, kind: i64, amount: i64) -> None:
        if kind == MEMORY:
            self.memory = amount
        elif kind == VCORES:
            self.vcores = amount
        else:
            self.others[kind - FIRST_OTHER] = amount


def kinds(amounts: Amounts) -> i64:
    """Like `len`, but unboxed."""
    return FIRST_OTHER + len(amounts.others)


def filled(types: i64, value: i64) -> Amounts:
    return Amounts(value, value, vec[i64]([value] * (types - FIRST_OTHER)))


def clone(amounts: Amounts) -> Amounts:
    result = filled(kinds(amounts), 0)
    copy(result, amounts)
    return result


def by_name(names: tuple[str, ...], amounts: Amounts) -> dict[str, int]:
    return {names[kind]: amounts[kind] for kind in range(kinds(amounts))}


def from_names(names: tuple[str, ...], resources: dict[str, int]) -> Amounts:
    result = filled(len(names), 0)
    for kind in range(kinds(result)):
        result[kind] = resources.get(names[kind], 0)
    return result


def copy(target: Amounts, source: Amounts) -> None:
    target.memory = source.memory
    target.vcores = source.vcores
    for other in range(len(target.others)):
        target.others[other] = source.others[other]


def clear(target: Amounts) -> None:
    target.memory = 0
    target.vcores = 0
    for other in range(len(target.others)):
        target.others[other] = 0


def add(target: Amounts, amounts: Amounts, times: i64) -> None:
    target.memory += amounts.memory * times
    target.vcores += amounts.vcores * times
    if len(target.others) > 0:
        _add_others(target.others, amounts.others, times)


def _add_others(target: vec[i64], amounts: vec[i64], times: i64) -> None:
    for other in range(len(target)):
        target[other] += amounts[other] * times


def deduct(target: Amounts, amounts: Amounts, times: i64) -> None:
    """Hadoop's `subtractFromNonNegative`, which stops only memory and vcores at zero."""
    add(target, amounts, -times)
    target.memory = max(target.memory, 0)
    target.vcores = max(target.vcores, 0)


def first_short(size: Amounts, space: Amounts) -> i64:
    """The first type of which `space` has too little, or FITS."""
    if size.memory > space.memory:
        return MEMORY
    if size.vcores > space.vcores:
        return VCORES
    if len(size.others) == 0:
        return FITS
    return _first_other_short(size.others, space.others)


def _first_other_short(size: vec[i64], space: vec[i64]) -> i64:
    for other in range(len(size)):
        if size[other] > space[other]:
            return FIRST_OTHER + other
    return FITS


def fits(size: Amounts, space: Amounts) -> bool:
    return first_short(size, space) == FITS


def equal(one: Amounts, other: Amounts) -> bool:
    return one.memory == other.memory and fits(one, other) and fits(other, one)


def is_zero(amounts: Amounts) -> bool:
    if amounts.memory != 0 or amounts.vcores != 0:
        return False
    for amount in amounts.others:
        if amount != 0:
            return False
    return True
