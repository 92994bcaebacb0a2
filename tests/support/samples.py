"""A small file of every format that we parse, each with a command that reads it."""

import json

import yaml

from support import documents
from support.capped import Case
from support.hadoop_files import configuration, setting
from support.records import START, app, apps_dump, node, nodes_dump
from yarnsim.formats.hadoop import keys

TRACES = {
    "jsonl": "".join(json.dumps(step) + "\n" for step in documents.STEPS),
    "yaml": yaml.safe_dump(documents.USUAL | documents.WORKLOADS[-2], default_flow_style=None),
    "workload": """\
{"workload": {"seed": 1, "cluster": [{"count": 2, "resources": {"memory": 4096, "vcores": 4}}],
 "datasets": [{"name": "d", "size": 9}]}, "queues": {"root": {"queues": {"a": {"min": {"amounts": {"memory": 9}}}}}}}
{"name": "j", "submit": 5, "queue": "a", "stages": [{"count": 2, "resources": {"memory": 1024}, "duration": 900}]}
""",
    "spark": """\
{"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": {"spark.executor.memory": "2g",
 "spark.executor.memoryOverheadFactor": "0.2", "spark.executor.instances": "2", "spark.task.cpus": "1",
 "spark.yarn.am.cores": "1", "spark.dynamicAllocation.enabled": "true", "spark.dynamicAllocation.minExecutors": "1",
 "spark.dynamicAllocation.executorIdleTimeout": "60s", "spark.dynamicAllocation.schedulerBacklogTimeout": "1s"}}
{"Event": "SparkListenerApplicationStart", "App ID": "app", "Timestamp": 1600000000000, "User": "ana"}
{"Event": "SparkListenerResourceProfileAdded", "Resource Profile Id": 0,
 "Executor Resource Requests": {"memoryOverhead": {"Amount": 512}}}
{"Event": "SparkListenerExecutorAdded", "Executor Info": {"Total Cores": 2}}
{"Event": "SparkListenerStageSubmitted", "Stage Info": {"Stage ID": 1, "Submission Time": 1600000002000}}
{"Event": "SparkListenerTaskEnd", "Stage ID": 1,
 "Task Info": {"Launch Time": 1600000003000, "Finish Time": 1600000007000}}
{"Event": "SparkListenerApplicationEnd", "Timestamp": 1600000009000}
""",
    "rumen": """\
{"jobID": "job", "user": "ana", "queue": "etl", "submitTime": 1000, "finishTime": 9000,
 "mapTasks": [{"attempts": [{"startTime": 2000, "finishTime": 4000, "hostName": "/r/h", "result": "SUCCESS"}]}],
 "reduceTasks": [{"attempts": [{"startTime": 3000, "finishTime": 8000}]}],
 "jobProperties": {"mapreduce.map.memory.mb": "2048", "mapreduce.job.reduce.slowstart.completedmaps": "0.5"}}
""",
    "sls": """\
{"num.nodes": 2, "num.racks": 1}
{"am.type": "dag", "job.id": "j", "job.start.ms": 100, "job.end.ms": 9000, "job.count": 2, "am.memory-mb": 1024,
 "job.user": "ana", "job.queue.name": "etl", "job.tasks": [
  {"container.host": "/r/h", "container.start.ms": 10, "container.end.ms": 4000, "container.vcores": 2},
  {"count": 3, "container.duration.ms": 2000, "container.request.delay": 500, "container.type": "reduce"}]}
""",
    "synth": """\
{"num_nodes": 4, "nodes_per_rack": 2, "num_jobs": 3, "rand_seed": 2, "workloads": [{"workload_weight": 1,
 "time_distribution": [{"time": 1, "weight": 1}, {"time": 9, "weight": 0}],
 "job_classes": [{"class_weight": 1, "type": "stream", "duration": {"val": 9, "std": 2, "dist": "NORM"}, "tasks": [
  {"type": "map", "count": {"val": 3, "std": 1}, "time": {"discrete": [500, 900], "weights": [1, 2]},
   "max_memory": {"val": 1024}, "max_vcores": {"val": 1}}]}]}]}
""",
    "rm-apps": apps_dump(app(1, 0, 300, 900_000, 700, launchTime=START + 900), app(2, 5, 9, 9000, 9, finishedTime=0)),
    "rm-log": (
        f"2020-09-13 INFO appId=application_1_1,name=a,user=ana,queue=root.etl,startTime={START},"
        f"launchTime={START + 900},finishTime={START + 300_000},memorySeconds=900000,vcoreSeconds=700,"
        "applicationType=TEZ\n"
    ),
    "elektron": '[{"name": "a", "cpu": 2.5, "ram": 512, "watts": 60.5, "class_to_watts": {"A": 50}, "inst": 3}]',
    "dax": """\
<adag name="pair">
  <job id="a" runtime="1.5" cores="2" memory="512"><uses file="x" link="output" size="700"/></job>
  <job id="b"><profile namespace="pegasus" key="runtime">2</profile><uses file="x" link="input"/></job>
  <child ref="b"><parent ref="a"/></child>
</adag>
""",
    "wfformat": """\
{"name": "pair", "schemaVersion": "", "workflow": {
 "specification": {"files": [{"id": "x", "sizeInBytes": 700}], "tasks": [
  {"id": "a", "children": ["b"], "outputFiles": ["x"]}, {"id": "b", "parents": ["a"], "inputFiles": ["x"]}]},
 "execution": {"tasks": [
  {"id": "a", "runtimeInSeconds": 1.5, "memoryInBytes": 900000}, {"id": "b", "runtimeInSeconds": 2, "coreCount": 3}]}}}
""",
    "alibaba": "M1,3,j_a,1,Terminated,100,120,100,0.3\nR2_1,1,j_a,1,Terminated,121,129,50,0.2\n",
    "csv": """\
job,stage,after,submit,start,finish,queue,user,tasks,memory (GB),vcores,gpu,duration,am memory
load,read,,2024-03-14 09:00,,2024-03-14 09:05,etl,ana,3,2,1,1,90s,1024
load,sum,read,,,,etl,ana,1,"1,5",1,0,0:00:30,
""",
    "yarn-simulator": "compute,3,2048,1,20,10,5,3\nmapReduce,wiki,1024,1,64,8,2,2048,2,128,32,9\n",
    "swim": "a\t5\t5\t300000000\t2000\t10\nb\t9\t4\t1\t0\t0\n",
}
_MORE_TRACES = {
    "csv in seconds": "submit;start;finish;tasks\n1;2;30;2\n4;5;9;1\n",
    "csv of usage": "job,submit,finish,memory_seconds,vcore_seconds\na,1,300,900000,700\n",
}
_CLUSTERS = {
    "node groups": "- {count: 2, resources: '8 GiB, 8 vcores', racks: 2}\n",
    "sls nodes": '{"rack": "r", "nodes": [{"node": "a", "memory-mb": 8192, "vcores": 8}]}',
    "rm nodes": nodes_dump(node("/r")),
    "machines": "m_1,0,7,17,96,100,USING\n",
}
QUEUES = {
    "queues.yaml": """\
tradeoff: 0.5
defaults: {policy: drf, max_am_share: 50%}
scheduler: {preemption: true, heartbeat_interval: 1s, increment: 512 MiB}
placement: [{rule: specified, create: false}, {rule: user, parent: {rule: primary_group}}]
root:
  queues:
    a: &shared
      weight: 2
      max: 6 GiB, 6 vcores
    b: {<<: *shared, min: 25%, min_share_timeout: 2s, submit_acl: {users: [user]}}
""",
    "fair-scheduler.xml": """\
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queueMaxResourcesDefault>90% memory, 90% cpu</queueMaxResourcesDefault>
  <queueMaxAppsDefault>5</queueMaxAppsDefault><userMaxAppsDefault>5</userMaxAppsDefault>
  <queueMaxAMShareDefault>0.5</queueMaxAMShareDefault>
  <defaultMinSharePreemptionTimeout>2</defaultMinSharePreemptionTimeout>
  <defaultFairSharePreemptionTimeout>2</defaultFairSharePreemptionTimeout>
  <defaultFairSharePreemptionThreshold>0.5</defaultFairSharePreemptionThreshold>
  <queue name="root">
    <maxChildResources>50%</maxChildResources>
    <queue name="a">
      <weight>2</weight><maxAMShare>0.5</maxAMShare><maxRunningApps>2</maxRunningApps>
      <maxResources>memory-mb=8192, vcores=8</maxResources>
      <maxContainerAllocation>4096 mb, 4 vcores</maxContainerAllocation>
    </queue>
    <queue name="b">
      <minResources>memory-mb=3072, vcores=1</minResources><aclSubmitApps>user staff</aclSubmitApps>
      <minSharePreemptionTimeout>1</minSharePreemptionTimeout>
      <fairSharePreemptionTimeout>2</fairSharePreemptionTimeout>
      <fairSharePreemptionThreshold>0.9</fairSharePreemptionThreshold>
    </queue>
  </queue>
  <user name="user"><maxRunningApps>2</maxRunningApps></user>
  <queuePlacementPolicy>
    <rule name="specified"/><rule name="nestedUserQueue"><rule name="default" queue="c"/></rule>
  </queuePlacementPolicy>
</allocations>
""",
}
_BY_JAVA_TYPE = {"boolean": "true", "int": "2", "long": "900", "float": "0.5"}
_SITE = (
    {key: _BY_JAVA_TYPE[kind] for key, kind in keys.PLAIN.values()}
    | {keys.ASSIGN_MULTIPLE: "${yarn.acl.enable}", keys.DYNAMIC_MAX_ASSIGN: "false", keys.MAX_ASSIGN: "2"}
    | {keys.RESOURCE_TYPES: "gpu"}
    | {
        key: amount
        for field, amount in (("min_allocation", 1), ("max_allocation", 4096), ("increment", 1))
        for key in (keys.scheduler_size_key(field, "memory"), keys.type_size_key(field, "gpu"))
    }
)


def case(label, text, *arguments, name="in"):
    """`text` is the first file. Beside it lies the workload `usual`."""
    files = {name: text.encode(), "usual": yaml.safe_dump(documents.USUAL).encode()}
    return Case(label, files, ("run", *(arguments or [name])))


SAMPLES = [
    *(case(label, text) for label, text in (TRACES | _MORE_TRACES).items()),
    *(case(label, text, "usual", "--cluster", "in") for label, text in _CLUSTERS.items()),
    *(case(label, text, "usual", "--queues", "in") for label, text in QUEUES.items()),
    case("yarn-site.xml", configuration("".join(setting(*each) for each in _SITE.items())), "usual", "--site", "in"),
    case("groups", "user : staff etl\nana: [bi]\n", "usual", "--groups", "in"),
]
