"""A run that waits for its apps ends even if they preempt each other for ever."""

from support.inputs import load
from support.running import Played
from yarnsim.simulation.player import Player

CIRCLING = """\
queues:
  scheduler: {preemption: true}
  defaults: {policy: drf}
  root: {queues: {q: {fair_share_timeout: 30s, fair_share_threshold: 1}, other: {weight: 0.25, preemptable: false}}}
cluster: [{resources: "16 GiB, 4 vcores"}]
generators:
  - {name: job, queue: q, count: 3, am: 1 GiB, stages: [{count: 20, resources: "6 GiB, 2 vcores", duration: 1m}]}
"""


def test_it_is_stopped_and_says_why():
    played = Played(load(CIRCLING).scenario)
    assert played.simulation.is_circling
    assert {problem.reason for problem in played.summary.problems} == {
        "preemption goes round in circles, so the run was stopped"
    }


def test_it_is_stopped_at_the_same_kill_when_played_in_slices():
    whole, sliced = (Player(load(CIRCLING).scenario) for _ in range(2))
    whole.play()
    while not sliced.done:
        sliced.play_until(sliced.now + 3_600_000)
    assert (sliced.now, sliced.simulation.digest) == (whole.now, whole.simulation.digest)


def test_an_app_that_gets_on_meanwhile_is_waited_for():
    patient = "jobs: [{name: patient, queue: other, stages: [{resources: 1 GiB, duration: 4d}]}]\n"
    workload = CIRCLING.replace("16 GiB, 4 vcores", "17 GiB, 5 vcores") + patient
    played = Played(load(workload).scenario)
    assert [event["app"] for event in played.of("finished")] == ["patient", "job-1", "job-2", "job-3"]
    assert sum(second < 4 * 86_400 for second in played.seconds("preempted")) > 5000
