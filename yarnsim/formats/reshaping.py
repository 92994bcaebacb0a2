"""Other jobs from a workload's own: in other queues, more or fewer of them, or only those of a window."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from itertools import pairwise
from math import floor
from operator import attrgetter
from typing import Final

from msgspec.structs import replace

from yarnsim.formats import units
from yarnsim.formats.traces.times import parse_moment
from yarnsim.model.draws import Uniform, draw
from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.limits import MAX_JOBS, MAX_TIME
from yarnsim.model.queues import ROOT
from yarnsim.model.workload import Job, Window

_DAY: Final = 86_400_000


def mapped(
    jobs: list[Job], queues: Mapping[str, str], users: Mapping[str, str], leaves: Sequence[str] | None
) -> list[Job]:
    """A user's pattern goes before a queue's. `leaves` is None if there is no queue file, so that any name will do."""
    by_queue = _targets("--map-queue", queues, {_short(job.queue or "default") for job in jobs}, leaves, _short)
    by_user = _targets("--map-user", users, {job.user for job in jobs}, leaves, str)
    targets = (by_user.get(job.user) or by_queue.get(_short(job.queue or "default")) for job in jobs)
    return [replace(job, queue=to, placed=True) if to else job for job, to in zip(jobs, targets, strict=True)]


def with_groups(jobs: list[Job], groups: Mapping[str, tuple[str, ...]]) -> list[Job]:
    """Each job then asks for its queue, and the placement rules and ACLs decide."""
    return [replace(job, groups=groups.get(job.user, job.groups), placed=False) for job in jobs]


def scaled(jobs: list[Job], factor: float, seed: int) -> list[Job]:
    """Each queue gets that many times its jobs over the same time. What was recorded of them no longer holds."""
    if len(jobs) * factor > MAX_JOBS:
        raise InputError(f"--scale: there would be more than {MAX_JOBS:,} jobs")
    ordered, exact = sorted(jobs, key=attrgetter("submit")), Fraction(str(factor))
    seen: Counter[str | None] = Counter()
    taken = {job.name for job in jobs}
    result = []
    for job, following in pairwise([*ordered, ordered[-1]]):
        before, after = (floor(exact * (seen[job.queue] + step) + Fraction(1, 2)) for step in (0, 1))
        seen[job.queue] += 1
        if after > before:
            result.append(replace(job, recorded=None))
        # Copies arrive before the next job, but not all at one instant.
        for name, _ in zip(_free_names(job.name, taken), range(after - before - 1), strict=False):
            submit = draw(Uniform(min=job.submit, max=following.submit), seed, "copy", name)
            result.append(replace(job, name=name, submit=submit, recorded=None))
    if not result:
        raise InputError(f"--scale: {factor:g} times the {len(jobs):,} jobs leaves none")
    return result


def parse_window(text: str, epoch: int | None) -> Window:
    """START..END, as times since the trace began or, if it has dates, as dates. Either may be left out."""
    try:
        start, dots, end = (part.strip() for part in text.partition(".."))
        if not dots:
            raise ValueError("expected START..END, as in 2h..6h or 2024-03-14T09:00..2024-03-14T17:00")
        return Window(start=_time(start, epoch) if start else 0, end=_time(end, epoch) if end else None)
    except ValueError as error:
        raise InputError(f"--window: {error}") from None


def within(jobs: list[Job], window: Window) -> tuple[list[Job], str]:
    """The window's jobs, the earlier ones that may still have been running, and a sentence about them."""
    end = MAX_TIME + 1 if window.end is None else window.end
    kept = [job for job in jobs if job.submit < end and (job.submit >= window.start or _outlasts(job, window.start))]
    inside = sum(job.submit >= window.start for job in kept)
    if not inside:
        first, last = (units.format_duration(pick(job.submit for job in jobs)) for pick in (min, max))
        raise InputError(f"no job is submitted in the window: the first comes at {first}, and the last at {last}")
    until = "on" if window.end is None else f"to {units.format_duration(window.end)}"
    return kept, (
        f"figures cover the time from {units.format_duration(window.start)} {until}, and its {inside:,} jobs;"
        f" {len(kept) - inside:,} earlier jobs warm the cluster up, and {len(jobs) - len(kept):,} are left out"
    )


def _outlasts(job: Job, time: int) -> bool:
    """Without a recorded end, only playing the job can tell."""
    return job.recorded is None or job.recorded.completion is None or job.submit + job.recorded.completion > time


def _time(text: str, epoch: int | None) -> int:
    if not any(mark in text for mark in ":-/"):
        return min(units.parse_duration(text), MAX_TIME)
    moment = parse_moment(text)
    if epoch is None and moment > 366 * _DAY:
        raise ValueError(f"this workload has no dates, so {text} means nothing: give times such as 2h..6h")
    if epoch is not None and moment <= _DAY:
        raise ValueError(f"{text} needs a date, as in 2024-03-14T09:00")
    return min(max(moment - (epoch or 0), 0), MAX_TIME)


def _free_names(name: str, taken: set[str]) -> Iterator[str]:
    return (copy for number in range(2, 2 * MAX_JOBS) if (copy := f"{name}+{number}") not in taken)


def _short(queue: str) -> str:
    return queue.removeprefix(f"{ROOT}.")


def _targets(
    option: str, pairs: Mapping[str, str], names: set[str], leaves: Sequence[str] | None, plain: Callable[[str], str]
) -> dict[str, str]:
    """The first pattern to match a name decides. Names without a namesake among the leaves are dealt in turn."""
    targets: dict[str, str] = {}
    for pattern, wanted in pairs.items():
        matched = _matching(option, plain(pattern), sorted(names), "nothing in the workload is named")
        if leaves is not None:
            choices = _matching(option, _short(wanted), list(map(_short, leaves)), "the queue file has no leaf")
        elif "*" in wanted:
            raise InputError(f"{option}: {wanted!r} stands for leaves of a queue file, so it needs --queues")
        else:
            choices = [_short(wanted)]
        namesakes = {leaf.rpartition(".")[2]: leaf for leaf in choices} | {leaf: leaf for leaf in choices}
        dealt = 0
        for name in [name for name in matched if name not in targets]:
            leaf = namesakes.get(name) or namesakes.get(name.rpartition(".")[2])
            targets[name] = f"{ROOT}.{leaf or choices[dealt % len(choices)]}"
            dealt += leaf is None
    return targets


def _matching(option: str, pattern: str, names: list[str], problem: str) -> list[str]:
    matched = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
    if not matched:
        hint = did_you_mean(pattern, names) or f"; there are {', '.join(names[:8])}{', ...' * (len(names) > 8)}"
        raise InputError(f"{option}: {problem} {pattern!r}{hint}")
    return matched
