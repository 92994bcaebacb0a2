"""The ApplicationSummary lines that the ResourceManager logs as apps end, alone or in the whole of its log."""

import re
from typing import Final

from yarnsim.formats.assuming import read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.text import text_lines
from yarnsim.formats.traces.usage import AppUsage, Rebuilder, UsageMapping

_START: Final = re.compile(r"appId=application_[0-9_]+,name=")
_PAIR: Final = re.compile(r"\b(\w++)=((?:[^\\,]++|\\.)*+),?")  # a backslash escapes a comma, an equals sign or itself
_NEEDED: Final = frozenset(("user", "queue", "startTime", "finishTime", "memorySeconds", "vcoreSeconds"))


def recognises(head: bytes) -> bool:
    """A whole log begins with other lines of the ResourceManager's."""
    logged = rb"(?m)^[0-9][0-9/:, -]{15,25}INFO +\S*(?i:resourcemanager)"
    return _START.search(head.decode(errors="replace")) is not None or re.search(logged, head) is not None


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, UsageMapping)
    with Collector(source) as jobs, text_lines(source) as lines:
        rebuilder = Rebuilder(jobs, mapping)
        for line in jobs.following(enumerate(lines, start=1)):
            if start := _START.search(line):
                _add(jobs, dict(_PAIR.findall(line[start.start() :].rstrip())), rebuilder)
            elif line.strip():
                jobs.tally("skipped a line that is no ApplicationSummary")
    return jobs.trace(*rebuilder.describe())


def _add(jobs: Collector, fields: dict[str, str], rebuilder: Rebuilder) -> None:
    if not fields.keys() >= _NEEDED:
        jobs.tally(f"skipped an app without {min(_NEEDED - fields.keys())}")
    elif fields["appId"] in jobs:
        jobs.tally("skipped an app that is logged again, as after a restart")
    else:
        usage = AppUsage(
            name=fields["appId"],
            user=_unescaped(fields["user"]),
            queue=_unescaped(fields["queue"]),
            kind=fields.get("applicationType", ""),
            submitted=_number(fields, "startTime"),
            launched=_number(fields, "launchTime"),
            ended=_number(fields, "finishTime"),
            memory_seconds=_number(fields, "memorySeconds"),
            vcore_seconds=_number(fields, "vcoreSeconds"),
        )
        rebuilder.add(usage)


def _number(fields: dict[str, str], key: str) -> int:
    try:
        return int(fields.get(key, "0"))
    except ValueError:
        raise ValueError(f"{key}: {fields[key][:40]!r} is not a whole number") from None


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value) if "\\" in value else value
