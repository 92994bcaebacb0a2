"""The kinds of value that the model is made of.

A `unit` tells the readers how people may write the value: `30s` for a duration, `4 GiB, 2 vcores` for
resources, `25%` for a fraction.
"""

from typing import Annotated, Final

from msgspec import Meta, Struct

from yarnsim.model.limits import MAX_AMOUNT, MAX_BYTES, MAX_PERCENT, MAX_TASKS, MAX_TIME

MEMORY: Final = "memory"
VCORES: Final = "vcores"
WATTS: Final = "watts"
EVERY_TYPE: Final = "*"

Name = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0, le=MAX_TASKS)]
Int32 = Annotated[int, Meta(ge=-(2**31), le=2**31 - 1)]
Fraction = Annotated[float, Meta(ge=0, le=1, extra={"unit": "fraction"})]
Milliseconds = Annotated[int, Meta(ge=0, le=MAX_TIME, extra={"unit": "duration"})]
Bytes = Annotated[int, Meta(ge=0, le=MAX_BYTES, extra={"unit": "bytes"})]
Speed = Annotated[float, Meta(ge=1e-3, le=1e3)]
Interval = Annotated[int, Meta(ge=1, le=MAX_TIME, extra={"unit": "duration"})]

# Amounts by type, memory in MB. A negative amount is a legal thing to ask for: the scheduler refuses it.
Resources = Annotated[dict[str, Annotated[int, Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]], Meta(extra={"unit": "resources"})]


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of the model. `__post_init__` raises ValueError for fields that contradict each other."""


class Quota(Record, frozen=True, kw_only=True):
    """A minimum or maximum, given per type as an amount or as a percentage of the cluster.

    A type that it does not mention is 0 in a minimum and unlimited in a maximum. The percentage under
    EVERY_TYPE covers all types that have no entry of their own.
    """

    amounts: dict[str, Annotated[int, Meta(ge=-1, le=2**63 - 1)]] = {}  # -1: Hadoop's maximum with vcores left out
    percents: dict[str, Annotated[float, Meta(ge=0, le=MAX_PERCENT)]] = {}
