from statistics import mean

import pytest

from support.serving import REPOSITORY
from yarnsim.analysis.samples import sample_now
from yarnsim.formats.config import load_config
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.steps import SetTradeoff
from yarnsim.simulation.player import Player
from yarnsim_web import demo

PROJECTS = (REPOSITORY / "queues.yaml").read_bytes()
GUARDED = b"""\
scheduler: {acl_enable: true, max_allocation: "2 GiB, 2 vcores"}
root:
  submit_acl: {users: [admin]}
  queues: {closed: {max: "0 MiB, 0 vcores"}, open: {}}
placement: [{rule: reject}]
"""


def warmed_up(queues):
    run = demo.demo_run(load_config("q", Uploaded({"q": queues})).config, RunOptions())
    player = Player(run.scenario)
    player.play_until(run.start)
    return player


def utilization(queues, tradeoff):
    """Percentages of memory and vcores, over the hour after the slider is moved."""
    player = warmed_up(queues)
    player.inject(SetTradeoff(value=tradeoff))
    samples = [player.play_until(player.now + 20_000) or sample_now(player) for _ in range(180)]
    totals = enumerate(samples[0].capacity.values())
    return [round(100 * mean(sample.amount(0, 0, kind) for sample in samples) / total) for kind, total in totals]


@pytest.mark.parametrize("queues", [demo.QUEUES, b"<allocations/>"], ids=["built in", "empty"])
def test_the_slider_plainly_changes_utilization(queues):
    (memory, vcores), (packed_memory, packed_vcores) = utilization(queues, 1.0), utilization(queues, 0.0)
    assert (packed_memory > memory + 20, packed_vcores > vcores + 5) == (True, True)


@pytest.mark.parametrize("tradeoff", [1.0, 0.5, 0.0])
def test_the_manual_has_the_sliders_effect(tradeoff):
    memory, vcores = utilization(PROJECTS, tradeoff)
    assert f"| {tradeoff:g} | {memory}% | {vcores}% |" in (REPOSITORY / "docs/dashboard.md").read_text()


def test_it_plays_whatever_a_queue_file_forbids():
    assert warmed_up(GUARDED).simulation.granted > 1000
