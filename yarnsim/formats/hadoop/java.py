"""Java's ways with text, where they differ from Python's. The parsers raise ValueError."""

import re

INT_MAX = 2**31 - 1
LONG_MAX = 2**63 - 1

_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
_QUEUE_NAME_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_DECIMAL = r"([+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)[fFdD]?|([+-]?(?:NaN|Infinity))"
_HEXADECIMAL = r"([+-]?0[xX](?:[0-9a-fA-F]++\.?[0-9a-fA-F]*+|\.[0-9a-fA-F]++)[pP][+-]?[0-9]{1,3})[fFdD]?"


def trim(text: str) -> str:
    """`String.trim`, which leaves a no-break space in place."""
    return text.strip(_CONTROLS_AND_SPACE)


def trim_queue_name(name: str) -> str:
    return name.strip(_QUEUE_NAME_SPACES)


def split(text: str, separator: str) -> list[str]:
    """`String.split`, which drops empty parts at the end."""
    return text.rstrip(separator).split(separator)


def comma_list(text: str) -> list[str]:
    """Hadoop's `getTrimmedStrings`: the names between commas or line ends. Empty ones at the end are dropped."""
    names = re.split(r"(?:(?<!\s)\s*)?[,\n]\s*", trim(text), flags=re.ASCII)
    while names and not names[-1]:
        names.pop()
    return names


def parse_int(text: str, most: int = INT_MAX, base: int = 10) -> int:
    digits = text[1:] if text[:1] in ("+", "-") else text
    if not (digits.isdecimal() if base == 10 else re.fullmatch("[0-9a-fA-F]+", digits)):
        raise ValueError(f"{excerpt(text)} is not a whole number")
    if len(digits) > 1000 or not -most - 1 <= (value := int(text, base)) <= most:
        raise ValueError(f"{excerpt(text)} does not fit in {most.bit_length() + 1} bits")
    return value


def parse_long(text: str) -> int:
    return parse_int(text, LONG_MAX)


def parse_float(text: str) -> float:
    """`Double.parseDouble`, which takes `0.5f`, `1d` and `0x1p-1`, but not `inf` or `1_0`."""
    if match := re.fullmatch(_DECIMAL, text):
        return float(match[1] or match[2])
    if match := re.fullmatch(_HEXADECIMAL, text):
        try:
            return float.fromhex(match[1])
        except OverflowError:
            return float("-inf" if text.startswith("-") else "inf")
    raise ValueError(f"{excerpt(text)} is not a number")


def wrap_long(value: int) -> int:
    return (value + LONG_MAX + 1) % 2**64 - LONG_MAX - 1


def excerpt(text: str) -> str:
    """The text, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
