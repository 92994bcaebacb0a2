"""The search for the smallest change that misses no goal: one knob at a time, then Optuna, then turning knobs back.

Changes are tried in batches of a fixed size, and Optuna hears of them in order, so the result does not depend on how
many run at once or on which finishes first.
"""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Final

import optuna

from yarnsim.analysis.tuning.knobs import Knob

# The step of each knob.
Change = tuple[int, ...]

_BATCH: Final = 8
_PATIENCE: Final = 3  # batches with no smaller change, once there is one that works
_SHRUNK: Final = 3  # of the changes that work, the smallest are turned back as far as they go
_COMBINED: Final = 5


class Search:
    def __init__(self, knobs: Sequence[Knob], try_out: Callable[[list[Change]], list[float]]) -> None:
        """`try_out` says by how much each change misses the goals: 0 if it meets them all."""
        self.knobs = knobs
        self.misses: dict[Change, float] = {}
        self._try_out = try_out
        self._nothing: Change = (0,) * len(knobs)

    def run(self, trials: int, seed: int, hints: Sequence[Change] = ()) -> Change:
        """The smallest change that works, or else the one that comes closest."""
        self._try([self._nothing])
        if self.misses[self._nothing] > 0:
            self._try([*hints, *self._single_turns()][: max(trials * 2 // 3, 1)])
            if self.misses[self._best()] > 0:
                self._try(list(self._combinations())[: max(trials - len(self.misses), 0)])
            self._explore(trials - len(self.misses), seed)
            for change in sorted((each for each, miss in self.misses.items() if not miss), key=self.size)[:_SHRUNK]:
                self._shrink(change)
        return self._best()

    def size(self, change: Change) -> float:
        """The number of settings that change, and between equal numbers, how far."""
        reaches = [knob.reach(step) for knob, step in zip(self.knobs, change, strict=True) if step]
        return len(reaches) + sum(reaches) / (len(reaches) + 1)

    def _cost(self, change: Change) -> float:
        miss = self.misses[change]
        return len(self.knobs) + 1 + 100 * miss if miss else self.size(change)

    def _best(self) -> Change:
        return min(self.misses, key=lambda change: (self._cost(change), self.size(change)))

    def _try(self, changes: Sequence[Change]) -> None:
        if new := [change for change in dict.fromkeys(changes) if change not in self.misses]:
            self.misses.update(zip(new, self._try_out(new), strict=True))

    def _single_turns(self) -> Iterator[Change]:
        """Each knob all the way, and then half-way."""
        for divisor in (1, 2):
            for position, knob in enumerate(self.knobs):
                for step in (len(knob.above) // divisor, -(len(knob.below) // divisor)):
                    if step:
                        yield _turned(self._nothing, position, step)

    def _combinations(self) -> Iterator[Change]:
        """The two most helpful single turns together, then the three, and so on."""
        combined = self._nothing
        for change in sorted(self.misses, key=self._cost):
            if self.misses[change] >= self.misses[self._nothing] or self.size(combined) >= _COMBINED:
                return
            combined = tuple(own or other for own, other in zip(combined, change, strict=True))
            yield combined

    def _explore(self, trials: int, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32, constant_liar=True))
        for change in self.misses:
            study.enqueue_trial(self._parameters(change))
            trial = study.ask()
            study.tell(trial, self._cost(self._suggest(trial)))
        fruitless, possible = 0, prod(len(knob.below) + 1 + len(knob.above) for knob in self.knobs)
        while trials > 0 and fruitless < _PATIENCE and len(self.misses) < possible:
            best = self._best()
            batch = [study.ask() for _ in range(min(_BATCH, trials))]
            changes = [self._suggest(trial) for trial in batch]
            self._try(changes)
            for trial, change in zip(batch, changes, strict=True):
                study.tell(trial, self._cost(change))
            trials -= len(batch)
            fruitless = fruitless + 1 if self._best() == best and not self.misses[best] else 0

    def _suggest(self, trial: optuna.Trial) -> Change:
        """Whether to turn a knob is a choice of its own, since most should stay exactly where they are."""
        return tuple(
            trial.suggest_int(knob.name, -len(knob.below), len(knob.above))
            if trial.suggest_categorical(f"turn {knob.name}", (False, True))
            else 0
            for knob in self.knobs
        )

    def _parameters(self, change: Change) -> dict[str, int]:
        steps = dict(zip((knob.name for knob in self.knobs), change, strict=True))
        return {f"turn {name}": bool(step) for name, step in steps.items()} | {n: s for n, s in steps.items() if s}

    def _shrink(self, change: Change) -> None:
        """Until no one knob can go back any part of the way. Dropping a knob altogether is tried first."""
        while True:
            turned = [(position, step) for position, step in enumerate(change) if step]
            dropped = [_turned(change, position, 0) for position, _ in turned]
            eased = [_turned(change, at, less) for at, step in turned for less in range(0, step, step // abs(step))]
            for smaller in (dropped, eased):
                self._try(smaller)
                if working := [each for each in smaller if not self.misses[each]]:
                    change = min(working, key=self.size)
                    break
            else:
                return


def _turned(change: Change, position: int, step: int) -> Change:
    return (*change[:position], step, *change[position + 1 :])
