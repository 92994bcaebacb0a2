from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from support.serving import QUEUES, Server


def edit(server, text, status=None, **change):
    return server.post("/queue-file/edit", {"text": text, **change}, status)


def test_forms_change_the_text_in_place(server):
    text = edit(server, QUEUES, op="set", queue="root.a", key="weight", value="3")["text"]
    text = edit(server, text, op="add", queue="root", name="c: #1")["text"]
    text = edit(server, text, op="set", queue="root.c: #1", key="max", value="4 GiB, 2 vcores")["text"]
    text = edit(server, text, op="remove", queue="root.b")["text"]
    assert text.endswith('      weight: 3  # the first team\n    "c: #1":\n      max: 4 GiB, 2 vcores\n')
    shares = {
        q["state"]["name"]: q["state"]["steady_share"]
        for q in server.post("/queue-file/review", {"text": text})["queues"]
    }
    assert shares["root.c: #1"]["memory"] == 4096
    assert "already has" in edit(server, text, 400, op="add", queue="root", name="a")["error"]


@pytest.mark.parametrize(
    ("old", "new", "severity", "words"),
    [
        ("weight: 1  #", "wieght: 1  #", "error", "did you mean 'weight'"),
        ("weight: 1  #", "min: 150%  #", "warning", ""),
    ],
)
def test_errors_and_findings_come_with_their_lines(server, old, new, severity, words):
    remark = server.post("/queue-file/review", {"text": QUEUES.replace(old, new)})["remarks"][0]
    assert (remark["severity"], remark["line"], words in remark["message"]) == (severity, 7, True)


def test_an_invalid_text_is_not_saved(server):
    server.api("PUT", "/queue-file", {"text": "root: [", "base": server.get("/queue-file")["base"]}, status=400)
    assert (server.folder / "queues.yaml").read_text() == QUEUES


def test_of_people_who_save_at_once_one_wins_and_the_others_are_told(server):
    base = server.get("/queue-file")["base"]

    def save(number):
        with requests.Session() as session:
            session.trust_env = False
            return session.put(f"{server.url}/api/queue-file", json={"text": f"{QUEUES}# {number}\n", "base": base})

    with ThreadPoolExecutor(6) as pool:
        statuses = [response.status_code for response in pool.map(save, range(6))]
    assert sorted(statuses) == [200, *[409] * 5]
    assert (server.folder / "queues.yaml").read_text() == f"{QUEUES}# {statuses.index(200)}\n"
    newest, before = server.get("/queue-file/versions")[:2]
    assert server.get(f"/queue-file/versions/{before['id']}")["text"] == QUEUES
    assert server.post("/queue-file/diff", {"text": QUEUES, "version": newest["id"]})[-1] == f"-# {statuses.index(200)}"


def test_what_is_exported_for_hadoop_imports_to_the_same_queues(server):
    text = QUEUES.replace("weight: 1  #", "weight: 3  #")
    files = server.post("/queue-file/export", {"text": text})["files"]
    upload = {"allocations": ("fair.xml", files["fair-scheduler.xml"]), "site": ("site.xml", files["yarn-site.xml"])}
    imported = server.request("POST", "/api/queue-file/import", files=upload).json()["text"]
    before, after = (
        [q["state"] for q in server.post("/queue-file/review", {"text": t})["queues"]] for t in (text, imported)
    )
    assert before == after
    assert "containers_per_heartbeat: unlimited" in imported


def test_hadoops_own_files_are_served_and_edited_as_text(tmp_path):
    setting = "<property><name>yarn.scheduler.fair.preemption</name><value>true</value></property>"
    (tmp_path / "more.xml").write_text(f"<configuration>{setting}</configuration>")
    include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="more.xml"/>'
    (tmp_path / "site.xml").write_text(f"<configuration>{include}</configuration>")
    (tmp_path / "fair.xml").write_text('<allocations><queue name="a"><weight>3</weight></queue></allocations>')
    with Server(tmp_path, "--queues", "fair.xml", "--site", tmp_path / "site.xml") as server:
        opened = server.get("/queue-file")
        edited = opened["text"].replace("</allocations>", '<queue name="b"/></allocations>')
        server.api("PUT", "/queue-file", {"text": edited, "base": opened["base"]})
        server.post("/runs/1/heartbeat")
        server.post("/runs/1/queues", {"text": edited})
        assert [server.queue("/runs/1", name)["weight"] for name in ("root.a", "root.b")] == [3, 1]
        assert "fair.preemption" in server.post("/queue-file/export", {"text": edited})["files"]["yarn-site.xml"]
    assert (tmp_path / "fair.xml").read_text() == edited
