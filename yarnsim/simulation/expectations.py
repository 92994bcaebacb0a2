"""Judging `expect` steps."""

from typing import Any, Final, final

from yarnsim.model.queues import full_name
from yarnsim.model.states import Event, Verdict
from yarnsim.model.steps import Expect
from yarnsim.simulation.inspection import app_state, queue_states
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.simulation import Simulation

_FACTS: Final = ("used", "demand", "fair_share", "steady_share", "containers", "state")


@final
class Examiner(Observer):
    """Keeps the events since the last `expect`."""

    def __init__(self) -> None:
        self._events: list[Event] = []

    def event(self, event: Event) -> None:
        self._events.append(event)

    def judge(self, simulation: Simulation, step: Expect, position: int) -> Verdict:
        expected = {fact: getattr(step, fact) for fact in _FACTS if getattr(step, fact) is not None}
        subject, facts = _subject(simulation, step)
        actual = {fact: _cut_to(value, facts.get(fact)) for fact, value in expected.items()}
        events, self._events = self._events, []
        if step.events is not None:
            expected["events"] = list(step.events)
            actual["events"] = _comparable(events, step.events)
        passed = expected == actual
        return Verdict(
            step=position, t=simulation.now, subject=subject, passed=passed, expected=expected, actual=actual
        )


def _subject(simulation: Simulation, step: Expect) -> tuple[str, dict[str, Any]]:
    if step.queue is not None:
        name = full_name(step.queue)
        queue = next((state for state in queue_states(simulation) if state.name == name), None)
        return name, {fact: getattr(queue, fact, None) for fact in _FACTS}
    if step.app is not None:
        app = app_state(simulation, step.app)
        return step.app, {fact: getattr(app, "phase" if fact == "state" else fact, None) for fact in _FACTS}
    return "events", {}


def _comparable(events: list[Event], expected: tuple[Event, ...]) -> list[Event]:
    kinds = {event["event"] for event in expected}
    seen = [event for event in events if not kinds or event["event"] in kinds]
    return [_cut_to(expected[index], event) if index < len(expected) else event for index, event in enumerate(seen)]


def _cut_to(expected: Any, actual: Any) -> Any:
    """The actual value with only the fields and resource types that the expectation names."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: _cut_to(value, actual.get(key)) for key, value in expected.items()}
    return actual
