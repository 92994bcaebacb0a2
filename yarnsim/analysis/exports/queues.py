"""A row for each queue at each of a series of times."""

from collections.abc import Iterator, Sequence
from typing import Final

from yarnsim.analysis.exports.sheets import Row, as_text, titles
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_EXPORTED_TIMES
from yarnsim.model.states import QueueState

_ROUND_SECONDS: Final = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400)
_USUAL_TIMES: Final = 1000


def queue_header(resource_types: Sequence[str]) -> list[str]:
    measures = ("used_{}", "mean_used_{}", "demand_{}", "fair_share_{}")
    amounts = [title for pattern in measures for title in titles(resource_types, pattern)]
    return ["time_s", "queue", "is_leaf", "runnable_apps", "waiting_apps", "containers", *amounts]


def sample_times(horizon: int, interval: int | None) -> Iterator[int]:
    """Without an interval, a round one that suits the horizon; it doubles whenever the run proves much longer."""
    if interval is not None:
        if horizon // interval < MAX_EXPORTED_TIMES:
            yield from range(0, interval * MAX_EXPORTED_TIMES, interval)
        raise InputError(f"--interval: there would be more than {MAX_EXPORTED_TIMES:,} rows for each queue")
    step = 1000 * next((each for each in _ROUND_SECONDS if each * 1000 * _USUAL_TIMES >= horizon), _ROUND_SECONDS[-1])
    time = 0
    while True:
        yield time
        time += step
        if time >= 4 * _USUAL_TIMES * step:
            step *= 2


class QueueRows:
    def __init__(self) -> None:
        self._time = -1
        self._areas: dict[str, dict[str, float]] = {}

    def at(self, time: int, queues: list[QueueState]) -> list[Row]:
        """`mean_used` is exact, over the time since the last row, so it misses nothing that happened between them."""
        if time == self._time:
            return []
        rows = [self._row(time, queue) for queue in queues]
        self._time, self._areas = time, {queue.name: queue.used_area for queue in queues}
        return rows

    def _row(self, time: int, queue: QueueState) -> Row:
        earlier, length = self._areas.get(queue.name, {}), time - self._time
        means = (round((area - earlier.get(kind, 0)) / length, 3) for kind, area in queue.used_area.items())
        counts = queue.runnable_apps, queue.waiting_apps, queue.containers
        amounts = *queue.used.values(), *means, *queue.demand.values(), *queue.fair_share.values()
        return time / 1000, as_text(queue.name), queue.is_leaf, *counts, *amounts
