import pytest

from support.inputs import config_of, refusal
from yarnsim.analysis.changes import Difference, differences, setting_path, setting_text, with_setting

CONFIG = config_of("""
scheduler: {max_allocation: "32 GiB, 16 vcores"}
root:
  queues:
    prod:
      weight: 4
      queues: {etl: {}, queues: {}}
    adhoc: {max: 50%}
users:
  ana.b: {max_apps: 3}
""")


@pytest.mark.parametrize(
    ("name", "value", "before"),
    [
        ("tradeoff", "0.5", "1"),
        ("root.prod.weight", "2.5", "4"),
        ("root.prod.queues.max_apps", "7", None),
        ("root.adhoc.max", "64 GiB, 8 vcores", "50%"),
        ("root.fair_share_timeout", "1m30s", None),
        ("root.prod.submit_acl", "{users: [ana, bo]}", None),
        ("scheduler.preemption", "true", "false"),
        ("scheduler.min_allocation", "16 GiB", "nothing"),
        ("packing.fitness", "short", "dot"),
        ("defaults.max_am_share", "0.8", "0.5"),
        ("users.ana.b.max_apps", "5", "3"),
        ("users.bo.max_apps", "0", None),
    ],
)
def test_one_setting_changes_and_nothing_else(name, value, before):
    changed = with_setting(CONFIG, name, value)
    assert (setting_text(CONFIG, name), setting_text(changed, name)) == (before, value)
    assert differences(CONFIG, changed) == [Difference(name, before, value)]


def test_values_have_human_units_and_null_unsets():
    assert with_setting(CONFIG, "prod.min_share_timeout", "2 min").root.queues["prod"].min_share_timeout == 120_000
    assert with_setting(CONFIG, "adhoc.max", "null").root.queues["adhoc"].max is None
    assert setting_path(CONFIG, "prod.etl.weight") == ("root", "queues", "prod", "queues", "etl", "weight")


def test_a_queue_is_declared_only_on_request():
    assert "did you mean 'root.adhoc'" in refusal(with_setting, CONFIG, "root.adhok.weight", "2")
    assert differences(CONFIG, with_setting(CONFIG, "root.new.weight", "2", declare=True)) == [
        Difference("root.new", None, "declared"),
        Difference("root.new.weight", None, "2"),
    ]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("root.prod.wieght", "2", "did you mean 'root.prod.weight'"),
        ("preemption", "true", "did you mean 'scheduler.preemption'"),
        ("root.prod.weight", "heavy", "root.prod.weight: 'heavy' is not a number"),
        ("tradeoff", "2", "tradeoff: must be at most 1"),
        ("root.prod.max_am_share", "0.2", "only a leaf queue"),
        ("root.prod.policy", "fifo", "only a leaf queue can use fifo"),
        ("scheduler.min_allocation", "64 GiB", "between 0 and the maximum"),
    ],
)
def test_mistakes_are_named(name, value, cause):
    assert cause in refusal(with_setting, CONFIG, name, value)
