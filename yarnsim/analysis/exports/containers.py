"""A row for each container, written when it ends."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from msgspec import Struct

from yarnsim.analysis.exports.sheets import Sheet, as_csv, as_text, titles
from yarnsim.model.limits import MAX_NODES
from yarnsim.model.states import Event

_CONTAINER_ENDS: Final = frozenset(("completed", "released", "preempted", "lost"))
_ATTEMPT_ENDS: Final = frozenset(("finished", "failed", "restarted"))


class _App(Struct):
    """Its name and its queue are cells, ready for the file."""

    name: str
    queue: str
    running: dict[str, Event] = {}  # the grants, by their numbers


def container_header(resource_types: Sequence[str]) -> list[str]:
    return ["app", "container", "queue", "node", "start_s", "end_s", "outcome", *titles(resource_types)]


class ContainerRows:
    """Keeps only the containers that are running."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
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
                if (app := self._apps.get(name)) and (grant := app.running.pop(number, None)):
                    rows.append(_row(app, number, grant, event["t"] / 1000, kind))
            elif kind == "accepted":
                self._apps[event["app"]] = _App(_cell(event["app"]), _cell(event["queue"]))
            elif kind == "moved":
                self._apps[event["app"]].queue = _cell(event["queue"])
            elif kind in _ATTEMPT_ENDS and (app := self._apps.get(event["app"])):
                rows += _rest(app, event["t"] / 1000, "ended_with_app")
                if kind != "restarted":
                    del self._apps[event["app"]]
        self._sheet.add_lines("".join(rows))

    def close(self) -> None:
        self._sheet.add_lines("".join(row for app in self._apps.values() for row in _rest(app, "", "running")))


def _rest(app: _App, end: float | str, outcome: str) -> list[str]:
    grants, app.running = app.running, {}
    return [_row(app, number, grant, end, outcome) for number, grant in grants.items()]


def _row(app: _App, number: str, grant: Event, end: float | str, outcome: str) -> str:
    """There are millions of rows but few names and sizes, so their cells are made once and joined here."""
    node, size = _cell(grant["node"]), _amounts(*grant["resources"].values())
    return f"{app.name},{number},{app.queue},{node},{grant['t'] / 1000},{end},{outcome},{size}"


@lru_cache(maxsize=MAX_NODES)
def _cell(name: str) -> str:
    return as_csv([[as_text(name)]]).removesuffix("\n")


@lru_cache(maxsize=4096)
def _amounts(*amounts: int) -> str:
    return as_csv([amounts])
