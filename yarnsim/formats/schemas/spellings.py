"""What `units` reads, as JSON Schema. Patterns keep to what ECMAScript and Python have in common."""

import re
from collections.abc import Iterable
from typing import Any, Final

from yarnsim.formats.units import BYTES, DIGITS, MILLISECONDS, NOTHING, NUMBER, TYPE_NAME

Schema = dict[str, Any]


def in_any_case(words: Iterable[str]) -> str:
    """A JSON Schema has no way to give flags to a pattern."""
    return f"(?:{re.sub('[a-z]', lambda letter: f'[{letter[0]}{letter[0].upper()}]', '|'.join(words))})"


def text(pattern: str, what: str, *examples: str) -> Schema:
    hint = f"Expected {what}" + (f", as in {' or '.join(map(repr, examples))}." if examples else ".")
    return {"type": "string", "pattern": f"^(?:{pattern})$", "patternErrorMessage": hint}


_TIME_UNIT: Final = in_any_case(MILLISECONDS)
_SIZE_UNIT: Final = in_any_case(BYTES)
_DURATION: Final = rf"(?:{DIGITS}\s*{_TIME_UNIT}\s*)+"
_SIZE: Final = rf"{NUMBER}(?:\s*{_SIZE_UNIT})?"
_PERCENTAGE: Final = rf"{NUMBER}\s*%"


def _amounts(amount: str, named: str, what: str, *examples: str) -> Schema:
    """`4 GiB, 2 vcores`, `memory-mb=4096` or a mapping. `named` says what may stand before a type's name."""
    part = rf"(?:[^\s,;=]+\s*=\s*(?:{amount})|{NUMBER}\s*(?:{_SIZE_UNIT}\s+)?{TYPE_NAME}{named})"
    one = text(amount, "an amount", "4 GiB", "2") | {"type": ["integer", "string"]}
    return text(rf"{NOTHING}|\s*(?:{part}(?:[\s,;]+|$))+", what, *examples) | {
        "type": ["string", "object"],
        "properties": {"memory": one, "vcores": one},
        "additionalProperties": one,
    }


def _range(end: str, what: str, example: str) -> Schema:
    return text(rf"(?:{end})\s*\.\.\s*(?:{end})", what, example)


# By the model's names for its units, and for what has none. These are the forms that YAML takes for text.
SPELLINGS: Final[dict[str, Schema]] = {
    "number": text(NUMBER, "a number"),
    "duration": text(f"{_DURATION}|0", "a duration", "30s", "1h30m"),
    "fraction": text(f"{_PERCENTAGE}|{NUMBER}", "a fraction", "0.25", "25%"),
    "bytes": text(_SIZE, "a size", "512 MiB"),
    "rate": text(rf"{DIGITS}\s*(?:/|{in_any_case(['per'])}\s)\s*(?:{_DURATION}|{_TIME_UNIT})", "a rate", "120/h"),
    "bandwidth": text(
        rf"{NUMBER}(?:\s*(?:[KMGTkmgt]i?)?B\s*/\s*s|\s*[KMGTkmgt]?{in_any_case(['bit/s', 'bits/s', 'bps'])})?",
        "a bandwidth",
        "100 MiB/s",
        "10 Gbit/s",
    ),
    "resources": _amounts(_SIZE, "", "resources", "4 GiB, 2 vcores"),
    "quota": _amounts(
        f"{_SIZE}|{_PERCENTAGE}", rf"|{_PERCENTAGE}(?:\s*{TYPE_NAME})?", "a quota", "4 GiB, 2 vcores", "25%"
    ),
    "duration range": _range(f"{_DURATION}|0", "a duration or a range", "10s..2m"),
    "number range": _range(NUMBER, "a number or a range", "10..200"),
}
