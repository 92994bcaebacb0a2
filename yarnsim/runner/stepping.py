"""A script as a film: a frame for each step, and for each heartbeat at which something can happen."""

from contextlib import suppress
from typing import Final

from msgspec import Struct

from yarnsim.analysis.figures.colours import queue_colours
from yarnsim.analysis.why.heartbeat import HeartbeatAnswer, explain_heartbeat, explain_heartbeat_step
from yarnsim.analysis.wording import describe_event, describe_step, describe_verdict
from yarnsim.formats.loading import LoadedScenario, load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.states import AppState, Event, QueueState, Verdict
from yarnsim.model.steps import Heartbeat
from yarnsim.simulation import inspection
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.player import Player
from yarnsim.store.scripts import Script
from yarnsim.store.store import Store

SITE_FILE: Final = "yarn-site.xml"
_QUEUE_FILE: Final = "queue file"
_MOST_LISTED: Final = 100  # events, queues or apps in one frame


class StepOutline(Struct, frozen=True, kw_only=True):
    line: int | None
    text: str
    first_frame: int
    passed: bool | None  # of an `expect` step
    verdict: str


class Outline(Struct, frozen=True, kw_only=True):
    steps: list[StepOutline]
    frames: int
    colours: dict[str, str]
    notes: list[str]


class EventLine(Struct, frozen=True):
    kind: str
    text: str


class Frame(Struct, frozen=True, kw_only=True):
    """The state after a heartbeat or a step. Long lists are cut short, the busiest queues being kept."""

    index: int
    step: int
    t: int
    node: str | None  # the one that heartbeats
    events: list[EventLine]
    more_events: int
    capacity: dict[str, int]
    queues: list[QueueState]
    apps: list[AppState]


class OutlineScript(Struct, frozen=True, tag=True):
    key: str

    def perform(self, store: Store) -> Outline:
        loaded = load_script(store.scripts.get(self.key))
        camera = _Camera(loaded, range(0))
        camera.roll()
        verdicts = {verdict.step: verdict for verdict in camera.player.verdicts}
        steps = [
            _outline(loaded, position, first, verdicts.get(position)) for position, first in enumerate(camera.cuts)
        ]
        queues = inspection.queue_states(camera.player.simulation)
        notes = [*loaded.assumptions, *map(str, loaded.notes)]
        return Outline(steps=steps, frames=camera.count, colours=queue_colours(q.name for q in queues), notes=notes)


class FilmScript(Struct, frozen=True, tag=True):
    key: str
    start: int
    count: int

    def perform(self, store: Store) -> list[Frame]:
        camera = _Camera(load_script(store.scripts.get(self.key)), range(self.start, self.start + self.count))
        with suppress(_Enough):
            camera.roll()
        return camera.frames


class ExplainFrame(Struct, frozen=True, tag=True):
    """Watching a heartbeat closely changes which ones are skipped, so it takes a replay of its own."""

    key: str
    step: int
    t: int
    node: str

    def perform(self, store: Store) -> HeartbeatAnswer:
        scenario = load_script(store.scripts.get(self.key)).scenario
        if any(isinstance(step, Heartbeat) for step in scenario.steps[self.step :][:1]):
            return explain_heartbeat_step(scenario, self.step)
        return explain_heartbeat(scenario, self.t, self.node)


StepThrough = OutlineScript | FilmScript | ExplainFrame


def load_script(script: Script) -> LoadedScenario:
    texts = script.files | {script.name: script.text, _QUEUE_FILE: script.queues}
    options = RunOptions(
        queues=_QUEUE_FILE if script.queues.strip() else None, site=SITE_FILE if SITE_FILE in script.files else None
    )
    return load_scenario(script.name, Uploaded({name: text.encode() for name, text in texts.items()}), options)


def _outline(loaded: LoadedScenario, position: int, first_frame: int, verdict: Verdict | None) -> StepOutline:
    location = loaded.locate(position)
    return StepOutline(
        line=None if location is None else location.line,
        text=describe_step(loaded.scenario.steps[position]),
        first_frame=first_frame,
        passed=None if verdict is None else verdict.passed,
        verdict="" if verdict is None else describe_verdict(verdict),
    )


class _Enough(Exception):
    """The last wanted frame has been taken."""


class _Camera(Observer):
    """Counts every frame, and takes those that are wanted."""

    def __init__(self, loaded: LoadedScenario, wanted: range) -> None:
        super().__init__()
        self.player = Player(loaded.scenario, observers=[self])
        self.count = 0
        self.cuts: list[int] = []  # the first frame of each step
        self.frames: list[Frame] = []
        self._steps = loaded.scenario.steps
        self._wanted = wanted
        self._events: list[Event] = []

    def roll(self) -> None:
        for step in self._steps:
            self.cuts.append(self.count)
            self.player.play_step()
            if not isinstance(step, Heartbeat) or self.count == self.cuts[-1]:
                self._end_frame()

    def event(self, event: Event) -> None:
        if self.count in self._wanted:
            self._events.append(event)

    def after_heartbeat(self, node: str) -> None:
        self._end_frame(node)

    def _end_frame(self, node: str | None = None) -> None:
        if self.count in self._wanted:
            self.frames.append(self._take(node))
            self._events = []
            if self.count == self._wanted[-1]:
                raise _Enough
        self.count += 1

    def _take(self, node: str | None) -> Frame:
        sim = self.player.simulation
        # A parent's demand covers its children's, so no queue is kept without its parent.
        busiest = sorted(inspection.queue_states(sim), key=lambda queue: (-sum(queue.demand.values()), queue.name))
        return Frame(
            index=self.count,
            step=len(self.cuts) - 1,
            t=sim.now,
            node=node,
            events=[EventLine(event["event"], describe_event(event)) for event in self._events[:_MOST_LISTED]],
            more_events=max(len(self._events) - _MOST_LISTED, 0),
            capacity=inspection.capacity(sim),
            queues=sorted(busiest[:_MOST_LISTED], key=lambda queue: queue.name),
            apps=inspection.app_states(sim, live_only=True)[:_MOST_LISTED],
        )
