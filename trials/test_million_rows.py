"""Reading grows linearly: a million rows take about ten times as long as 100,000, in under 1 GB."""

import json
import random
import subprocess
import sys

import pytest

# From the file to a Scenario that is ready to play. Prints seconds of CPU, the peak of memory in KiB, and the jobs.
READ = """
import resource, sys, time, yarnsim
from yarnsim.model.steps import Submit
load, started = yarnsim.load, time.process_time()
steps = load(sys.argv[1]).scenario.steps
print(time.process_time() - started, resource.getrusage(0).ru_maxrss, sum(type(step) is Submit for step in steps))
"""
START = 1_700_000_000_000


def csv_row(n, draw):
    header = "job,submit,queue,user,tasks,memory,vcores,duration\n" * (n == 0)
    return f"{header}job{n},{n * 2},q{draw(20)},u{draw(300)},{1 + draw(99)},{1024 << draw(4)},1,{1 + draw(3600)}\n"


def swim_row(n, draw):
    return f"job{n}\t{n * 2}\t2\t{draw(10**10)}\t{draw(10**9) * (n % 3 == 0)}\t{draw(10**6)}\n"


def alibaba_row(n, draw):
    job, task = divmod(n, 4)
    name, start = f"M{task + 1}" + f"_{task}" * (task > 0), 1 + job + 60 * task
    return f"{name},{1 + draw(99)},j_{job},1,Terminated,{start},{start + draw(60)},100,0.{1 + draw(8)}\n"


def sls_row(n, draw):
    task = {"container.host": f"/r/n{draw(500)}", "container.start.ms": 0, "container.end.ms": 1 + draw(60_000)}
    opening = f'{{"job.id": "j{n}", "job.start.ms": {n * 200}, "job.tasks": [' if n % 10 == 0 else ","
    return opening + json.dumps(task) + "]}" * (n % 10 == 9) + "\n"


def log_row(n, draw):
    start, seconds = START + n * 2000, 10 + draw(600)
    vcores = seconds * (2 + draw(20))
    return (
        f"appId=application_1_{n:07},name=a,user=u{draw(300)},queue=root.q{draw(20)},startTime={start},"
        f"finishTime={start + seconds * 1000},memorySeconds={vcores * (1024 + draw(3000))},vcoreSeconds={vcores}\n"
    )


def mapreduce_log_row(n, draw):
    """The costliest kind of row: each app becomes two chains of waves."""
    start, wait, span = START + n * 2000 + draw(2000), 300 + draw(20_000), 10_000 + draw(600_000)
    vcores = span * (2000 + draw(20_000)) // 10**6
    return (
        f"appId=application_{START}_{n:07},name=a,user=u{draw(300)},queue=root.q{draw(20)},startTime={start},"
        f"launchTime={start + wait},finishTime={start + wait + span},applicationType=MAPREDUCE,"
        f"memorySeconds={vcores * (1024 + draw(3000))},vcoreSeconds={vcores}\n"
    )


@pytest.mark.parametrize(
    ("row", "rows_per_job"),
    [(csv_row, 1), (swim_row, 1), (alibaba_row, 4), (sls_row, 10), (log_row, 1), (mapreduce_log_row, 1)],
)
def test_ten_times_the_rows_take_ten_times_as_long(tmp_path, row, rows_per_job):
    measured = []
    for rows in (100_000, 1_000_000):
        draw = random.Random(1).randrange
        with (tmp_path / "trace").open("w") as stream:
            stream.writelines(row(n, draw) for n in range(rows))
        output = subprocess.check_output([sys.executable, "-P", "-c", READ, tmp_path / "trace"], text=True)
        seconds, kibibytes, jobs = map(float, output.split())
        assert jobs == rows / rows_per_job
        measured.append(seconds)
    (tmp_path / "trace").unlink()
    print(f"{row.__name__}: {measured[0]:.1f} s, {measured[1]:.1f} s, {kibibytes * 1024 / 1e6:.0f} MB")
    assert measured[1] < 13 * measured[0]
    assert kibibytes * 1024 < 1e9
