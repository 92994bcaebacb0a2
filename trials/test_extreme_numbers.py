"""No number hangs a run, crashes it or wraps around: it is refused, or both builds give the same sound summary."""

import os
import pickle
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from support import extremes
from support.capped import run_each
from yarnsim.analysis.summary import Summary
from yarnsim.model.limits import MAX_TIME
from yarnsim.simulation.build import is_compiled

PROJECT = Path(__file__).parents[1]
INTERPRET = """
import pickle, sys
from support.capped import run_each
from yarnsim.simulation.build import is_compiled
assert not is_compiled()
pickle.dump(run_each(pickle.load(sys.stdin.buffer), 60), sys.stdout.buffer)
"""
FAMILIES = {
    "past the edges": extremes.past_the_edges,
    "at the edges": extremes.at_the_edges,
    "at several edges": partial(extremes.at_several_edges, 300),
    "in other formats": extremes.in_other_formats,
    "in options": extremes.in_options,
}


def interpreted(cases):
    """The checkout's own sources, whose integers are Python's."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (PROJECT, PROJECT / "tests")))}
    command = [sys.executable, "-P", "-c", INTERPRET]
    return pickle.loads(subprocess.check_output(command, input=pickle.dumps(cases), env=environment))


def fault(case, outcome):
    if outcome.status == 2:
        is_placed = re.search(r"^Error: (in:[0-9]+: |in: the trace has no jobs|--|Invalid value)", outcome.errors, re.M)
        return None if is_placed or "no job is submitted in the window" in outcome.errors else outcome.errors
    if outcome.status not in (0, 1) or case.must_refuse:
        return f"status {outcome.status}: {outcome.errors}"
    summary = msgspec.json.decode(outcome.output, type=Summary)  # a NaN would be null, and fail here
    amounts = [amount for queue in summary.queues for amount in (*queue.used.values(), *queue.fair_share.values())]
    is_sound = (
        0 <= summary.makespan_s <= summary.simulated_s <= MAX_TIME / 1000
        and all(0 <= part <= 1 + 1e-9 for part in summary.utilization.values())
        and min(amounts, default=0) >= 0
        and summary.apps == summary.finished + summary.rejected + summary.failed + summary.unfinished
    )
    return None if is_sound else outcome.output


@pytest.mark.skipif(not is_compiled(), reason="compares the compiled build with the sources")
@pytest.mark.parametrize("family", FAMILIES)
def test_a_number_is_refused_or_gives_the_same_sound_run_on_both_builds(family):
    cases = [replace(case, arguments=(*case.arguments, "--format", "json")) for case in FAMILIES[family]()]
    results = list(zip(cases, run_each(cases), strict=True))
    faults = {case.label: found for case, outcome in results if (found := fault(case, outcome))}
    played = [(case, outcome) for case, outcome in results if outcome.status in (0, 1)]
    for (case, outcome), other in zip(played, interpreted([case for case, _ in played]), strict=True):
        if outcome.output != other.output:
            faults[case.label] = f"the interpreted build differs: {other.errors}"
    print(f"{family}: {len(cases):,} inputs, of which {len(played):,} were played")
    assert not faults, "\n".join(f"{label}: {found[-300:]}" for label, found in faults.items())


def test_no_number_in_another_commands_options_crashes_or_hangs_it():
    cases = list(extremes.in_other_commands())
    results = list(zip(cases, run_each(cases, 10), strict=True))
    print(f"{len(results):,} commands, of which {sum(outcome.status == 2 for _, outcome in results):,} were refused")
    faults = [
        f"{case.label}: status {outcome.status}: {outcome.errors[-300:]}"
        for case, outcome in results
        if outcome.status not in ((2,) if "NaN" in case.label else (0, 1, 2)) or "Traceback" in outcome.errors
    ]
    assert not faults, "\n".join(faults)
