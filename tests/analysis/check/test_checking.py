"""The effective settings, and real files."""

from pathlib import Path

import pytest

from support.inputs import upload
from yarnsim.analysis.check.checking import check_files
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.model.errors import InputError

PROJECT = Path(__file__).parents[3]
CORPUS = PROJECT.parent / "shared/corpus/fair-scheduler"

QUEUES = """\
defaults:
  policy: drf
root:
  fair_share_threshold: 0.8
  queues:
    p:
      weight: 3
      max: 50%
      queues:
        a: {max_am_share: 0.25}
    b: {}
"""


def report(text, name="q.yaml", **options):
    return check_files(name, upload({name: text}), RunOptions(**options))


def test_each_value_has_its_origin():
    queues = {queue.name: queue for queue in report(QUEUES, nodes=2, node_size="8 GiB, 8 vcores").queues}
    leaf = {field: (each.value, each.source) for field, each in queues["root.p.a"].settings.items()}
    assert leaf["policy"] == ("drf", "the file's default at q.yaml:2")
    assert leaf["fair_share_threshold"] == ("0.8", "from root at q.yaml:4")
    assert leaf["max_am_share"] == ("0.25", "set at q.yaml:10")
    assert leaf["weight"] == ("1", "the default")
    assert queues["root.p"].settings["max"].value == "50% = 8 GiB, 8 vcores"
    assert queues["root.p.a"].bound_by == {"max": "root.p"}
    assert queues["root.b"].busy_share == {"memory": 8192, "vcores": 8}  # p's maximum leaves it more than its weight


def test_without_a_cluster_it_says_what_was_left_out():
    found = report(QUEUES)
    assert [queue.busy_share for queue in found.queues] == [None] * 4
    assert found.queues[2].settings["max"].value == "50%"
    assert "rules that need one were not run" in found.remarks[0]


def test_an_allocation_file_alone_leaves_preemption_open():
    timeout = "<defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>"
    found = report(f"<allocations>{timeout}<reservation-policy>x</reservation-policy></allocations>", "q.xml")
    assert found.findings == []
    assert "does not model" in found.remarks[0]
    assert "timeouts act only if" in found.remarks[-1]


def test_a_default_that_closes_every_queue_is_one_finding():
    found = report("defaults: {max_am_share: 0}\nroot: {queues: {a: {}, b: {}}}").findings
    assert [(each.rule, each.location.line) for each in found] == [("am-never-starts", 1)]
    assert "root.a and root.b" in found[0].message


@pytest.mark.parametrize("options", [{}, {"nodes": 20}], ids=str)
def test_the_projects_own_queue_file_is_sound(options):
    assert check_files(str(PROJECT / "queues.yaml"), LocalFiles(), RunOptions(**options)).findings == []


@pytest.mark.skipif(not CORPUS.exists(), reason="extra: needs ../shared/corpus")
def test_real_files_are_refused_just_where_hadoop_refuses_them():
    for row in (CORPUS / "VERDICTS.tsv").read_text().splitlines()[1:]:
        name, verdict, _, reason = row.split("\t")
        try:
            rules = {each.rule for each in check_files(str(CORPUS / name), LocalFiles(), RunOptions()).findings}
        except InputError:
            rules = {"refused"}
        assert ("refused" in rules) == (verdict == "refused"), name
        assert ("am-never-starts" in rules) == ("waits forever" in reason), name
        assert bool(rules & {"zero-maximum", "queue-not-created"}) == ("reject" in reason), name
