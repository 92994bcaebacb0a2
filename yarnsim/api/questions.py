"""Questions about one run, one queue file or one workflow."""

import os
from typing import Unpack

from yarnsim.analysis.check.checking import check_files
from yarnsim.analysis.check.findings import Report
from yarnsim.analysis.plans import Plan, plan_loaded
from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.why.asking import Answer, explain
from yarnsim.api.options import ClusterOptions, FileName, Options, milliseconds, run_options
from yarnsim.api.runs import load
from yarnsim.formats.source import LocalFiles
from yarnsim.model.planning import PlannerChoice


def why(
    workload: FileName,
    *,
    app: str | None = None,
    at: str | int | None = None,
    node: str | None = None,
    proposals: bool = True,
    **options: Unpack[Options],
) -> Answer:
    """With `app`, what holds it back; with only `at` or `node`, the next heartbeat; else why capacity sat idle."""
    with collector_paused():
        return explain(load(workload, **options), app, None if at is None else milliseconds(at), node, proposals)


def check(queues: FileName, **options: Unpack[ClusterOptions]) -> Report:
    """What Hadoop would refuse or drop in a queue file, and settings that defeat themselves."""
    return check_files(os.fspath(queues), LocalFiles(), run_options(options))


def plan(
    workflow: FileName, *, job: str | None = None, planner: PlannerChoice | None = None, **options: Unpack[Options]
) -> Plan:
    """Plans a workflow with HEFT, without running it."""
    with collector_paused():
        return plan_loaded(load(workflow, **options), os.fspath(workflow), job, planner)
