"""A row for each app: ours, and that of SLS's jobruntime.csv."""

from collections.abc import Sequence
from typing import Final

from yarnsim.analysis.exports.sheets import Row, as_text, seconds, titles
from yarnsim.model.jobs import Recorded
from yarnsim.model.states import AppState

RUNTIME_HEADER: Final = ("JobID", "real_start_time", "real_end_time", "simulate_start_time", "simulate_end_time")

_NOT_RECORDED: Final = Recorded()


def app_header(resource_types: Sequence[str]) -> list[str]:
    times = ("submit", "start", "end", "wait", "completion", "recorded_wait", "recorded_completion")
    return [
        *("app", "user", "queue", "state", "in_window"),
        *(f"{name}_s" for name in times),
        *("tasks", "containers", "preempted"),
        *titles(resource_types, "{}_seconds"),
        "reason",
    ]


def app_row(app: AppState, in_window: bool) -> Row:
    recorded = app.recorded or _NOT_RECORDED
    times = app.submitted, app.started, app.ended, app.wait, app.completion, recorded.wait, recorded.completion
    return (
        *map(as_text, (app.name, app.user, app.queue, app.phase)),
        in_window,
        *map(seconds, times),
        *(app.tasks, app.granted, app.preempted),
        *(round(area / 1000, 3) for area in app.used_area.values()),
        as_text(app.reason),
    )


def runtime_rows(apps: list[AppState]) -> list[Row]:
    """The finished jobs in the order of their ends, in milliseconds. As in SLS, an end that is not known is 0."""
    rows: list[Row] = []
    for app in sorted((app for app in apps if app.phase == "finished"), key=lambda app: app.ended or 0):
        completion = (app.recorded or _NOT_RECORDED).completion
        real_end = 0 if completion is None else app.submitted + completion
        rows.append((as_text(app.name), app.submitted, real_end, app.submitted, app.ended))
    return rows
