"""Quantities as people write them. Each parser raises ValueError, and reads back exactly what its formatter wrote."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Final

from yarnsim.model.limits import MAX_AMOUNT, MAX_PERCENT
from yarnsim.model.values import EVERY_TYPE, MEMORY, VCORES, Quota


def _spellings(table: Mapping[str, int]) -> dict[str, int]:
    return {spelling: size for spellings, size in table.items() for spelling in spellings.split()}


MILLISECONDS: Final = _spellings(
    {
        "ms msec millisecond milliseconds": 1,
        "s sec secs second seconds": 1000,
        "m min mins minute minutes": 60_000,
        "h hr hrs hour hours": 3_600_000,
        "d day days": 86_400_000,
        "w week weeks": 604_800_000,
    }
)
# As in Hadoop, a GB is a GiB.
BYTES: Final = _spellings(
    {
        "b byte bytes": 1,
        "k kb ki kib": 2**10,
        "m mb mi mib": 2**20,
        "g gb gi gib": 2**30,
        "t tb ti tib": 2**40,
        "p pb pi pib": 2**50,
    }
)
_TYPE_WORDS: Final = dict.fromkeys(("memory", "memory-mb", "mem", "ram"), MEMORY) | dict.fromkeys(
    ("vcores", "vcore", "cores", "core", "cpus", "cpu"), VCORES
)
NOTHING: Final = "nothing"

# Patterns are compiled on first use: most runs of a script need none of them.
DIGITS: Final = r"(?:[0-9]{1,30}(?:_[0-9]{3}){0,9}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"
NUMBER: Final = rf"[-+]?{DIGITS}(?:[eE][-+]?[0-9]{{1,3}})?"
_TIME_PART: Final = rf"({DIGITS})\s*([a-z]+)\s*"
TYPE_NAME: Final = r"[A-Za-z][\w./-]*"
_RESOURCE: Final = (
    rf"(?:(?P<key>[^\s,;=]+)\s*=\s*)?(?P<amount>{NUMBER}(?:\s*(?:%|(?i:{'|'.join(BYTES)})(?![\w./=-])))?)"
    rf"(?(key)|(?:\s*(?P<word>{TYPE_NAME})(?![\w./-]|\s*=))?)(?:[\s,;]+|$)"
)


def is_number(text: str) -> bool:
    return re.fullmatch(NUMBER, text) is not None


def parse_number(text: str) -> Decimal:
    if not is_number(text):
        hint = ": write decimals with a point, and thousands with no separator" if "," in text else ""
        raise ValueError(f"{text!r} is not a number{hint}")
    return Decimal(text)


def parse_integer(text: str) -> int:
    number = parse_number(text)
    if number != int(number):
        raise ValueError(f"{text!r} is not a whole number")
    return int(number)


def parse_fraction(text: str) -> float:
    """`0.25` or `25%`."""
    if text.endswith("%"):
        return float(parse_number(text[:-1].rstrip()) / 100)
    return float(parse_number(text))


def parse_duration(text: str) -> int:
    """`30s`, `1.5 min` or `1h30m`, in milliseconds."""
    if is_number(text):
        if Decimal(text):
            raise ValueError(f"{text} needs a unit of time, as in {text}s or {text}ms")
        return 0
    folded = text.lower()
    parts = re.findall(_TIME_PART, folded) if re.fullmatch(f"(?:{_TIME_PART})+", folded) else []
    if not parts or any(unit not in MILLISECONDS for _, unit in parts):
        raise ValueError(f"{text!r} is not a duration such as 500ms, 30s, 1h30m or 2d")
    return round(sum(Decimal(number) * MILLISECONDS[unit] for number, unit in parts))


def parse_rate(text: str) -> float:
    """`120/h`, `2 per minute` or `5/10m`, as a number per hour."""
    match = re.fullmatch(rf"({DIGITS})\s*(?:/|per\b)\s*(.+)", text.lower())
    period = parse_duration(match[2] if match[2][0].isdigit() else f"1{match[2]}") if match else 0
    if not match or not period:
        raise ValueError(f"{text!r} is not a rate such as 120/h or 2/min")
    return float(Decimal(match[1]) * MILLISECONDS["h"] / period)


def parse_bytes(text: str) -> int:
    """`128 MiB`, or a number of bytes."""
    match = re.fullmatch(rf"({NUMBER})\s*([a-z]*)", text.lower())
    if not match or (match[2] or "b") not in BYTES:
        raise ValueError(f"{text!r} is not a size such as 512 MiB or 4 GiB")
    return round(Decimal(match[1]) * BYTES[match[2] or "b"])


def parse_bandwidth(text: str) -> int:
    """`100 MiB/s` or `10 Gbit/s`, in bytes per second. A number alone is that already."""
    if bits := re.fullmatch(rf"({NUMBER})\s*([kmgt]?)(?:bits?/s|bps)", text.lower()):
        return round(Decimal(bits[1]) * Decimal(1000 ** ("", "k", "m", "g", "t").index(bits[2])) / 8)
    match = re.fullmatch(rf"({NUMBER}\s*(?:[KMGTkmgt]i?)?B)\s*/\s*s|({NUMBER})", text)
    if not match:  # also `Gb/s`, by which some mean bits and some bytes
        raise ValueError(f"{text!r} is not a bandwidth such as 100 MiB/s or 10 Gbit/s")
    return parse_bytes(match[1] or match[2])


def parse_amount(kind: str, text: str) -> int:
    """So much of one resource. Memory comes back in MB, which is also what a bare number means."""
    if text.endswith("%"):
        raise ValueError(f"{text} is a percentage, which only a queue's minimum or maximum can be")
    if kind != MEMORY and text[-1:].isalpha():
        raise ValueError(f"{kind} is counted in plain numbers, not as {text!r}: only memory takes a unit")
    return parse_integer(text) if kind != MEMORY or is_number(text) else -(-parse_bytes(text) // 2**20)


def resource_type(key: str) -> str:
    """The type that a key means. Hadoop's own name for memory is `memory-mb`."""
    return _TYPE_WORDS[key.lower()] if key.lower() in (MEMORY, "memory-mb", VCORES) else key


def split_resources(text: str) -> Iterator[tuple[str, str]]:
    """The type and the amount, as written, of each part of `4 GiB, 2 vcores`, `50% memory` or `gpu=1`."""
    position = len(text) if text == NOTHING else 0
    pattern = re.compile(_RESOURCE)
    while position < len(text) or not text:
        match = pattern.match(text, position)
        if match is None:
            raise ValueError(f"{text!r} is not a list of resources such as '4 GiB, 2 vcores'")
        key, amount, word = match.group("key", "amount", "word")
        if key:
            yield resource_type(key), amount
        elif word:
            yield _TYPE_WORDS.get(word.lower(), word), amount
        elif is_number(amount):
            raise ValueError(f"{amount} in {text!r} needs a unit or a type, as in {amount} GiB or {amount} vcores")
        else:
            yield EVERY_TYPE if amount.endswith("%") else MEMORY, amount
        position = match.end()


def _by_type(parts: Iterator[tuple[str, str]]) -> dict[str, str]:
    written: dict[str, str] = {}
    for kind, amount in parts:
        if kind in written:
            raise ValueError(f"{'a percentage of every type' if kind == EVERY_TYPE else kind} is given twice")
        written[kind] = amount
    return written


def resources_of(parts: Iterator[tuple[str, str]]) -> dict[str, int]:
    resources = {kind: parse_amount(kind, amount) for kind, amount in _by_type(parts).items()}
    for kind, amount in resources.items():
        if abs(amount) > MAX_AMOUNT:
            raise ValueError(f"{format_amount(kind, amount)} is over the limit of {MAX_AMOUNT:,} MB or units")
    return resources


def quota_of(parts: Iterator[tuple[str, str]]) -> Quota:
    amounts, percents = {}, {}
    for kind, amount in _by_type(parts).items():
        if amount.startswith("-"):
            raise ValueError(f"a minimum or maximum cannot be negative, as {amount} is")
        if amount.endswith("%"):
            percents[kind] = float(parse_number(amount[:-1].rstrip()))
        else:
            amounts[kind] = parse_amount(kind, amount)
    if max(amounts.values(), default=0) >= 2**63:
        raise ValueError("the amount is too large")
    if max(percents.values(), default=0) > MAX_PERCENT:
        raise ValueError(f"a percentage may be at most {MAX_PERCENT:,.0f}")
    return Quota(amounts=amounts, percents=percents)


def parse_resources(text: str) -> dict[str, int]:
    return resources_of(split_resources(text.strip()))


def parse_quota(text: str) -> Quota:
    return quota_of(split_resources(text.strip()))


def format_duration(milliseconds: int) -> str:
    parts = []
    for unit in ("d", "h", "m"):
        count, milliseconds = divmod(milliseconds, MILLISECONDS[unit])
        if count:
            parts.append(f"{count}{unit}")
    if not parts and 0 < milliseconds < 1000:
        return f"{milliseconds}ms"
    if milliseconds or not parts:
        parts.append(f"{milliseconds / 1000:g}s")
    return "".join(parts)


def format_bytes(size: int) -> str:
    for unit in ("TiB", "GiB", "MiB", "KiB"):
        step = BYTES[unit.lower()]
        if abs(size) >= step and size * 4 % step == 0:
            return f"{Decimal(size) / step} {unit}"
    return f"{size} B"


def format_amount(kind: str, amount: int) -> str:
    """`4 GiB`, `1 vcore` or `2 gpu`."""
    if kind == MEMORY:
        return format_bytes(amount * 2**20) if amount else "0 MiB"
    return "1 vcore" if (kind, amount) == (VCORES, 1) else _labelled(kind, str(amount))


def format_resources(resources: Mapping[str, int]) -> str:
    return ", ".join(format_amount(kind, amount) for kind, amount in resources.items()) or NOTHING


def format_quota(quota: Quota) -> str:
    percents = [_labelled(kind, f"{percent!r}".removesuffix(".0") + "%") for kind, percent in quota.percents.items()]
    amounts = [format_amount(kind, amount) for kind, amount in quota.amounts.items()]
    return ", ".join(percents + amounts) or NOTHING


def _labelled(kind: str, amount: str) -> str:
    if kind == EVERY_TYPE:
        return amount
    misleads = _TYPE_WORDS.get(kind.lower(), kind) != kind or kind.lower() in BYTES
    return f"{kind}={amount}" if misleads or not re.fullmatch(TYPE_NAME, kind) else f"{amount} {kind}"


# By the model's names for its units.
FORMATTERS: Final[dict[str, Callable[[Any], str]]] = {
    "bandwidth": lambda amount: f"{format_bytes(amount)}/s",
    "bytes": format_bytes,
    "duration": format_duration,
    "rate": lambda rate: f"{Decimal(str(rate)):f}/h",
    "resources": format_resources,
}
