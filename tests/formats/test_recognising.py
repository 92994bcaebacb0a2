import subprocess
import sys

import pytest

from support.inputs import config_of, load, refusal

CAPACITY = "<configuration><property><name>yarn.scheduler.capacity.root.queues</name></property></configuration>"
YUNIKORN = "partitions:\n  - name: default\n    queues:\n      - name: root\n"


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (CAPACITY, "a capacity-scheduler.xml"),
        (YUNIKORN, "a YuniKorn queue file"),
        ("kind: ConfigMap\ndata:\n  queues.yaml: |\n    partitions: []\n", "a YuniKorn queue file"),
        (b"PK\x03\x04\0\0", "a workbook"),
        (b"LZ4Block\x15\0", "compressed with LZ4"),
        ('{"clusterMetrics": {}}', "the ResourceManager's metrics"),
        ('{"scheduler": {"schedulerInfo": {}}}', "the ResourceManager's view of its queues"),
        ('<?xml version="1.0"?><apps><app/></apps>', "the ResourceManager's XML"),
        ("10,20,3,4,150,Terminated,50,0.007\n", "the batch_task table of Alibaba's 2017 trace"),
    ],
)
def test_a_file_that_is_not_supported_is_named(content, what):
    assert refusal(load, content).startswith(f"in: this is {what}")


@pytest.mark.parametrize(("content", "what"), [(CAPACITY, "a capacity-scheduler.xml"), (YUNIKORN, "a YuniKorn")])
def test_another_schedulers_queue_file_is_named(content, what):
    assert refusal(config_of, content).startswith(f"queues.yaml: this is {what}")


def test_a_line_of_json_is_no_table():
    script = '{"steps": [{"op": "submit", "app": "a", "queue": "q", "user": "u", "stages": []}]}'
    assert load(script).kind == "script"


def test_from_settles_a_doubt():
    text = "a,5,0,1,1,1\nb,9,0,1,1,1\n"
    assert "known format" in refusal(load, text)
    assert load(text, form="swim").kind == "swim"
    assert "did you mean 'swim'" in refusal(load, text, form="swam")


@pytest.mark.parametrize("script", ['{"op": "update"}', "steps:\n  - op: update", "- {op: update}"])
def test_a_script_loads_no_trace_reader(tmp_path, script):
    (tmp_path / "in").write_text(script)
    code = (
        "import sys, yarnsim, yarnsim.cli.replay; yarnsim.replay(sys.argv[1]);"
        "print([name for name in sys.modules if '.traces' in name or name.endswith(('strangers', 'reshaping'))])"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code, tmp_path / "in"], text=True) == "[]\n"
