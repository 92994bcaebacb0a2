"""Gathers a trace's jobs, and an account of the records that did not become one as they stood."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from types import TracebackType
from typing import Final, Self
from unicodedata import normalize

from msgspec.structs import replace

from yarnsim.formats.contents import Input, Trace
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.limits import MAX_AMOUNT, MAX_JOBS, MAX_QUEUES, MAX_TASKS, MAX_TIME, MAX_YEARS
from yarnsim.model.scenario import TOO_MANY_JOBS, TOO_MANY_QUEUES, TOO_MANY_TASKS
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.model.workload import Job, NodeGroup, Workload

# A trace whose first job is this late has dates, not times since its start.
EARLIEST_DATE: Final = 10 * 365 * 86_400_000
_CAUSES: Final = {OverflowError: "a number is too large", RecursionError: "values are nested too deeply"}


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
        self._tasks = 0
        self._queues: set[str] = set()
        self._first_spellings: dict[str, str] = {}
        self._names: set[str] = set()
        self.lines = _Lines()
        self._namesakes: Counter[str] = Counter()
        self._sizes: dict[tuple[tuple[str, int], ...], dict[str, int]] = {}
        self._notes: list[Note] = []
        self._tally: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, ValueError | OverflowError | RecursionError) and not isinstance(error, InputError):
            cause = _CAUSES.get(type(error), str(error))
            raise InputError(cause, Location(self.source.name, self.line)) from None

    def __len__(self) -> int:
        return len(self._jobs)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def following[T](self, numbered: Iterable[tuple[int, T]]) -> Iterator[T]:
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

    def add(self, job: Job) -> None:
        tasks = _checked_tasks(job)
        self.make_room(1, tasks)
        self._tasks += tasks
        if job.queue is not None and job.queue not in self._queues:
            self._add_queue(job.queue)
        if job.name in self._names:
            self.tally("numbered a job whose name was taken, as in NAME#2")
            job = replace(job, name=self._free_name(job.name))
        self._jobs.append(job)
        self._names.add(job.name)
        self.lines.add(job.name, self.line)

    def make_room(self, jobs: int, tasks: int = 0) -> None:
        if len(self._jobs) + jobs > MAX_JOBS or self._tasks + tasks > MAX_TASKS:
            raise ValueError(TOO_MANY_JOBS if len(self._jobs) + jobs > MAX_JOBS else TOO_MANY_TASKS)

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

    def _add_queue(self, name: str) -> None:
        self._queues.add(name)
        if len(self._queues) > MAX_QUEUES:
            raise ValueError(TOO_MANY_QUEUES)
        first = self._first_spellings.setdefault(normalize("NFKC", name).casefold().strip(". "), name)
        if first != name:
            self.note(f"{name!a} and {first!a} are different queues; if one is meant, spell it in one way")

    def _free_name(self, name: str) -> str:
        while True:
            self._namesakes[name] += 1
            if (numbered := f"{name}#{self._namesakes[name] + 1}") not in self._names:
                return numbered


def _checked_tasks(job: Job) -> int:
    """How many it has. The model's bounds hold only for what is decoded into it, so they are checked here."""
    if not 0 <= job.submit <= MAX_TIME:
        raise ValueError(f"the job is submitted too {'early' if job.submit < 0 else 'late'} to be simulated")
    tasks = 0
    times = [job.recorded.wait or 0, job.recorded.completion or 0] if job.recorded else []
    for stage in job.stages:
        if stage.count < 0:
            raise ValueError("a number of tasks is negative")
        tasks += stage.count
        times += (stage.delay, stage.duration) if isinstance(stage.duration, int) else (stage.delay, *stage.duration)
    if tasks > MAX_TASKS or max(times) > MAX_TIME:
        limits = f"{MAX_TASKS:,} tasks and {MAX_YEARS} years"
        raise ValueError(f"the job is too large, or too long, to be simulated: the limits are {limits}")
    if min(times) < 0:
        raise ValueError("a duration is negative")
    return tasks
