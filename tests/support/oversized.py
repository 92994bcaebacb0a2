"""Inputs that are just past a limit, each with the start and a part of the message that it must get."""

import bz2
import gzip
import json

from msgspec import Struct

from support.capped import Case, run_capped
from yarnsim.model import limits as most

TASK = "{resources: 1 GiB, duration: 1s}"
JOBS = f"jobs: [{{name: a, stages: [{TASK}]}}]\n"
NODE = '{"op": "add_node", "node": "n%d", "resources": {"memory": 1024, "vcores": 1}}\n'
SLS = '{"job.id": "a", "job.tasks": [{"duration.ms": 1}]}\n'
HEADER = "job,queue,tasks,duration\n"
ENTITIES = '<!DOCTYPE a [\n<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>\n'
AS_QUEUES, AS_SITE, AS_CLUSTER = (f"run jobs --{option} in" for option in ("queues", "site", "cluster"))


class Excess(Struct, frozen=True):
    limit: str  # its name in limits.py, or what else is wrong
    kind: str
    make: object  # returns the file `in`
    where: str
    cause: str
    command: str = "run in"
    is_large: bool = False

    def __str__(self):
        return f"{self.limit}-{self.kind}"

    def case(self):
        content = self.make()
        files = {"in": content.encode() if isinstance(content, str) else content, "jobs": JOBS.encode()}
        return Case(str(self), files | {"part": b"<configuration/>"}, tuple(self.command.split()))

    def try_it(self, seconds):
        """Returns the CPU time of the refusal."""
        outcome = run_capped(self.case(), seconds)
        assert outcome.status == 2, outcome.errors
        [message] = outcome.errors.splitlines()
        assert message.startswith(f"Error: {self.where}: " if self.where.startswith("in") else f"Error: {self.where}")
        assert self.cause in message
        return outcome.seconds


def stage(fields, job=""):
    return f"jobs:\n- name: a\n  {job}\n  stages:\n  - {{resources: 1 GiB, duration: 1s, {fields}}}\n"


def generator(fields, task=TASK):
    return f"generators:\n- {{name: g, {fields}, stages: [{task}]}}\n"


def padded(start, size):
    return start.encode().ljust(size + 1)


def nested(opening, middle, closing, depth):
    return opening * depth + middle + closing * depth


def aliases(levels):
    return "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
        f"a{level}: &a{level} [{f'*a{level - 1}, ' * 10}]\n" for level in range(1, levels)
    )


def synth(jobs, tasks):
    kind = {"class_weight": 1, "mtasks_avg": tasks, "mtime_avg": 9}
    workload = {"workload_weight": 1, "job_classes": [kind], "time_distribution": [{"time": 1, "weight": 1}]}
    return json.dumps({"num_nodes": 1, "num_jobs": jobs, "workloads": [workload]})


def lines(pattern, count):
    return "".join(pattern % number for number in range(count))


def small(*fields):
    return Excess(*fields)


def large(*fields):
    return Excess(*fields, is_large=True)


DEEP_QUEUE = "q." * most.MAX_QUEUE_DEPTH + "q"
DEEP_JSON = nested("[", "", "]", 500_000)  # Python goes as deep as its stack of 8 MiB allows
TYPES = ", ".join(f"t{number}=1" for number in range(most.MAX_RESOURCE_TYPES - 1))

# fmt: off
EXCESSES = [
    large("MAX_FILE_BYTES", "script", lambda: padded(NODE % 0, most.MAX_FILE_BYTES), "in", "larger than 512 MiB"),
    large("MAX_YAML_BYTES", "workload", lambda: padded(JOBS, most.MAX_YAML_BYTES), "in", "larger than 16 MiB"),
    large("MAX_YAML_BYTES", "queues", lambda: padded("root:", most.MAX_YAML_BYTES), "in", "than 16 MiB", AS_QUEUES),
    large("MAX_YAML_BYTES", "gzip", lambda: gzip.compress(padded(JOBS, most.MAX_YAML_BYTES), 1), "in", "than 16 MiB"),
    large("MAX_XML_BYTES", "queues", lambda: padded("<allocations/>", most.MAX_XML_BYTES), "in", "16 MiB", AS_QUEUES),
    large("MAX_XML_BYTES", "site", lambda: padded("<configuration/>", most.MAX_XML_BYTES), "in", "16 MiB", AS_SITE),
    large("MAX_WORKFLOW_BYTES", "dax", lambda: padded("<adag/>", most.MAX_WORKFLOW_BYTES), "in", "than 128 MiB"),
    large("MAX_WORKFLOW_BYTES", "wfformat", lambda: padded('{"schemaVersion": 1}', most.MAX_WORKFLOW_BYTES),
          "in", "than 128 MiB"),
    small("MAX_EXPANSION", "bzip2", lambda: bz2.compress(SLS.encode()) + bz2.compress(b" " * 2**20) * 50,
          "in", "expands more than 500 times"),
    large("MAX_EXPANSION", "gzip", lambda: gzip.compress(HEADER.encode()) + gzip.compress(b"\n" * 2**24) * 1000,
          "in", "expands more than 500 times"),
    small("MAX_LINE_BYTES", "csv", lambda: HEADER.encode() + padded("a", most.MAX_LINE_BYTES), "in:2", "than 1 MiB"),
    large("MAX_RECORD_BYTES", "sls", lambda: SLS.encode() + padded("{", most.MAX_RECORD_BYTES) + b"}",
          "in:2", "larger than 256 MiB"),
    small("MAX_YAML_DEPTH", "lists", lambda: "\njobs: " + nested("[", "", "]", most.MAX_YAML_DEPTH), "in:2", "nested"),
    small("MAX_YAML_DEPTH", "far", lambda: "\njobs: " + DEEP_JSON, "in:2", "nest"),
    small("MAX_YAML_ALIASED", "just", lambda: aliases(6) + JOBS, "in:6", "aliases add more than 1,000,000"),
    small("MAX_YAML_ALIASED", "far", lambda: aliases(30) + JOBS, "in:6", "aliases add more than 1,000,000"),
    small("MAX_YAML_ALIASED", "itself", lambda: "\njobs: &a [*a]", "in:2", "an alias of itself"),
    small("JSON depth", "script", lambda: NODE % 0 + f'{{"op": "expect", "events": [{{"a": {DEEP_JSON}}}]}}',
          "in:2", "nest"),
    small("JSON depth", "trace", lambda: SLS + f'{{"a": {DEEP_JSON}}}', "in:2", "nested"),
    small("JSON depth", "wfformat", lambda: f'{{"schemaVersion": {DEEP_JSON}}}', "in", "nested"),
    small("JSON depth", "rules", lambda: '{"workload": {}, "queues": {"placement": [' + nested(
          '{"rule": "user", "parent": {"rule": "primary_group", "parent": ', "null", "}}", 450) + "]}}",
          "in:1", "nested"),
    small("MAX_XML_DEPTH", "queues", lambda: "<allocations>\n" + nested("<a>", "", "</a>", most.MAX_XML_DEPTH),
          "in:2", "nested over 64 deep", AS_QUEUES),
    small("MAX_XML_DEPTH", "dax", lambda: "<adag>\n" + "<a>" * most.MAX_XML_DEPTH, "in:2", "nested over 64 deep"),
    small("MAX_INCLUDES", "site", lambda: "<configuration>" + '\n<include href="part"/>' * (most.MAX_INCLUDES + 1)
          + "</configuration>", "in:102", "more than 100 includes", AS_SITE),
    small("MAX_INCLUDES", "itself", lambda: '<configuration>\n<include href="in"/></configuration>',
          "in:1", "include itself", AS_SITE),
    small("XML entities", "queues", lambda: ENTITIES + "<allocations>&b;</allocations>", "in:1", "DOCTYPE", AS_QUEUES),
    small("XML entities", "site", lambda: ENTITIES + "<configuration>&b;</configuration>", "in:2", "entity", AS_SITE),
    small("XML entities", "dax", lambda: ENTITIES + "<adag>&b;</adag>", "in:2", "entity"),
    small("MAX_QUEUE_DEPTH", "yaml", lambda: "\nroot: " + nested("{queues: {q: ", "{}", "}}", most.MAX_QUEUE_DEPTH + 1),
          "in:2", "nested more than 50 deep", AS_QUEUES),
    small("MAX_QUEUE_DEPTH", "xml", lambda: "<allocations>" + nested('\n<queue name="q">', "", "</queue>",
          most.MAX_QUEUE_DEPTH + 1) + "</allocations>", "in:52", "50 deep", AS_QUEUES),
    small("MAX_QUEUE_DEPTH", "csv", lambda: f"{HEADER}a,q,1,1\nb,{DEEP_QUEUE},1,1\n", "in:3", "more than 50 deep"),
    large("MAX_QUEUES", "yaml", lambda: "root:\n queues:\n" + lines("  q%d:\n", most.MAX_QUEUES + 1),
          "in:100003", "more than 100,000 queues", AS_QUEUES),
    large("MAX_QUEUES", "xml", lambda: "<allocations>" + lines('\n<queue name="q%d"/>', most.MAX_QUEUES + 1)
          + "</allocations>", "in:100002", "100,000 queues", AS_QUEUES),
    large("MAX_QUEUES", "csv", lambda: HEADER + lines(",q%d,1,1\n", most.MAX_QUEUES + 1),
          "in:100002", "more than 100,000 queues"),
    small("MAX_NODES", "workload", lambda: f"{JOBS}cluster:\n- {{count: {most.MAX_NODES}, resources: '1g, 1 cpu'}}\n"
          "- {resources: '1g, 1 cpu'}", "in:4", "more than 100,000 nodes"),
    small("MAX_NODES", "cluster", lambda: "- {count: 50001, resources: '1g, 1 cpu'}\n" * 2,
          "in:2", "more than 100,000 nodes", AS_CLUSTER),
    large("MAX_NODES", "script", lambda: lines(NODE, most.MAX_NODES + 1), "in:100001", "more than 100,000 nodes"),
    small("MAX_NODES", "sls", lambda: SLS + f'{{"num.nodes": {most.MAX_NODES + 1}}}', "in:2", "100000"),
    large("MAX_NODES", "hosts", lambda: lines(SLS.replace("{\"dur", '{"container.host": "/r/%d", "dur'),
          most.MAX_NODES + 1), "in:100001", "more than 100,000 nodes"),
    small("MAX_NODES", "option", str, "--nodes", "100,000", f"run jobs --nodes {most.MAX_NODES + 1}"),
    small("MAX_RESOURCE_TYPES", "workload", lambda: f"{JOBS}cluster:\n- resources: 1g, 1 cpu, {TYPES}",
          "in:3", "more than 16 resource types"),
    small("MAX_JOBS", "generator", lambda: generator("rate: 2100000/h, until: 1h"), "in:2", "than 2,000,000 jobs"),
    small("MAX_JOBS", "generators", lambda: generator(f"count: {most.MAX_JOBS}") + generator("count: 1")[12:].replace(
          "name: g", "name: h"), "in:3", "than 2,000,000 jobs"),
    small("MAX_JOBS", "sls", lambda: SLS + SLS.replace('"job.id": "a"', f'"job.count": {most.MAX_JOBS}'),
          "in:2", "than 2,000,000 jobs"),
    small("MAX_JOBS", "synth", lambda: synth(most.MAX_JOBS + 1, 1), "in:1", "2000000"),
    small("MAX_JOBS", "scale", lambda: HEADER + "a,q,1,1\nb,q,1,1\n", "--scale", "2,000,000", "run in --scale 1000001"),
    small("MAX_TASKS", "stage", lambda: stage(f"count: {most.MAX_TASKS + 1}"), "in:5", "at most 1000000000"),
    small("MAX_TASKS", "csv", lambda: f"{HEADER}a,q,{most.MAX_TASKS},1\nb,q,1,1\n", "in:3", "1,000,000,000 tasks"),
    small("MAX_TASKS", "sls", lambda: SLS.replace('"job.id": "a"', '"job.count": 1000000').replace(
          '{"dur', '{"count": 1001, "dur'), "in:1", "1,000,000,000 tasks"),
    small("MAX_TASKS", "generator", lambda: generator("count: 1000000", TASK.replace("{", "{count: 1001, ")),
          "in:2", "1,000,000,000 tasks"),
    small("MAX_TRACKED_TASKS", "job", lambda: stage(f"count: {most.MAX_TRACKED_TASKS + 1}", "mapreduce: {}"),
          "in:2", "may have 2,000,000 tasks"),
    small("MAX_DRAWS", "generator", lambda: generator("count: 1", TASK.replace(
          "{", f"{{count: {most.MAX_DRAWS + 1}, duration_per: task, ")), "in:2", "more than 20,000,000 durations"),
    small("MAX_DRAWS", "synth", lambda: synth(20_001, 1000), "in:1", "more than 20,000,000 durations"),
    small("MAX_PLANNED_PAIRS", "job", lambda: stage("count: 1000001", "planner: heft"),
          "in:2", "too many to plan", "run in --nodes 1000"),
    small("MAX_CRASHES", "workload", lambda: JOBS + "crashes: {rate: 100001/h, until: 1h}", "in:2", "100,000 crashes"),
    small("MAX_REPLICAS", "dataset", lambda: JOBS + "datasets: [{name: d, size: 1, replicas: 17}]", "in:2", "most 16"),
    small("MAX_TRIES", "job", lambda: stage("count: 1", "retries: {per_node: 101}"), "in:3", "at most 100"),
    small("MAX_TIME", "workload", lambda: stage("delay: 36500d1ms"), "in:5", "at most 36500d"),
    small("MAX_TIME", "script", lambda: NODE % 0 + f'{{"op": "run", "until": {most.MAX_TIME + 1}}}', "in:2", "36500d"),
    small("MAX_TIME", "csv", lambda: f"{HEADER}a,q,1,36500d1ms\n", "in:2", "100 years"),
    small("MAX_TIME", "generator", lambda: generator("count: 102, every: 365d"), "in:2", "100 years"),
    small("MAX_AMOUNT", "workload", lambda: JOBS.replace("1 GiB", "2 PiB"), "in:1", "2,147,483,647"),
    small("MAX_BYTES", "dataset", lambda: f"{JOBS}datasets: [{{name: d, size: {most.MAX_BYTES + 1}}}]", "in:2", "most"),
    small("MAX_PERCENT", "yaml", lambda: "\nroot: {max: 1000001%}", "in:2", "at most 1,000,000", AS_QUEUES),
    small("MAX_WEIGHT", "yaml", lambda: "\nroot: {weight: 1.1e30}", "in:2", "at most 1e+30", AS_QUEUES),
    small("MAX_RATIO", "yaml", lambda: "\ndefaults: {max_am_share: 1.1e9}", "in:2", "at most 1000000000", AS_QUEUES),
    small("MAX_SWEEP_RUNS", "sweep", str, "", "10,000", "sweep jobs --vary nodes=1..10001:1 --seeds 1"),
    small("MAX_EXPORTED_TIMES", "run", lambda: stage("count: 1", "submit: 1000s"),
          "--interval", "1,000,000", "run in --out out --interval 1ms"),
    small("a heartbeat of 0", "yaml", lambda: "scheduler:\n heartbeat_interval: 0", "in:2", "at least 1ms", AS_QUEUES),
    small("a clock that goes back", "script", lambda: '{"op": "run", "until": 9}\n{"op": "advance", "until": 8}',
          "in:2", "the clock cannot go back"),
]
# fmt: on
