import gzip

import pytest

from support.serving import QUEUES, SHORT, eventually

SWIM = "".join(f"job{number}\t{10 * number}\t10\t300000000\t1000\t1000\n" for number in range(20)).encode()
OPEN = ("queued", "running")
XML = '<allocations><queue name="a"><weight>3</weight></queue><queue name="b"/></allocations>'


def findings(server, study):
    view = eventually(lambda: (view := server.get(f"/studies/{study['key']}"))["study"]["state"] not in OPEN and view)
    assert view["study"]["state"] == "finished", view
    return view["findings"]


def test_a_compressed_trace_is_uploaded_with_hadoops_queue_file(server):
    files = {"workload": ("trace.tsv.gz", gzip.compress(SWIM)), "queues": ("fair-scheduler.xml", XML)}
    response = server.request("POST", "/api/runs", files=files, data={"nodes": "7", "tradeoff": "0.5", "seed": ""})
    path = f"/runs/{response.json()['id']}"
    server.wait(path, "finished")
    summary = server.get(f"{path}/summary")
    assert (summary["finished"], summary["nodes"], summary["tradeoff"]) == (20, 7, 0.5)
    assert server.queue(path, "root.a")["weight"] == 3


def test_a_case_of_the_casebook_runs_with_and_without_its_fix(server):
    runs = [server.post("/runs", {"example": name}) for name in ("threshold-of-one", "threshold-of-one, fixed")]
    for run in runs:
        server.wait(f"/runs/{run['id']}", "finished")
    assert [server.get(f"/runs/{run['id']}/summary")["preempted"] > 0 for run in runs] == [False, True]


def test_a_mistake_in_an_upload_is_named_with_its_line_and_makes_no_run(server):
    workload = {"name": "w.yaml", "text": SHORT.replace("queue: b", "qeue: b")}
    refusal = server.post("/runs", {"workload": workload}, status=400)
    assert (refusal["file"], refusal["line"]) == ("w.yaml", 4)
    assert refusal["error"].startswith("w.yaml:4: unknown key 'qeue'")
    assert len(server.get("/runs")) == 1


@pytest.mark.parametrize("name", ["{folder}/{file}", "{file}", "file://{folder}/{file}"])
def test_an_upload_cannot_name_the_servers_own_files(server, name):
    name, other = (name.format(folder=server.folder, file=file) for file in ("queues.yaml", "other.xml"))
    include = f'<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="{other}"/></configuration>'
    entity = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{name}">]>{XML.replace("3", "&x;")}'
    (server.folder / "other.xml").write_text("<configuration/>")
    for body in (
        {"workload": {"name": "w.yaml", "text": f"{SHORT}queues: '{name}'\n"}},
        {"workload": {"name": "s.jsonl", "text": f'{{"op": "reload", "queues": "{name}"}}\n'}},
        {"workload": {"name": "w.yaml", "text": SHORT}, "site": {"name": "site.xml", "text": include}},
        {"workload": {"name": "w.yaml", "text": SHORT}, "queues": {"name": "q.xml", "text": entity}},
    ):
        server.post("/runs", body, status=400)
    sweep = {"workload": {"name": "w.yaml", "text": SHORT}, "vary": f"queues={name},{name}2"}
    assert "no such file" in server.post("/sweeps", sweep, status=400)["error"]


def test_an_edit_is_compared_with_the_saved_queues(server):
    edit = {"workload": {"name": "w.yaml", "text": SHORT}, "text": QUEUES.replace("weight: 1  #", "weight: 9  #")}
    a, b = server.post("/queue-file/trial", edit)
    study = server.post("/comparisons", {"a": a["id"], "b": b["id"]})
    result = findings(server, study)["result"]
    assert result["differences"] == [{"name": "root.a.weight", "before": "1", "after": "9"}]
    assert {queue["name"]: queue["verdict"] for queue in result["queues"]}["root.a"] == "gains"
    assert server.post("/comparisons", {"a": a["id"], "b": b["id"]})["key"] == study["key"]


def test_a_point_of_a_sweep_opens_the_run_that_it_measured(server):
    study = server.post("/sweeps", {"example": "four-types", "vary": "tradeoff=1,0", "seeds": 1})
    points = findings(server, study)["result"]["points"]
    run = server.post(f"/sweeps/{study['key']}/runs", {"point": 1})
    server.wait(f"/runs/{run['id']}", "finished")
    assert server.get(f"/runs/{run['id']}/summary")["makespan_s"] == points[1]["makespan_s"]["mean"]
    assert points[1]["makespan_s"]["mean"] < points[0]["makespan_s"]["mean"]
    assert server.post(f"/sweeps/{study['key']}/runs", {"point": 1})["id"] == run["id"]
    server.api("DELETE", f"/studies/{study['key']}")
    assert server.get("/sweeps") == []


def test_a_long_sweep_is_cancelled(server):
    study = server.post("/sweeps", {"example": "packing", "seeds": 3})
    assert server.post(f"/studies/{study['key']}/cancel")["state"] == "cancelled"
    server.api("DELETE", f"/studies/{study['key']}")
