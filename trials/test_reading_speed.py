"""Every reader, and `convert`, takes no more than about ten times as long on ten times the input."""

import time

import pytest

from support import long_inputs
from support.commands import call, in_scratch_folder  # noqa: F401
from yarnsim import load
from yarnsim.formats.config import load_config
from yarnsim.formats.source import LocalFiles

ROWS = {name.removesuffix("_row"): row for name, row in vars(long_inputs).items() if name.endswith("_row")}
SIZES = (1000, 10_000)


def convert(target):
    result = call("convert", "in", target, "--force")
    assert result.exit_code == 0, result.output


def actions(name):
    if name.startswith("queues"):
        read, endings = lambda: load_config("in", LocalFiles()), (".yaml", ".xml")
    else:
        read, endings = lambda: load("in"), () if "script" in name else (".yaml", ".jsonl")
    return {"read": read} | {ending: lambda ending=ending: convert(f"out{ending}") for ending in endings}


def seconds(action):
    started = time.process_time()
    action()
    return time.process_time() - started


@pytest.mark.parametrize("name", ROWS)
def test_time_follows_the_input(tmp_path, name):
    measured = {}
    for rows in (100, *SIZES):  # the first pays for the imports
        (tmp_path / "in").write_text("".join(long_inputs.written(ROWS[name], rows)))
        measured[rows] = {what: seconds(action) for what, action in actions(name).items()}
    small, large = (measured[rows] for rows in SIZES)
    print(name, *(f"{what}: {small[what]:.2f} s, {large[what]:.2f} s" for what in small), sep="; ")
    for what in small:
        assert large[what] < 20 * small[what], what  # quadratic time would give 100
