"""Questions about one moment of a stored run. Each is answered by replaying the run up to there."""

import csv
import io

from msgspec import Struct, json
from msgspec.structs import replace

from yarnsim.analysis.exports.apps import app_header, app_row
from yarnsim.analysis.figures.dag import dag_figure, planned_spans, schedule_figure
from yarnsim.analysis.figures.style import Figure
from yarnsim.analysis.plans import task_courses
from yarnsim.analysis.snapshot import Snapshot
from yarnsim.analysis.span import measured_positions
from yarnsim.analysis.why.answers import AppAnswer
from yarnsim.analysis.why.app import explain_app
from yarnsim.analysis.why.cluster import ClusterAnswer, explain_cluster
from yarnsim.analysis.why.heartbeat import HeartbeatAnswer, explain_heartbeat
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import Reload
from yarnsim.runner.history import ENGINE, History
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player
from yarnsim.store.store import Store


class Moment(Struct, frozen=True):
    run_id: int
    t: int
    injections: int  # how many by then. One more can come at the same instant, and then answers must not be reused.

    @classmethod
    def of(cls, store: Store, run_id: int, t: int) -> Moment:
        return cls(run_id, t, store.commands.count_injections(run_id, t))


class SnapshotAt(Struct, frozen=True, tag=True):
    moment: Moment

    def perform(self, store: Store) -> Snapshot:
        history = History.load(store, self.moment.run_id)
        return history.snapshot(history.replay(store, self.moment.run_id, self.moment.t))


class ScriptUpTo(Struct, frozen=True, tag=True):
    """All that has happened, as one YAML script that holds its own queues."""

    moment: Moment

    def perform(self, store: Store) -> bytes:
        scenario = _so_far(store, self.moment)
        steps = (replace(s, queues=_lenient(s.queues)) if type(s) is Reload and s.queues else s for s in scenario.steps)
        lines = b"".join(b"  - %s\n" % json.encode(step) for step in steps)
        return b"seed: %d\nqueues: %s\nsteps:\n%s" % (scenario.seed, json.encode(_lenient(scenario.config)), lines)


class AppsTable(Struct, frozen=True, tag=True):
    """The apps.csv of `yarnsim run --out`."""

    moment: Moment

    def perform(self, store: Store) -> bytes:
        sim = _replayed(store, self.moment).simulation
        measured = measured_positions(sim)
        rows = [app_row(app, position in measured) for position, app in enumerate(inspection.app_states(sim))]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([app_header(list(inspection.capacity(sim))), *rows])
        return text.getvalue().encode()


class AppStory(Struct, frozen=True):
    answer: AppAnswer
    figures: dict[str, Figure]


class ExplainApp(Struct, frozen=True, tag=True):
    """`until`: how far the run has come. `at`: the moment to explain, or None for the most telling."""

    until: Moment
    app: str
    at: int | None

    def perform(self, store: Store) -> AppStory:
        player = _replayed(store, self.until)
        answer = explain_app(player.so_far(), self.app, self.at)
        stages = inspection.stage_states(player.simulation, self.app)
        planned = planned_spans(task_courses(player.simulation, self.app))
        figures = {"dag": dag_figure(stages, planned)} if len(stages) > 1 else {}
        if planned or any(stage.started is not None for stage in stages):
            figures["schedule"] = schedule_figure(stages, planned, player.now if answer.ended is None else answer.ended)
        return AppStory(answer, figures)


class ExplainCluster(Struct, frozen=True, tag=True):
    until: Moment

    def perform(self, store: Store) -> ClusterAnswer:
        return explain_cluster(_so_far(store, self.until))


class ExplainNextHeartbeat(Struct, frozen=True, tag=True):
    moment: Moment
    node: str | None

    def perform(self, store: Store) -> HeartbeatAnswer:
        return explain_heartbeat(History.load(store, self.moment.run_id).woven(), self.moment.t + 1, self.node)


Question = SnapshotAt | ScriptUpTo | AppsTable | ExplainApp | ExplainCluster | ExplainNextHeartbeat


def _lenient(config: Config) -> Config:
    """What came from Hadoop's XML may hold queues that our own format would refuse."""
    return replace(config, strict=False)


def _so_far(store: Store, until: Moment) -> Scenario:
    """A run that this version played to its end, untouched, needs no replay to tell what happened."""
    if _is_the_end(store, until) and not until.injections and store.runs.get(until.run_id).engine == ENGINE:
        return store.runs.scenario(until.run_id)
    return _replayed(store, until).so_far()


def _replayed(store: Store, until: Moment) -> Player:
    """At the end of a finished run, this includes the steps that take no time."""
    player = History.load(store, until.run_id).replay(store, until.run_id, until.t)
    if _is_the_end(store, until):
        player.play()
    return player


def _is_the_end(store: Store, moment: Moment) -> bool:
    run = store.runs.get(moment.run_id)
    return run.status == "finished" and run.now == moment.t
