"""Gathers a trace's jobs, and an account of the records that did not become one as they stood."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from types import TracebackType
from typing import Final, Self, TypeVar

from msgspec.structs import replace

from yarnsim.formats.contents import Input, Trace
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.limits import MAX_AMOUNT, MAX_JOBS, MAX_TASKS, MAX_TIME
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.model.workload import Job, NodeGroup, Workload

T = TypeVar("T")

# A trace whose first job is this late has dates, not times since its start.
EARLIEST_DATE: Final = 10 * 365 * 86_400_000
_SHORT_TIME: Final = 600_000


class _Lines(Mapping[str, int]):
    """The line of each job, in a fifth of a dict's memory. A look-up is slow, which suits a message."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._lines = array("Q")

    def add(self, name: str, line: int) -> None:
        self._names.append(name)
        self._lines.append(line)

    def __getitem__(self, name: str) -> int:
        try:
            return self._lines[self._names.index(name)]
        except ValueError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class Collector:
    """As a context, it turns a ValueError into an InputError at the line that is being read."""

    def __init__(self, source: Input) -> None:
        self.source = source
        self.line = 1
        self._jobs: list[Job] = []
        self._names: set[str] = set()
        self.lines = _Lines()
        self._namesakes: Counter[str] = Counter()
        self._sizes: dict[tuple[tuple[str, int], ...], dict[str, int]] = {}
        self._times: dict[int, int] = {}
        self._notes: list[Note] = []
        self._tally: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, ValueError | OverflowError) and not isinstance(error, InputError):
            cause = str(error) if isinstance(error, ValueError) else "a number is too large"
            raise InputError(cause, Location(self.source.name, self.line)) from None

    def __len__(self) -> int:
        return len(self._jobs)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def following(self, numbered: Iterable[tuple[int, T]]) -> Iterator[T]:
        for line, record in numbered:
            self.line = line
            yield record

    def size(self, memory: int, vcores: int, **others: int) -> dict[str, int]:
        """A container's size. Equal sizes are one object, as a million jobs have few of them."""
        key = ((MEMORY, memory), (VCORES, vcores), *others.items())
        if key not in self._sizes:
            for kind, amount in key:
                if not 0 <= amount <= MAX_AMOUNT:
                    raise ValueError(f"the amount of {kind} is {'negative' if amount < 0 else 'too large'}")
            self._sizes[key] = {kind: amount for kind, amount in key if amount or kind not in others}
        return self._sizes[key]

    def time(self, milliseconds: int) -> int:
        """Equal times are one object too, if they are short enough to recur."""
        return self._times.setdefault(milliseconds, milliseconds) if milliseconds < _SHORT_TIME else milliseconds

    def add(self, job: Job) -> None:
        self.make_room(1)
        _check(job)
        if job.name in self._names:
            self.tally("numbered a job whose name was taken, as in NAME#2")
            job = replace(job, name=self._free_name(job.name))
        self._jobs.append(job)
        self._names.add(job.name)
        self.lines.add(job.name, self.line)

    def make_room(self, count: int) -> None:
        if len(self._jobs) + count > MAX_JOBS:
            raise ValueError(f"there are more than {MAX_JOBS:,} jobs")

    def note(self, message: str) -> None:
        """About the file's layout."""
        self._notes.append(Note(message, Location(self.source.name, self.line)))

    def tally(self, what: str) -> None:
        """About its work, as in "skipped a task that never ran"."""
        self._tally[what] += 1
        self._first_lines.setdefault(what, self.line)

    def trace(
        self,
        *assumptions: str,
        cluster: tuple[NodeGroup, ...] = (),
        node_size: dict[str, int] | None = None,
        settings: Mapping[str, object] | None = None,
        from_first_job: bool = False,
    ) -> Trace:
        """The run's clock starts at the first job if it is told to, or if the trace has dates."""
        account = "; ".join(f"{what} ({count:,})" for what, count in self._tally.items())
        if not self._jobs:
            raise InputError("the trace has no jobs" + f": {account}" * bool(account), Location(self.source.name))
        first = min(job.submit for job in self._jobs)
        if first and (from_first_job or first >= EARLIEST_DATE):
            for position, job in enumerate(self._jobs):
                self._jobs[position] = replace(job, submit=job.submit - first)
        return Trace(
            workload=Workload(cluster=cluster, jobs=tuple(self._jobs)),
            lines=self.lines,
            node_size=node_size,
            settings=settings or {},
            epoch=first if first >= EARLIEST_DATE else None,
            assumptions=(*assumptions, account) if account else assumptions,
            notes=self.notes(),
        )

    def notes(self) -> tuple[Note, ...]:
        tallied = (
            Note(what + f", and {count - 1:,} more" * (count > 1), Location(self.source.name, self._first_lines[what]))
            for what, count in self._tally.items()
        )
        return (*self._notes, *tallied)

    def _free_name(self, name: str) -> str:
        while True:
            self._namesakes[name] += 1
            if (numbered := f"{name}#{self._namesakes[name] + 1}") not in self._names:
                return numbered


def _check(job: Job) -> None:
    """The model's bounds hold only for what is decoded into it."""
    if not 0 <= job.submit <= MAX_TIME:
        raise ValueError(f"the job is submitted too {'early' if job.submit < 0 else 'late'} to be simulated")
    for stage in job.stages:
        time = stage.duration or 0
        shortest, longest = (time, time) if isinstance(time, int) else (min(time), max(time))
        if stage.count > MAX_TASKS or longest > MAX_TIME or stage.delay > MAX_TIME:
            raise ValueError("the job is too large, or too long, to be simulated")
        if stage.count < 0 or shortest < 0:
            raise ValueError("a number of tasks, or a duration, is negative")
