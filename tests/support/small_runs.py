"""A small scenario for the tests of the store and the runner."""

from support.serving import QUEUES, SHORT
from yarnsim.formats.loading import load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.store.runs import NewRun


def scenario(workload=SHORT):
    files = Uploaded({"work.yaml": workload.encode(), "queues.yaml": QUEUES.encode()})
    return load_scenario("work.yaml", files, RunOptions(queues="queues.yaml")).scenario


def create_run(store, workload=SHORT, **fields):
    return store.runs.create([NewRun(name="small", scenario=scenario(workload), **fields)])[0]
