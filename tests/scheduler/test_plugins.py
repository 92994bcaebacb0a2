"""Users' policies and fitnesses, through the real command."""

import json
import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

EXAMPLE = files("yarnsim.examples") / "plugins" / "smallest_first.py"
SCRIPT = """
queues:
  {top}
  defaults: {{policy: drf}}
  root: {{queues: {{q: {{{leaf}}}}}}}
steps:
  - {{op: add_node, node: n, resources: '8 GiB, 8 vcores'}}
  - {{op: submit, app: many, queue: q, stages: [{{count: 3, resources: '2 GiB, 4 vcores', duration: 1m}}]}}
  - {{op: submit, app: few, queue: q, stages: [{{count: 2, resources: '1 GiB, 1 vcore', duration: 1m}}]}}
  - {{op: submit, app: wide, queue: q, stages: [{{count: 1, resources: '3 GiB, 1 vcore', duration: 1m}}]}}
  - {{op: run, until: 3s}}
"""


@pytest.fixture
def replay(tmp_path):
    def run(plugin=None, leaf="", top="", **environment):
        (tmp_path / "script.yaml").write_text(SCRIPT.format(top=top, leaf=leaf))
        if isinstance(plugin, str):
            (tmp_path / "mine.py").write_text(plugin)
            plugin = tmp_path / "mine.py"
        options = ["--plugin", plugin] if plugin else []
        command = [Path(sys.executable).with_name("yarnsim"), "replay", "script.yaml", "--format", "jsonl", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | environment)

    return run


def served(result):
    assert result.returncode == 0, result.stderr
    events = map(json.loads, result.stdout.splitlines())
    return [event["container"].partition("/")[0] for event in events if event["event"] == "granted"]


def test_a_policy_from_a_file(replay):
    assert served(replay(EXAMPLE, "policy: smallest-first")) == ["few", "few", "wide"]


def test_a_fitness_from_a_file(replay):
    assert served(replay(EXAMPLE, "policy: mrf", "packing: {fitness: tightest}")) == ["wide", "many", "few"]


def test_a_policy_from_an_installed_package(replay, tmp_path):
    package = tmp_path / "site" / "mine-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[yarnsim.plugins]\nsmallest = mine:SmallestFirst\n")
    (package.parent / "mine.py").write_text(EXAMPLE.read_text())
    path = os.pathsep.join(filter(None, [str(package.parent), os.environ.get("PYTHONPATH")]))
    assert served(replay(leaf="policy: smallest-first", PYTHONPATH=path)) == ["few", "few", "wide"]


def test_a_policy_that_is_not_pure_is_asked_afresh_for_every_container(replay):
    # The preferred app changes with every round of three questions, though no app's own state says so.
    plugin = """
class Rotating:
    name, asked = "rotating", 0
    def key(self, competitor):
        self.asked += 1
        return competitor.name != ["few", "many", "wide"][(self.asked - 1) // 3 % 3]
"""
    assert served(replay(plugin, "policy: rotating")) == ["few", "many", "wide"]


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        ("class P:\n name = 'p'\n def key(self, c): return 1 / 0", "mine.py:3: the policy 'p' failed: ZeroDivision"),
        ("class P:\n name = 'p'\n def key(self, c): return 'x'", "the policy 'p' gave 'x' as the key of"),
        ("class P:\n name = 'p'\n def key(self, c): return (1, float('nan'))", "gave (1, nan) as the key of"),
        ("class P:\n name = 'p'\n def key(self): return 1", "the policy 'p' failed: TypeError"),
        ("class P:\n def key(self, c): return 1", "mine.py: P needs a `name`"),
        ("class P:\n name = 'DRF'\n def key(self, c): return 1", "which is built in"),
        ("x = 1", "mine.py: a plugin needs a class"),
        ("\nclass P(:", "mine.py:2: the plugin does not load"),
        ("class P:\n name = 'pp'\n def key(self, c): return 1", "script.yaml:5: policy: no policy is called 'p'"),
        (Path("absent.py"), "absent.py: the plugin cannot be read"),
    ],
)
def test_a_plugin_that_misbehaves_gets_a_clear_error(replay, plugin, message):
    result = replay(plugin, "policy: p")
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert message in result.stderr


def test_a_fitness_must_give_a_finite_number(replay):
    plugin = "class F:\n name = 'f'\n def score(self, ask, free, capacity, app): return None"
    result = replay(plugin, "policy: mrf", "packing: {fitness: f}")
    assert result.returncode == 2
    assert "the fitness 'f' gave None as the score of" in result.stderr
