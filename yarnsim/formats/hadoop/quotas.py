"""Resource strings, such as `1024 mb, 2 vcores`, `50%` and `memory-mb=1024, vcores=2`."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from yarnsim.formats.hadoop.java import INT_MAX, LONG_MAX, excerpt, parse_int, parse_long, split, trim
from yarnsim.model.limits import MAX_PERCENT, UNLIMITED
from yarnsim.model.values import EVERY_TYPE, MEMORY, VCORES, Quota

MEMORY_MB = "memory-mb"

Noting = Callable[[str, str], None]  # takes a message and its rule

_FORMS = "write '1024 mb, 2 vcores', 'memory-mb=1024, vcores=2' or '50%'"


def hadoop_name(kind: str) -> str:
    return MEMORY_MB if kind == MEMORY else kind


def parse_quota(text: str, custom_types: Sequence[str], *, is_maximum: bool, note: Noting) -> Quota:
    """Follows `FairSchedulerConfiguration.parseResourceConfigValue`. Raises ValueError where that fails."""
    if "=" in text:
        values = _new_style_values(text, custom_types)
        if "%" in text:
            return _new_style_percents(values, custom_types)
        return _new_style_amounts(values, is_maximum, note)
    lower = text.lower()
    parts = split(lower, ",")
    if "%" in text and len(parts) == 1:
        return Quota(percents={EVERY_TYPE: _percent(trim(parts[0]))})

    # The old syntax cannot name a custom type, and gives each 0 even in a maximum.
    zeros = dict.fromkeys(custom_types if is_maximum else (), 0)
    if "%" in text:
        percents = {kind: _percent(_part(parts, word), word) for kind, word in ((MEMORY, "memory"), (VCORES, "cpu"))}
        quota = Quota(percents=percents | zeros)
    else:
        quota = Quota(amounts=_old_style_amounts(lower, parts, note) | zeros)
    if zeros:
        note(
            f"this syntax allows 0 of {', '.join(zeros)}; name every type, as in 'memory-mb=1024, vcores=2, ...'",
            "zeroed-resource",
        )
    return quota


def format_minimum(quota: Quota) -> str:
    return _pairs(quota.amounts or {MEMORY: 0})


def format_maximum(quota: Quota, resource_types: Sequence[str]) -> str:
    """The quota has amounts or percentages. Beside percentages, an amount can only be 0."""
    if not quota.percents:
        # Left out, vcores are -1 to Hadoop, which is also the only way to say -1.
        amounts = {kind: amount for kind, amount in ({VCORES: INT_MAX} | quota.amounts).items() if amount >= 0}
        return _pairs(amounts or {MEMORY: LONG_MAX})
    given = quota.percents | quota.amounts
    percents = {kind: f"{Decimal(str(given.get(kind, given.get(EVERY_TYPE, 100)))):f}%" for kind in resource_types}
    return percents[MEMORY] if given.keys() == {EVERY_TYPE} else _pairs(percents)


def _pairs(values: Mapping[str, object]) -> str:
    ordered = sorted(values, key=lambda kind: kind != MEMORY)
    return ", ".join(f"{hadoop_name(kind)}={values[kind]}" for kind in ordered)


def _new_style_values(text: str, custom_types: Sequence[str]) -> list[tuple[str, str]]:
    kinds = {hadoop_name(kind): kind for kind in (MEMORY, VCORES, *custom_types)}
    values = []
    for part in split(text, ","):
        sides = [trim(side) for side in split(part, "=")]
        if len(sides) != 2:
            raise ValueError(f"{excerpt(trim(part))} is not of the form name=value")
        if sides[0] not in kinds:
            raise ValueError(
                f"{excerpt(sides[0])} is not a resource type; there are {', '.join(kinds)}, "
                "and yarn.resource-types in yarn-site.xml declares more"
            )
        values.append((kinds[sides[0]], sides[1]))
    return values


def _new_style_percents(values: list[tuple[str, str]], custom_types: Sequence[str]) -> Quota:
    if not all("%" in value for _, value in values):
        raise ValueError("if one value is a percentage, all must be")
    percents = {kind: _percent(value) for kind, value in values}
    if len(percents) < 2 + len(custom_types):
        percents[EVERY_TYPE] = 100.0
    return Quota(percents=percents)


def _new_style_amounts(values: list[tuple[str, str]], is_maximum: bool, note: Noting) -> Quota:
    amounts = {kind: min(_not_negative(parse_long(value)), UNLIMITED) for kind, value in values}
    if not is_maximum:
        return Quota(amounts=amounts)
    if VCORES not in amounts:
        # Hadoop narrows its "unlimited", 2^63 - 1, to 32 bits.
        amounts[VCORES] = -1
        note("with vcores left out, Hadoop allows -1 of them rather than any number; add vcores=N", "zeroed-resource")
    if amounts[VCORES] >= INT_MAX:
        del amounts[VCORES]
    return Quota(amounts={kind: amount for kind, amount in amounts.items() if amount < UNLIMITED})


def _old_style_amounts(text: str, parts: list[str], note: Noting) -> dict[str, int]:
    if len(parts) != 2:
        parts = re.findall(r"-?(?<!\d)\d++(?:\.\d*+)?\s*+[a-z]+\s*", text, re.ASCII)
    if len(parts) != 2:
        raise ValueError(f"{excerpt(text)} does not give memory and vcores; {_FORMS}")
    amounts = {}
    for kind, unit in ((MEMORY, "mb"), (VCORES, "vcores")):
        part = _part(parts, unit)
        match = re.match(rf"(-?\d+)(\.\d*)?\s*{unit}", part, re.ASCII)
        if match is None:
            raise ValueError(f"{excerpt(part)} is not a number of {unit}")
        amounts[kind] = _not_negative(parse_int(match[1]))
    if re.search(r"\d,\d{3}|\d\.0*+[1-9]", text):
        note(f"Hadoop reads {excerpt(text)} as {amounts[MEMORY]} mb, {amounts[VCORES]} vcores", "misread")
    return amounts


def _part(parts: list[str], word: str) -> str:
    for part in parts:
        if word in part:
            return trim(part)
    raise ValueError(f"no value is given in {word!r}; {_FORMS}")


def _percent(text: str, word: str = "") -> float:
    match = re.fullmatch(rf"(-?\d+(?:\.\d*)?)\s*%\s*{word}", text, re.ASCII)
    if match is None:
        raise ValueError(f"{excerpt(text)} is not a percentage such as '{f'50% {word}'.strip()}'")
    if float(match[1]) < 0:
        raise ValueError(f"{excerpt(text)} is negative")
    return min(abs(float(match[1])), MAX_PERCENT)


def _not_negative(amount: int) -> int:
    if amount < 0:
        raise ValueError(f"{amount} is negative")
    return amount
