"""Reading grows linearly: a million rows take about ten times as long as 100,000, in under 1 GB."""

import subprocess
import sys

import pytest

from support import long_inputs

# From the file to a Scenario that is ready to play. Prints seconds of CPU, the peak of memory in KiB, and the jobs.
READ = """
import resource, sys, time, yarnsim
from yarnsim.model.steps import Submit
load, started = yarnsim.load, time.process_time()
steps = load(sys.argv[1]).scenario.steps
print(time.process_time() - started, resource.getrusage(0).ru_maxrss, sum(type(step) is Submit for step in steps))
"""
ROWS_PER_JOB = {"csv": 1, "swim": 1, "alibaba": 4, "sls": 10, "log": 1, "mapreduce_log": 1, "rm_apps": 1, "workload": 1}


@pytest.mark.parametrize("name", ROWS_PER_JOB)
def test_ten_times_the_rows_take_ten_times_as_long(tmp_path, name):
    row, rows_per_job = getattr(long_inputs, f"{name}_row"), ROWS_PER_JOB[name]
    measured = []
    for rows in (100_000, 1_000_000):
        with (tmp_path / "trace").open("w") as stream:
            stream.writelines(long_inputs.written(row, rows))
        output = subprocess.check_output([sys.executable, "-P", "-c", READ, tmp_path / "trace"], text=True)
        seconds, kibibytes, jobs = map(float, output.split())
        assert jobs == rows / rows_per_job
        measured.append(seconds)
    (tmp_path / "trace").unlink()
    print(f"{name}: {measured[0]:.1f} s, {measured[1]:.1f} s, {kibibytes * 1024 / 1e6:.0f} MB")
    assert measured[1] < 13 * measured[0]
    assert kibibytes * 1024 < 1e9
