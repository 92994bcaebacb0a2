"""Settings of the scheduler that undo each other."""

from collections.abc import Iterator

from yarnsim.analysis.check.findings import Finding
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.phrases import amount
from yarnsim.formats.hadoop import keys
from yarnsim.model.values import MEMORY, VCORES


def rounded_minimum(subject: Subject) -> Iterator[Finding]:
    for kind in (MEMORY, VCORES):
        least, actual = subject.settings.min_allocation.get(kind, 0), subject.smallest[kind]
        if 0 < least < actual:
            word = keys.scheduler_size_key("increment", kind) if subject.is_xml else "scheduler.increment"
            message = f"the minimum allocation is {amount(kind, least)}, but the smallest container has"
            message += f" {amount(kind, actual)}: the FairScheduler rounds every request up by its own increment"
            where = (
                subject.origins.get(("scheduler", "min_allocation", kind))
                or subject.of_scheduler("min_allocation").location
            )
            yield Finding("increment-overrides-minimum", message, f"Set {word} to {amount(kind, least)}.", where)


def half_of_locality(subject: Subject) -> Iterator[Finding]:
    fields = sorted(
        ("node_locality_threshold", "rack_locality_threshold"), key=lambda each: getattr(subject.settings, each)
    )
    if getattr(subject.settings, fields[0]) < 0 < getattr(subject.settings, fields[1]):
        off, on = map(subject.word, fields)
        message = f"{on} has no effect: while {off} is negative, no request waits for its node or rack"
        yield Finding("no-effect", message, f"Set {off} to 0 or more.", subject.of_scheduler(fields[1]).location)


def no_updates(subject: Subject) -> Iterator[Finding]:
    if subject.settings.update_interval == 0:
        message = "at an update interval of 0 Hadoop never updates demand, so it overlooks new requests"
        fix = f"Set {subject.word('update_interval')} above 0; the default is 500 ms."
        yield Finding("no-updates", message, fix, subject.of_scheduler("update_interval").location)
