"""The commands, as a user calls them."""

import gc
import json
import logging
import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import yarnsim
from yarnsim.cli.main import COMMANDS, cli

PROJECT = Path(__file__).parents[2]
EXAMPLES = PROJECT / "examples"
COMMAND = [sys.executable, "-P", "-c", "from yarnsim.cli.main import main; main()"]

ENDLESS = """\
cluster: {count: 20, resources: "8 GiB, 8 vcores"}
jobs: [{name: a, stages: [{count: 900000000, resources: "1 GiB, 1 vcore", duration: 1s}]}]
"""


@pytest.fixture(autouse=True)
def undo_process_settings():
    handlers = logging.root.handlers[:]
    yield
    gc.enable()
    logging.root.handlers[:] = handlers


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def call(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def spawn(*arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **streams)


def test_version():
    assert re.fullmatch(r"yarnsim [\d.]+ \((compiled|interpreted)\)\n", call("--version").stdout)


def test_help_lists_every_command():
    assert re.findall(r"^  (\w+)  ", call("--help").stdout, re.MULTILINE) == list(COMMANDS)


def test_run_prints_the_cluster_the_assumptions_and_the_queues(write):
    result = call("run", write("trace", "job0\t5\t5\t1000\t1000\t10\n"))
    assert result.exit_code == 0
    for text in ("4 nodes with 64.0 GiB, 32 vcores", "input_per_map=128 MiB", "1 of 1 finished", "3 granted"):
        assert text in result.stdout
    assert re.search(r"^root\.default +1 +1 ", result.stdout, re.MULTILINE)


def test_run_replay_and_the_library_give_one_summary():
    script = EXAMPLES / "weights.yaml"
    summary = json.loads(call("run", script, "--format", "json").stdout)
    assert summary == json.loads(call("replay", script, "--format", "json").stdout)
    assert (summary["apps"], summary["finished"], summary["containers"]) == (2, 0, 15)
    assert [queue["name"] for queue in summary["queues"]] == [queue.name for queue in yarnsim.run(script).queues]


def test_replay_prints_events_as_json_and_as_sentences():
    script = EXAMPLES / "drf-paper.yaml"
    events = [json.loads(line) for line in call("replay", script, "--format", "jsonl").stdout.splitlines()]
    assert events == yarnsim.replay(script)
    sentences = call("replay", script).stdout.splitlines()
    assert len(sentences) == len(events)
    assert sentences[2].strip() == "1.000s  A/1 is granted on n1: 4 GiB, 1 vcore"


@pytest.mark.parametrize("command", ["run", "replay"])
def test_a_failed_expectation_exits_with_1(write, command):
    script = write(
        "s.yaml",
        """\
- {op: add_node, node: n, resources: "2 GiB, 2 vcores"}
- {op: submit, app: a}
- {op: ask, app: a, count: 5, resources: "1 GiB, 1 vcore"}
- {op: run, until: 9s}
- {op: expect, app: a, used: 5 GiB}
- {op: expect, app: a, containers: 2}
""",
    )
    result = call(command, script, "--format", "json")
    assert result.exit_code == 1
    assert len(json.loads(result.stdout)["unmet"]) == 1
    assert re.search(r"s\.yaml:5: .*\n +expected used: 5 GiB\n +actual +used: 2 GiB\n1 of 2 ", result.stderr)


def test_bad_input_exits_with_2(write):
    result = call("run", EXAMPLES / "four-types.yaml", "--queues", write("q.yaml", "root:\n  wieght: 2"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.endswith("q.yaml:2: unknown key 'wieght'; did you mean 'weight'?\n")


def test_a_stuck_run_ends_and_says_why(write):
    workload = write(
        "w.yaml",
        """\
queues: {root: {queues: {tiny: {max: "2 GiB, 2 vcores"}}}}
jobs:
  - {name: "a\\e[2J", queue: tiny, stages: [{resources: "4 GiB, 1 vcore", duration: 1s}]}
  - {name: b, queue: tiny, stages: [{resources: "40 GiB, 1 vcore", duration: 1s}]}
""",
    )
    output = call("run", workload).stdout
    assert "Nothing more can happen" in output
    assert r"a\x1b[2J in root.tiny: with its next container, root.tiny would hold 4 GiB, over its maximum" in output
    assert re.search(r"Failed +b in root.tiny: \w+", output)


def test_saving_a_run_changes_nothing_in_its_summary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("YARNSIM_DB", raising=False)
    arguments = ("run", EXAMPLES / "four-types.yaml", "--format", "json")
    saved = call(*arguments, "--save")
    assert "Saved as run 1" in saved.stderr
    assert json.loads(saved.stdout) == json.loads(call(*arguments).stdout)


def test_logs_go_to_stderr_or_where_the_configuration_says(write, tmp_path):
    script = EXAMPLES / "drf-paper.yaml"
    output, errors = spawn("--log-level", "INFO", "run", script, "--format", "json").communicate()
    assert json.loads(output)["containers"] == 5
    assert b"INFO: granted 5 containers" in errors
    handler = f"{{class: logging.FileHandler, filename: {tmp_path}/log}}"
    settings = write("log.yaml", f"version: 1\nhandlers: {{file: {handler}}}\nroot: {{level: INFO, handlers: [file]}}")
    assert spawn("run", script, "--log-config", settings).communicate()[1] == b""
    assert "granted 5 containers" in (tmp_path / "log").read_text()
    assert call("run", script, "--log-config", write("bad.yaml", "version: 9")).exit_code == 2


@pytest.mark.parametrize("end", ["close the pipe", "Ctrl-C"])
def test_being_cut_short_is_quiet(write, end):
    with spawn("replay", write("w.yaml", ENDLESS), "--format", "jsonl") as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT) if end == "Ctrl-C" else process.stdout.close()
            assert process.wait(20) == (-signal.SIGINT if end == "Ctrl-C" else 141)
            assert process.stderr.read() == b""
        finally:
            process.kill()


def test_a_terminal_gets_a_progress_bar_and_its_cursor_back(write):
    screen, terminal = pty.openpty()
    with spawn("run", write("w.yaml", ENDLESS), stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        try:
            seen = b""
            while seen.count(b"Apps finished") < 3:
                seen += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            while b"\x1b[?25h" not in seen:
                seen += os.read(screen, 4096)
            assert process.wait(20) == 130
        finally:
            process.kill()
            os.close(screen)


def test_a_replay_loads_no_heavy_library(write):
    script = write("s.jsonl", '{"op": "show"}\n')
    queues = write("q.xml", "<allocations/>")
    process = spawn("replay", script, "--queues", queues, "--format", "json", env=os.environ | {"PYTHONVERBOSE": "1"})
    imported = set(re.findall(r"^import '(\w+)", process.communicate()[1].decode(), re.MULTILINE))
    assert "msgspec" in imported
    assert not imported & {"yaml", "rich", "flask", "sqlalchemy", "plotly", "difflib", "statistics"}
