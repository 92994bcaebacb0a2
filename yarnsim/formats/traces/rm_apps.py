"""The ResourceManager's answers to /ws/v1/cluster/apps: one, or several appended as they were taken."""

import re
from sys import intern

from msgspec import Struct

from yarnsim.formats.assuming import read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import is_json, objects, typed
from yarnsim.formats.traces.usage import AppUsage, Rebuilder, UsageMapping


class App(Struct, rename="camel", gc=False):
    id: str
    started_time: int  # when it was submitted
    user: str = ""
    queue: str = ""
    application_type: str = ""
    launch_time: int = 0  # not in Hadoop 2
    finished_time: int = 0
    elapsed_time: int = 0
    memory_seconds: int | None = None
    vcore_seconds: int = 0
    unmanaged_application: bool = False

    def __post_init__(self) -> None:
        self.user, self.queue, self.application_type = map(intern, (self.user, self.queue, self.application_type))

    @property
    def last_seen(self) -> int:
        return self.finished_time or self.started_time + self.elapsed_time


def recognises(head: bytes) -> bool:
    return re.match(rb'\s*\{\s*"apps?"\s*:', head) is not None or _lists_apps(head)


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, UsageMapping)
    with Collector(source) as jobs:
        latest, rebuilder = latest_apps(jobs), Rebuilder(jobs, mapping)
        for name in list(latest):
            jobs.line, app = latest.pop(name)
            if app.memory_seconds is None:
                jobs.tally("skipped an app without memorySeconds")
            else:
                rebuilder.add(_usage(app, app.memory_seconds))
    return jobs.trace(*rebuilder.describe())


def latest_apps(jobs: Collector) -> dict[str, tuple[int, App]]:
    """The last that is known of each app, and its line."""
    latest: dict[str, tuple[int, App]] = {}
    for record in jobs.following(objects(jobs.source, ("apps", "app"))):
        app = typed(record, App) if record else None
        if app is None:
            continue  # {"apps": {}} is an empty list
        if app.id in latest:
            jobs.tally("skipped an earlier record of an app")
        if app.id not in latest or app.last_seen >= latest[app.id][1].last_seen:
            latest[app.id] = jobs.line, app
        jobs.make_room(len(latest))
    return latest


def _lists_apps(head: bytes) -> bool:
    """Without their wrapping, as jq leaves them."""
    return is_json(head) and b'"startedTime"' in head and b'"finishedTime"' in head


def _usage(app: App, memory_seconds: int) -> AppUsage:
    return AppUsage(
        name=app.id,
        user=app.user,
        queue=app.queue,
        kind=app.application_type,
        submitted=app.started_time,
        launched=app.launch_time,
        ended=app.last_seen,
        is_running=not app.finished_time,
        is_unmanaged=app.unmanaged_application,
        memory_seconds=memory_seconds,
        vcore_seconds=app.vcore_seconds,
    )
