"""Each of Hadoop's quirks as a script. `make conformance` has Hadoop confirm them."""

from pathlib import Path

import pytest

import yarnsim

SCRIPTS = sorted(Path(__file__).with_name("quirks").glob("*.yaml"))


@pytest.mark.parametrize("every_heartbeat", [False, True])
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_quirk(script, every_heartbeat):
    player = yarnsim.Player(yarnsim.load(script).scenario, every_heartbeat=every_heartbeat)
    player.play()
    assert player.verdicts
    assert [verdict.actual for verdict in player.verdicts] == [verdict.expected for verdict in player.verdicts]
