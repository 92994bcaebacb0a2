"""Inputs of any length in every format. A `row` function writes row n, with `draw(k)` for a number below k."""

import json
import random
from itertools import chain

from support import records
from support.records import START


def written(row, rows):
    """The whole file, in pieces."""
    draw = random.Random(1).randrange
    opening, closing = _AROUND.get(row, ("", ""))
    return chain([opening], (row(n, draw) for n in range(rows)), [closing])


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


def script_row(n, draw):
    stage = {"count": 1 + draw(99), "resources": {"memory": 1024}, "duration": draw(60_000)}
    return f'{{"op": "run", "until": {n}}}\n{json.dumps({"op": "submit", "app": f"a{n}", "stages": [stage]})}\n'


def script_with_units_row(n, draw):
    return script_row(n, draw).replace('{"memory": 1024}', '"1 GiB"')


def yaml_script_row(n, draw):
    return "".join(f"- {line}\n" for line in script_with_units_row(n, draw).splitlines())


def yaml_row(n, draw):
    stage = f"{{count: {1 + draw(99)}, resources: '{1 << draw(4)} GiB, 1 vcore', duration: {1 + draw(3600)}s}}"
    return f"- {{name: job{n}, submit: {n}s, queue: q{draw(20)}, stages: [{stage}]}}\n"


def workload_row(n, draw):
    stage = {"count": 1 + draw(99), "resources": {"memory": 1024 << draw(4)}, "duration": draw(60_000)}
    return json.dumps({"name": f"job{n}", "submit": n * 1000, "queue": f"q{draw(20)}", "stages": [stage]}) + "\n"


def dated_csv_row(n, draw):
    header = "job;submit;tasks;memory (GB);duration\n" * (n == 0)
    moment = f"{13 + draw(15)}.03.2024 {draw(24)}:{draw(60):02}:{draw(60):02}"
    return f"{header}job{n};{moment};{1 + draw(99)};{1 + draw(8)},5;0:{draw(60):02}:{draw(60):02}\n"


def spark_row(n, draw):
    times = {"Launch Time": START + n * 50, "Finish Time": START + n * 50 + draw(9000)}
    return json.dumps({"Event": "SparkListenerTaskEnd", "Stage ID": n // 10, "Task Info": times}) + "\n"


def rumen_row(n, draw):
    start = START + n * 1000
    runs = ({"startTime": start, "finishTime": start + draw(9000), "hostName": f"/r/n{draw(500)}"} for _ in range(5))
    return json.dumps({"jobID": f"j{n}", "submitTime": start, "mapTasks": [{"attempts": [run]} for run in runs]}) + "\n"


def synth_row(n, draw):
    """Of a key that is given several times, the last counts."""
    return f', "num_jobs": {n + 1}'


def rm_apps_row(n, draw):
    vcores = 100 + draw(9000)
    return "," * (n > 0) + json.dumps(records.app(n, n, 10 + draw(600), vcores * (1024 + draw(3000)), vcores))


def elektron_row(n, draw):
    return "," * (n > 0) + json.dumps({"cpu": 1 + draw(4), "ram": 512, "watts": draw(90), "inst": 1 + draw(9)})


def yarn_simulator_row(n, draw):
    return f"compute,{1 + draw(99)},{1024 << draw(3)},1,{draw(99)},{draw(99)},{1 + draw(600)},{n}\n"


def dax_row(n, draw):
    parent = draw(n) if n else None
    uses = f'<uses file="f{parent}" link="input"/><uses file="f{n}" link="output" size="{draw(10**8)}"/>'
    edge = f'<child ref="t{n}"><parent ref="t{parent}"/></child>' * (n > 0)
    return f'<job id="t{n}" runtime="{1 + draw(99)}">{uses}</job>{edge}\n'


def wfformat_row(n, draw):
    files = [{"name": f"f{n}", "link": "output", "size": draw(10**8)}, {"name": "f0", "link": "input"}]
    task = {"name": f"t{n}", "runtime": 1 + draw(99), "parents": ["t0", f"t{draw(n)}"] if n else [], "files": files}
    return "," * (n > 0) + json.dumps(task)


def queues_yaml_row(n, draw):
    parent = f"    p{n}:\n      queues:\n" * (n % 20 == 0)
    return f"{parent}        q{n}: {{weight: {1 + draw(9)}, max: '{1 + draw(99)} GiB, 9 vcores', max_apps: 20}}\n"


def queues_xml_row(n, draw):
    limits = f"<maxResources>{1024 + draw(9999)} mb, 9 vcores</maxResources><maxRunningApps>20</maxRunningApps>"
    queue = f'<queue name="q{n}"><weight>{1 + draw(9)}</weight>{limits}</queue>\n'
    return f'<queue name="p{n}">' * (n % 20 == 0) + queue + "</queue>" * (n % 20 == 19)


_SYNTH_CLASS = {"class_weight": 1, "mtasks_avg": 9, "mtasks_stddev": 3, "mtime_avg": 900, "mtime_stddev": 300}
_SYNTH = {"workload_weight": 1, "job_classes": [_SYNTH_CLASS], "time_distribution": [{"time": 1, "weight": 1}]}
_AROUND = {
    yaml_row: ("jobs:\n", ""),
    workload_row: ('{"workload": {}}\n', ""),
    spark_row: (f'{{"Event": "SparkListenerApplicationStart", "Timestamp": {START}}}\n', ""),
    synth_row: (f'{{"num_nodes": 9, "workloads": [{json.dumps(_SYNTH)}]', "}"),
    rm_apps_row: ('{"apps": {"app": [', "]}}"),
    elektron_row: ("[", "]"),
    dax_row: ("<adag>", "</adag>"),
    wfformat_row: ('{"schemaVersion": "1.3", "workflow": {"tasks": [', "]}}"),
    queues_yaml_row: ("root:\n  queues:\n", ""),
    queues_xml_row: ("<allocations>", "</allocations>"),
}
