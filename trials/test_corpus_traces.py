"""Every trace of the corpus runs to its end with no option, and has the jobs and tasks that plain counting finds.

The counts share no code with the readers.
"""

import csv
import gzip
import json
import re
from math import ceil
from pathlib import Path

import pytest

import yarnsim
from yarnsim.simulation import inspection

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
FOLDERS = ("sls", "rm-rest", "swim", "alibaba", "yarn-simulator", "elektron", "capacity-scheduler", "yunikorn")
REFUSED = {
    r"sls/.*(nodes|topology|nodes-with-resources)\.json|rm-rest/node.*|alibaba/machine.*": "pass it with --cluster",
    r"rm-rest/metrics.*": "the ResourceManager's metrics",
    r"rm-rest/scheduler.*": "the ResourceManager's view of its queues",
    r"alibaba/.*2017.*": "Alibaba's 2017 trace",
    r"yarn-simulator/.*header-only.*": "the trace has no jobs",
    r"capacity-scheduler/.*": "a capacity-scheduler.xml",
    r"yunikorn/.*": "a YuniKorn queue file",
}


def count_sls(text):
    return text.count('"job.tasks"'), text.count('"container.host"')


def count_rumen(text):
    return text.count('"jobID"'), len(re.findall(r'"taskType" : "(?:MAP|REDUCE)"', text))


def count_spark(text):
    return text.count('"SparkListenerApplicationStart"'), text.count('"SparkListenerTaskEnd"')


def count_swim(text):
    rows = [line.split("\t") for line in text.splitlines()]
    return len(rows), sum(max(ceil(int(row[3]) / 2**27), 1) + ceil(int(row[4]) / 2**30) for row in rows)


def count_alibaba(text):
    ran = [row for row in csv.DictReader(text.splitlines()) if 0 < int(row["start_time"]) <= int(row["end_time"])]
    return len({row["job_name"] for row in ran}), sum(float(row["instance_num"]) for row in ran)


def count_yarn_simulator(text):
    rows = [line.split(",") for line in text.splitlines() if line.strip() and not line.startswith("#")]
    tasks = {"compute": lambda row: int(row[1]), "map": lambda _: 40, "mapReduce": lambda row: 40 + int(row[6])}
    return len(rows), sum(tasks.get(row[0], lambda row: int(row[0]))(row) for row in rows)


COUNTERS = {
    "sls": count_sls,
    "rumen": count_rumen,
    "spark": count_spark,
    "swim": count_swim,
    "alibaba": count_alibaba,
    "yarn-simulator": count_yarn_simulator,
    "elektron": lambda text: (len(json.loads(text)), sum(task["inst"] for task in json.loads(text))),
    # These hold no count of tasks.
    "synth": lambda text: (json.loads(text)["num_jobs"], None),
    "rm-apps": lambda text: (text.count('"startedTime"'), None),
    "rm-log": lambda text: (text.count("appId="), None),
}

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs ../shared/corpus")


@pytest.mark.parametrize(
    "name", sorted(f"{folder}/{path.name}" for folder in FOLDERS for path in CORPUS.glob(f"{folder}/*"))
)
def test_a_trace_runs_or_is_refused_for_what_it_is(name):
    path = CORPUS / name
    if cause := next((cause for pattern, cause in REFUSED.items() if re.fullmatch(pattern, name)), None):
        with pytest.raises(yarnsim.InputError, match=cause):
            yarnsim.load(path)
        return
    loaded = yarnsim.load(path)
    player = yarnsim.Player(loaded.scenario)
    player.play()
    apps = inspection.app_states(player.simulation)
    text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
    jobs, tasks = COUNTERS[loaded.kind](text)
    done = sum(app.tasks_done for app in apps)
    print(f"{name}: {loaded.kind}, {jobs:,} jobs, {done:,} tasks")
    assert [app.phase for app in apps] == ["finished"] * jobs
    assert done == (sum(app.tasks for app in apps) if tasks is None else tasks)
    if loaded.kind.startswith("rm-"):
        for kind, key in (("memory", "memorySeconds"), ("vcores", "vcoreSeconds")):
            recorded = sum(map(int, re.findall(rf'\b{key}"?[=:] ?(\d+)', text)))
            assert sum(app.used_area[kind] for app in apps) / 1000 == pytest.approx(recorded, rel=0.05)
