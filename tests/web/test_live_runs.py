import pytest

from support.serving import BUSY, QUEUES, SHORT
from yarnsim.formats.loading import load_scenario
from yarnsim.formats.source import Uploaded
from yarnsim.simulation.player import Player

JOB = {"op": "submit", "app": "late", "queue": "a", "stages": [{"count": 3, "resources": "1 GiB", "duration": "5s"}]}
FLAKY = SHORT.replace("duration: 10s}", "duration: 10s, fail: {probability: 20%, times: 1}}") + "seed: 7\n"


def replayed(server, path, **query):
    script = server.request("GET", f"/api{path}/script", params=query).content
    player = Player(load_scenario("run.yaml", Uploaded({"run.yaml": script})).scenario)
    player.play()
    return player.now, player.simulation.digest


def meddle(server, path):
    """Does all that a viewer can, each at another moment."""
    for step in (
        {"op": "tradeoff", "value": 0.25},
        JOB,
        {"op": "add_node", "node": "extra", "resources": "16 GiB, 4 vcores"},
        {"op": "drain_node", "node": "n0"},
        {"op": "remove_node", "node": "n1"},
    ):
        assert server.post(f"{path}/steps", step)["state"] == "applied"
        server.post(f"{path}/heartbeat")
    server.post(f"{path}/queues", {"text": QUEUES.replace("weight: 1  #", "weight: 3  #")})
    server.api("PATCH", path, {"paused": False})


def test_what_viewers_do_takes_effect_is_marked_and_replays_exactly(server):
    path = server.start(speed=300)
    meddle(server, path)
    now = server.pause_after(path, server.get(path)["now"] + 60_000)

    assert [node["name"] for node in server.get(f"{path}/nodes")["nodes"]] == ["n2", "n3", "extra"]
    assert server.queue(path, "root.a")["steady_share"]["memory"] == 24 * 1024
    assert server.get(f"{path}/apps", search="late")["total"] == 1
    labels = [mark["label"] for mark in server.get(f"{path}/charts")["marks"]]
    assert labels == ["tradeoff 0.25", "job", "+ node", "drain node", "- node", "queues"]
    assert replayed(server, path) == (now, server.get(path)["digest"])


def test_a_run_that_draws_at_random_replays_exactly(server):
    run = server.get(path := server.finish(FLAKY))
    assert run["containers"] > 200
    assert replayed(server, path) == (run["now"], run["digest"])
    assert replayed(server, path, t=20_000)[0] == 20_000


def test_the_past_is_shown_as_it_was(server):
    path = server.start(speed=300)
    then = server.pause_after(path, 20_000)
    seen = {part: server.get(f"{path}/{part}") for part in ("queues", "nodes", "apps")}
    server.post(f"{path}/heartbeat")
    meddle(server, path)
    assert {part: server.get(f"{path}/{part}", t=then) for part in seen} == seen
    sampled = server.get(f"{path}/sample", t=then)["queues"]
    assert all(sampled[queue["name"]]["used"] == queue["used"] for queue in seen["queues"]["queues"])


def test_a_fork_shares_the_past_and_has_a_future_of_its_own(server):
    path = server.start(speed=300)
    server.post(f"{path}/steps", JOB)
    then = server.pause_after(path, 20_000)
    seen = server.get(f"{path}/queues")
    server.post(f"{path}/heartbeat")
    server.post(f"{path}/steps", {"op": "remove_node", "node": "n1"})

    fork = f"/runs/{server.post(f'{path}/fork', {'t': then})['id']}"
    server.wait(fork, "paused")
    assert server.get(f"{fork}/queues") == seen
    server.post(f"{fork}/steps", {"op": "remove_node", "node": "n2"})
    assert "n2" in [node["name"] for node in server.get(f"{path}/nodes")["nodes"]]
    server.api("DELETE", path)
    assert server.get(f"{fork}/apps", t=then - 1, search="late")["total"] == 1


def test_charts_are_thinned_and_continue_from_a_cursor(server):
    path = server.finish()
    whole = server.get(f"{path}/charts", points=1500)["utilization"]["data"][0]["x"]
    assert len(server.get(f"{path}/charts", points=20)["utilization"]["data"][0]["x"]) <= 20 < len(whole)
    early = server.get(f"{path}/charts", points=1500, until=30_000)
    late = server.get(f"{path}/charts", points=1500, since=early["cursor"])
    assert early["utilization"]["data"][0]["x"] + late["utilization"]["data"][0]["x"][1:] == whole


def test_a_waiting_app_has_its_reason_and_its_explanation(server):
    path = server.start(
        BUSY.replace("queue: b", "queue: a"), QUEUES.replace("weight: 1  #", "max_apps: 1  #"), speed=300
    )
    server.pause_after(path, 5000)
    [row] = server.get(f"{path}/apps", search="right")["apps"]
    assert "root.a is at its limit of 1 running app" in row["why"]
    answer = server.get(f"{path}/why/app", app="right")["answer"]
    assert (answer["cause"], answer["proposals"][0]["helps"]) == ("queue_apps", True)
    assert server.get(f"{path}/why/heartbeat", node="n2")["node"] == "n2"
    assert server.get(f"{path}/why/cluster")["utilization"]["memory"] > 0.5


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"op": "remove_node", "node": "n99"}, "no node named 'n99'"),
        ({"op": "tradeoff", "value": 2}, "at most 1"),
        ({"op": "run", "until": 5}, "moves the clock"),
        ({"op": "reload", "queues": "queues.yaml"}, "needs its queue file"),
        ({"op": "fly"}, "unknown op"),
    ],
)
def test_a_step_that_makes_no_sense_is_refused_and_the_run_goes_on(server, step, words):
    assert words in server.post("/runs/1/steps", step, status=400)["error"]
    assert server.get("/runs/1")["status"] == "paused"


def test_a_run_is_renamed_cancelled_resumed_and_deleted(server):
    path = server.start(SHORT, speed=0.01)
    assert server.api("PATCH", path, {"name": "mine", "speed": 0.02})["name"] == "mine"
    assert server.post(f"{path}/cancel")["status"] == "cancelled"
    assert "cancelled" in server.post(f"{path}/steps", JOB, status=409)["error"]
    server.post(f"{path}/resume")
    server.api("PATCH", path, {"speed": None})
    server.wait(path, "finished")
    assert server.get(f"{path}/summary")["containers"] == 200
    server.api("DELETE", path)
    server.api("GET", path, status=404)
    assert [run["name"] for run in server.get("/runs")] == ["Demo"]
