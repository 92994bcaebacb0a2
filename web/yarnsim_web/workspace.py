"""What a server works on: its database, its queue file, and the run that it opens on."""

import threading
from functools import lru_cache
from typing import Final

from flask import current_app
from msgspec import Struct

from yarnsim.analysis.figures.colours import queue_colours
from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.snapshot import Snapshot
from yarnsim.runner.questions import Moment, SnapshotAt
from yarnsim.runner.queue_source import QueueSource
from yarnsim.runner.tasks import ask
from yarnsim.store.database import Conflict, NotFound
from yarnsim.store.queries import found
from yarnsim.store.queue_file import QueueFile
from yarnsim.store.runs import RunInfo
from yarnsim.store.store import Store

EXTENSION: Final = "yarnsim"
_KEPT_SNAPSHOTS: Final = 8
_colours: Final = lru_cache(_KEPT_SNAPSHOTS)(queue_colours)


class Scene(Struct, frozen=True):
    snapshot: Snapshot
    colours: dict[str, str]


class Workspace:
    def __init__(
        self,
        store: Store,
        queue_file: QueueFile,
        site: str | None = None,
        companions: dict[str, bytes] | None = None,
        home_run: int | None = None,
    ) -> None:
        """`companions`: the site file and those that it includes, as they were when the server started."""
        self.store = store
        self.queue_file = queue_file
        self.site = site
        self.companions = companions or {}
        self._home_run = home_run
        self._latest: dict[int, tuple[int, Scene]] = {}  # by run, with its revision; the last that was used is last
        self._past = lru_cache(_KEPT_SNAPSHOTS)(self._replay_past)
        self._reading = threading.Lock()  # many viewers want each new snapshot at once, and one read serves them all

    def queue_source(self, text: str | None = None) -> QueueSource:
        """The queue file as it is saved, or with `text` in its place."""
        name, content = self.queue_file.name, self.queue_file.content() if text is None else text.encode()
        return QueueSource(name=name, site=self.site, files=self.companions | {name: content})

    def live_run(self) -> RunInfo:
        """The run that the server began with while that is open, and otherwise the newest that people can watch."""
        runs = self.store.runs
        live = runs.live()
        home = [run for run in live if run.id == self._home_run]
        for run in home or live or runs.newest(1):
            return run
        raise NotFound("there are no runs")

    def scene(self, run_id: int, t: int | None = None) -> Scene:
        """The run as it is now, or as it was at `t`."""
        run = self.store.runs.get(run_id)
        if not run.revision:
            raise Conflict(f"run {run_id} is {run.status}, and has nothing to show yet")
        if t is not None and t < run.now:
            return self._past(self.moment(run_id, t))
        with self._reading, collector_paused():
            kept = self._latest.pop(run_id, None)
            if kept is None or kept[0] < run.revision:
                kept = run.revision, _scene(found(self.store.results.snapshot(run_id), f"run {run_id}"))
            self._latest[run_id] = kept
            if len(self._latest) > _KEPT_SNAPSHOTS:
                del self._latest[next(iter(self._latest))]
            return kept[1]

    def moment(self, run_id: int, t: int | None = None) -> Moment:
        now = self.store.runs.get(run_id).now
        return Moment.of(self.store, run_id, now if t is None else min(t, now))

    def _replay_past(self, moment: Moment) -> Scene:
        return _scene(ask(self.store, SnapshotAt(moment)))


def workspace() -> Workspace:
    current: Workspace = current_app.extensions[EXTENSION]
    return current


def _scene(snapshot: Snapshot) -> Scene:
    return Scene(snapshot, _colours(tuple(queue.name for queue in snapshot.queues)))
