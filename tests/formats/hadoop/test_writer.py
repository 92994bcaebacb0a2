"""Writing Hadoop's files and queues.yaml."""

import pytest
from msgspec.structs import replace

from case_files import QUEUES, SITE
from generate import write_random_case
from in_process import events_of, files_of, scenario_of
from random_world import FAMILIES
from support.inputs import config_of, refusal, upload
from yarnsim.formats.config import load_config
from yarnsim.formats.hadoop.writer import write_hadoop
from yarnsim.formats.queues_writer import losses_in_yaml, write_queues
from yarnsim.model.queues import Config, QueueSpec

EVERYTHING = """\
scheduler:
  heartbeat_interval: 250ms
  containers_per_heartbeat: 3
  resource_types:
  - gpu
  max_allocation: 32 GiB, 2 gpu
  increment: 512 MiB
  reservable_nodes: 0.1
  am_preemption_by_queue:
    root.no: false
defaults:
  policy: drf
  max: 90%
  max_apps_per_user: 3
root:
  submit_acl: {}
  queues:
    'no':
      weight: -0.5
      min: 1.5 GiB
      max: 4 GiB
      max_container: 2 vcores, 1 gpu
      min_share_timeout: never
      fair_share_timeout: 1m30s
      admin_acl:
        groups:
        - <a> & b
    '2024':
      max_child: 1e-07% memory, 50% vcores, 0% gpu
      parent: true
    队列:
      reservable: true
users:
  ana:
    max_apps: 0
placement:
- rule: user
  parent:
    rule: primary_group
    create: false
- rule: reject
"""


def read_back(files):
    return load_config(QUEUES, upload({QUEUES: files.allocations, SITE: files.site}), SITE).config


@pytest.mark.parametrize("text", [EVERYTHING, "{}\n", "placement: []\n"])
def test_yaml_comes_back_from_hadoops_files_as_it_was(text):
    files = write_hadoop(config_of(text))
    assert files.losses == ()
    assert write_queues(read_back(files)) == text


@pytest.mark.parametrize("family", FAMILIES)
def test_a_round_trip_keeps_every_decision(family, tmp_path):
    for seed in range(12):
        write_random_case(tmp_path / str(seed), family, seed)
        scenario = scenario_of(files_of(tmp_path / str(seed)))
        events = events_of(scenario)
        assert events_of(replace(scenario, config=read_back(write_hadoop(scenario.config)))) == events
        if not any(losses_in_yaml(scenario.config)):
            files = write_hadoop(config_of(write_queues(scenario.config)))
            assert files.losses == ()
            assert events_of(replace(scenario, config=read_back(files))) == events


@pytest.mark.parametrize(
    ("text", "loss"),
    [
        ("tradeoff: 0.5", "tradeoff is left out"),
        ("packing: {fitness: cosine}", "packing is left out"),
        ("defaults: {policy: mrf}", "drf instead of mrf"),
        ("root: {tradeoff: 0}", "root: tradeoff is left out"),
        ("root: {min: 20%}", "root: min loses its percentages"),
        ("root: {max: '20% memory, 4 vcores'}", "cannot mix"),
        ("root: {fair_share_timeout: 1500ms}", "whole seconds"),
        ("root: {submit_acl: {users: [Ana B]}}", "loses 'Ana B'"),
        ("scheduler: {wait_before_kill: 30d}", "is cut"),
        ("placement: [{rule: user, parent: {rule: primary_group, parent: {rule: default}}}]", "nests only once"),
    ],
)
def test_what_hadoop_cannot_say_is_named(text, loss):
    files = write_hadoop(config_of(text))
    assert len(files.losses) == 1
    assert loss in files.losses[0]
    assert write_hadoop(read_back(files)).losses == ()


def test_the_types_of_a_run_are_declared():
    assert read_back(write_hadoop(Config(), ("memory", "vcores", "disk"))).scheduler.resource_types == ("disk",)


def test_a_queue_that_hadoop_does_not_create_survives_in_yaml():
    config = Config(root=QueueSpec(queues={"a": QueueSpec(policy="drf")}))
    assert config_of(write_queues(config)) == replace(config, strict=False)


def test_a_name_that_xml_cannot_hold_is_refused():
    assert "cannot hold" in refusal(write_hadoop, Config(root=QueueSpec(queues={"a\x01b": QueueSpec()})))
