"""What a search may look at, and what is held back to confirm its result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.analysis.goals import Goal
from yarnsim.analysis.lineage import by_queue
from yarnsim.analysis.outcome import Outcome
from yarnsim.analysis.slowdowns import with_other_phases
from yarnsim.analysis.variants import Variants
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import Run, Submit

_ATTEMPTS: Final = 3
_LEAST_APPS: Final = 20  # of each goal's queue, in each part of a trace


class Case(Struct, frozen=True):
    """One run on which the goals must hold. The last third is played after the rest, on the cluster as that left it."""

    seed: int
    part: Literal["all", "first two thirds", "last third"] = "all"

    def __str__(self) -> str:
        return f"seed {self.seed}" if self.part == "all" else self.part


class Attempt(Struct, frozen=True):
    searched: list[Case]
    held_back: list[Case]
    confirmation: str  # `held_back`, in words


class Cases:
    def __init__(self, variants: Variants, given: Outcome) -> None:
        self._variants = variants
        self._given = given
        self._seed = variants.given.scenario.seed
        self._first_late = given.apps[len(given.apps) * 2 // 3].submitted

    def attempts(self, goals: Sequence[Goal], seeds: int) -> Iterator[Attempt]:
        """What refutes one attempt is searched on by the next, which is then confirmed on something new."""
        draws_jobs = _jobs(self._variants.given.scenario) != _jobs(self._variants.scenario({}, self._seed + 1))
        if not draws_jobs and self._can_split(goals):
            held_back = [Case(self._seed, "last third"), Case(self._seed)]
            words = "the last third of the jobs, which the search did not see, and on all of them"
            yield Attempt([Case(self._seed, "first two thirds")], held_back, words)
        for attempt in range(1, _ATTEMPTS + 1):
            cases = [Case(self._seed + offset) for offset in range((attempt + 1) * seeds)]
            first, last = cases[-seeds].seed, cases[-1].seed
            words = f"{f'seeds {first} to {last}' if seeds > 1 else f'seed {first}'}, which the search did not see"
            words += "" if draws_jobs else " (they have the same arrivals, so this says little about other days)"
            yield Attempt(cases[:-seeds], cases[-seeds:], words)

    def scenario(self, settings: Mapping[str, str], case: Case) -> Scenario:
        scenario = self._variants.scenario(settings, case.seed)
        if case.seed != self._seed and self._variants.loaded({}, case.seed).kind == "script":
            return with_other_phases(scenario, "seed")  # a script draws nothing itself
        if case.part != "first two thirds":
            return scenario
        ends = (at for at, step in enumerate(scenario.steps) if type(step) is Run and self._is_late(step.until))
        return replace(scenario, steps=(*scenario.steps[: next(ends)], Run()))

    def counted(self, outcome: Outcome, case: Case) -> Outcome:
        if case.part != "last third":
            return outcome
        return replace(outcome, apps=[fate for fate in outcome.apps if self._is_late(fate.submitted)])

    def _is_late(self, time: int | None) -> bool:
        return time is None or time >= self._first_late

    def _can_split(self, goals: Sequence[Goal]) -> bool:
        queues = by_queue(self._given.apps)
        for goal in goals:
            late = sum(self._is_late(fate.submitted) for fate in queues[goal.queue])
            if not goal.is_about_typical_apps or min(late, len(queues[goal.queue]) - late) < _LEAST_APPS:
                return False
        return self._variants.given.kind != "script"


def _jobs(scenario: Scenario) -> list[object]:
    """When they arrive, and with how many tasks. A trace's durations may be drawn, but its jobs are still the same."""
    return [
        step.until if isinstance(step, Run) else [stage.count for stage in step.stages or ()]
        for step in scenario.steps
        if type(step) is Run or type(step) is Submit
    ]
