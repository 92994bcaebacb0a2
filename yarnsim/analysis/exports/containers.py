"""A row for each container, written when it ends."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from yarnsim.analysis.exports.sheets import Row, WriteRows, as_text, titles
from yarnsim.model.states import Event

_CONTAINER_ENDS: Final = frozenset(("completed", "released", "preempted", "lost"))
_ATTEMPT_ENDS: Final = frozenset(("finished", "failed", "restarted"))


class _App(Struct):
    name: str
    queue: str
    running: dict[str, Event] = {}  # the grants, by their numbers


def container_header(resource_types: Sequence[str]) -> list[str]:
    return ["app", "container", "queue", "node", "start_s", "end_s", "outcome", *titles(resource_types)]


class ContainerRows:
    """Keeps only the containers that are running."""

    def __init__(self, write: WriteRows) -> None:
        self._write = write
        self._apps: dict[str, _App] = {}

    def hear(self, events: list[Event]) -> None:
        rows = []
        for event in events:
            kind = event["event"]
            if kind == "granted":
                name, _, number = event["container"].rpartition("/")
                self._apps[name].running[number] = event
            elif kind in _CONTAINER_ENDS:
                name, _, number = event["container"].rpartition("/")
                if (app := self._apps.get(name)) and number in app.running:
                    rows.append(_row(app, number, app.running.pop(number), event["t"] / 1000, kind))
            elif kind == "accepted":
                self._apps[event["app"]] = _App(as_text(event["app"]), as_text(event["queue"]))
            elif kind == "moved":
                self._apps[event["app"]].queue = as_text(event["queue"])
            elif kind in _ATTEMPT_ENDS and (app := self._apps.get(event["app"])):
                rows += _rest(app, event["t"] / 1000, "ended_with_app")
                if kind != "restarted":
                    del self._apps[event["app"]]
        self._write(rows)

    def close(self) -> None:
        self._write([row for app in self._apps.values() for row in _rest(app, None, "running")])


def _rest(app: _App, end: float | None, outcome: str) -> list[Row]:
    grants, app.running = app.running, {}
    return [_row(app, number, grant, end, outcome) for number, grant in grants.items()]


def _row(app: _App, number: str, grant: Event, end: float | None, outcome: str) -> Row:
    node = as_text(grant["node"])
    return app.name, number, app.queue, node, grant["t"] / 1000, end, outcome, *grant["resources"].values()
