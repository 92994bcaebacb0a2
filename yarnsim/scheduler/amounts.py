"""Resource vectors: an unboxed integer per type, memory first and vcores second. Results are written in place."""

from typing import Final, TypeAlias

from librt.vecs import vec
from mypy_extensions import i64

Amounts: TypeAlias = "vec[i64]"  # in quotes because compiled code cannot evaluate it

MEMORY: Final = 0
VCORES: Final = 1
FITS: Final = -1


def filled(types: i64, value: i64) -> Amounts:
    return vec[i64]([value] * types)


def clone(amounts: Amounts) -> Amounts:
    return amounts[:]


def by_name(names: tuple[str, ...], amounts: Amounts) -> dict[str, int]:
    return {names[kind]: amounts[kind] for kind in range(len(amounts))}


def from_names(names: tuple[str, ...], resources: dict[str, int]) -> Amounts:
    return vec[i64]([resources.get(name, 0) for name in names])


def copy(target: Amounts, source: Amounts) -> None:
    for kind in range(len(target)):
        target[kind] = source[kind]


def clear(target: Amounts) -> None:
    for kind in range(len(target)):
        target[kind] = 0


def add(target: Amounts, amounts: Amounts, times: i64) -> None:
    for kind in range(len(target)):
        target[kind] += amounts[kind] * times


def deduct(target: Amounts, amounts: Amounts, times: i64) -> None:
    """Hadoop's `subtractFromNonNegative`, which stops only memory and vcores at zero."""
    add(target, amounts, -times)
    target[MEMORY] = max(target[MEMORY], 0)
    target[VCORES] = max(target[VCORES], 0)


def first_short(size: Amounts, space: Amounts) -> i64:
    """The first type of which `space` has too little, or FITS."""
    for kind in range(len(size)):
        if size[kind] > space[kind]:
            return kind
    return FITS


def fits(size: Amounts, space: Amounts) -> bool:
    return first_short(size, space) == FITS


def equal(one: Amounts, other: Amounts) -> bool:
    for kind in range(len(one)):
        if one[kind] != other[kind]:
            return False
    return True


def is_zero(amounts: Amounts) -> bool:
    for amount in amounts:
        if amount != 0:
            return False
    return True
