"""Settles which jobs a run has: those that a workload lists and generates, as the run's options reshape them."""

from collections.abc import Mapping, Sequence

from yarnsim.formats.contents import Trace
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Resolver
from yarnsim.model.errors import InputError, Location
from yarnsim.model.generating import JobMaker
from yarnsim.model.queues import ROOT, full_name
from yarnsim.model.workload import Job, Window
lazy from yarnsim.formats import reshaping
lazy from yarnsim.formats.groups import read_groups

_NAMES_SHOWN = 5


def all_jobs(trace: Trace, name: str, seed: int) -> tuple[list[Job], Mapping[str, int]]:
    """The listed jobs and the generated ones, and the line of each."""
    jobs, maker = list(trace.workload.jobs), JobMaker(seed)
    if not trace.workload.generators:
        return jobs, trace.lines
    lines = dict(trace.lines)
    try:
        for generator in trace.workload.generators:
            maker.foresee(generator)
        for generator in trace.workload.generators:
            made = maker.jobs(generator)
            if taken := next((job.name for job in made if job.name in trace.lines), None):
                raise InputError(f"the name {taken!r} is also used on line {lines[taken]}")
            jobs += made
            lines |= dict.fromkeys((job.name for job in made), lines[generator.name])
    except InputError as error:
        raise InputError(error.cause, Location(name, lines[generator.name])) from None
    return jobs, lines


def reshaped(
    jobs: list[Job], trace: Trace, options: RunOptions, resolver: Resolver, leaves: Sequence[str] | None, seed: int
) -> tuple[list[Job], Window | None, list[str]]:
    """The jobs, the window, and what was done. `leaves` are those of the queue file, if there is one."""
    window = trace.workload.window
    said: list[str] = []
    if window is None and not options.reshapes:
        return jobs, None, said
    if options.map_queue or options.map_user:
        jobs = reshaping.mapped(jobs, options.map_queue, options.map_user, leaves)
    if options.groups is not None:
        groups = read_groups(options.groups, resolver)
        if unknown := sorted({job.user for job in jobs if job.groups is None} - groups.keys()):
            said.append(f"users who are not in {options.groups} have a group of their own name: {_some(unknown)}")
        jobs = reshaping.with_groups(jobs, groups)
    if options.scale not in (None, 1) and jobs:
        count = len(jobs)
        jobs = reshaping.scaled(jobs, options.scale or 1, seed)
        said.append(f"the load is scaled by {options.scale:g}: {len(jobs):,} jobs in the time of the {count:,}")
    if options.window is not None:
        window = reshaping.parse_window(options.window, trace.epoch)
    if window is not None and jobs:
        jobs, sentence = reshaping.within(jobs, window)
        said.append(sentence)
    return jobs, window, said


def describe_placing(jobs: list[Job], leaves: Sequence[str]) -> list[str]:
    """How the jobs get into the leaves of a queue file."""
    said = []
    if len(leaves) > 1 and any(job.queue is None for job in jobs):
        said.append(f"the trace names no queues, so jobs are spread over the {len(leaves)} leaves")
    if placed := {job.queue for job in jobs if job.placed and job.queue}:
        said.append("jobs go to their queues as recorded, past placement rules and ACLs (--groups)")
    if undeclared := sorted(set(map(full_name, placed)) - {*leaves, f"{ROOT}.default"}):
        said.append(
            f"queues that are not leaves of the queue file are made on demand: {_some(undeclared)} (--map-queue)"
        )
    return said


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)
