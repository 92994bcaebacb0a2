"""From the options of `yarnsim serve` to a workspace whose first run is waiting to be played."""

from pathlib import Path
from typing import BinaryIO, Final

from msgspec import structs

from yarnsim.analysis.playing import load_files
from yarnsim.analysis.samples import horizon
from yarnsim.formats.config import load_config
from yarnsim.formats.loading import LoadedScenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles, Overlaid
from yarnsim.runner.history import ENGINE
from yarnsim.store.database import explaining
from yarnsim.store.queue_file import QueueFile
from yarnsim.store.runs import NewRun, RunInfo, Runs
from yarnsim.store.store import Store
from yarnsim_web import demo
from yarnsim_web.workspace import Workspace

DEFAULT_QUEUES: Final = "queues.yaml"
SPEEDS: Final = (1, 2, 5, 10, 20, 60, 300, 1200, 3600)

_WATCHING_MS: Final = 300_000  # a workload is played at a speed that makes it last about this long
_UNKNOWN_LENGTH_MS: Final = 1_500_000


class _Noting(LocalFiles):
    """Remembers which files were read."""

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []

    def _open_stored(self, name: str) -> BinaryIO:
        stream = super()._open_stored(name)
        self.names.append(name)
        return stream


def open_workspace(workload: str | None, options: RunOptions, db: str | None) -> Workspace:
    """The inputs are read first, so that a mistake in them leaves no database behind."""
    loaded = None if workload is None else _load(workload, options)
    name = options.queues or (loaded and loaded.queues_name) or DEFAULT_QUEUES
    files = _Noting()
    is_missing = options.queues is None and not Path(name).exists()
    resolver = Overlaid(files, name, demo.QUEUES) if is_missing else files
    config = load_config(name, resolver, options.site, loaded.scenario.resource_types() if loaded else ()).config
    companions = {each: LocalFiles().read(each) for each in files.names}
    if workload is None or loaded is None:
        first = demo.demo_run(config, options)
    else:
        length = horizon(loaded.scenario) or _UNKNOWN_LENGTH_MS
        speed = next((speed for speed in SPEEDS if speed * _WATCHING_MS >= length), SPEEDS[-1])
        first = NewRun(name=Path(workload).name, scenario=loaded.scenario, assumptions=loaded.assumptions, speed=speed)
    store = Store(db)
    with explaining(store.engine, "cannot write to the database"):
        run_id = _resume_or_create(store.runs, first)
    return Workspace(store, QueueFile(store.engine, name, demo.QUEUES), options.site, companions, run_id)


def _load(workload: str, options: RunOptions) -> LoadedScenario:
    """./queues.yaml serves a workload that brings no queues of its own."""
    loaded = load_files(workload, options)
    if loaded.queues_name is None and not _has_own_queues(loaded, workload) and Path(DEFAULT_QUEUES).exists():
        return load_files(workload, structs.replace(options, queues=DEFAULT_QUEUES))
    return loaded


def _has_own_queues(loaded: LoadedScenario, workload: str) -> bool:
    return any(origin.file == workload for origin in loaded.config_origins.values())


def _resume_or_create(runs: Runs, new: NewRun) -> int:
    """A restart carries on with the same run. A demo that has ended, or was for other queues, makes way."""
    same = next((run for run in runs.with_scenario(new.scenario) if _can_carry_on(run, new)), None)
    if new.is_demo:
        for stale in runs.demos():
            if (same is None or stale.id != same.id) and stale.status != "running":
                runs.delete(stale.id)
    if same is None:
        return runs.create([new])[0]
    runs.steer(same.id, paused=False)
    return same.id


def _can_carry_on(run: RunInfo, new: NewRun) -> bool:
    is_same_kind = run.is_demo == new.is_demo and run.forked_from is None and run.speed is not None
    return run.is_open and is_same_kind and run.engine in ("", ENGINE)
