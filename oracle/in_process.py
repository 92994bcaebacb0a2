#!/usr/bin/env python3
"""As compare.py, but through the library, with no process per case: in_process.py CASE... See README.md."""

import sys
import traceback
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import msgspec

from case_files import ANSWER, QUEUES, SCRIPT, SITE
from compare import first_difference, report
from yarnsim.formats.loading import load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.scenario import Scenario
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player


def files_of(case: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(case.iterdir())}


def scenario_of(files: dict[str, bytes]) -> Scenario:
    options = RunOptions(queues=QUEUES, site=SITE if SITE in files else None)
    return load_scenario(SCRIPT, Uploaded(files), options).scenario


def events_of(scenario: Scenario) -> list[dict]:
    events: list[dict] = []
    buffer = EventBuffer(events.extend)
    Player(scenario, observers=[buffer]).play()
    buffer.flush()
    return events


def answer_of(files: dict[str, bytes]) -> list[dict]:
    return msgspec.json.Decoder().decode_lines(files[ANSWER])


def difference(case: Path) -> str | None:
    files = files_of(case)
    if ANSWER not in files:
        return "Hadoop gave no answer"
    try:
        return first_difference(answer_of(files), events_of(scenario_of(files)))
    except Exception:  # one crash must not hide the other cases
        return traceback.format_exc(limit=-2)


def differences(cases: Sequence[Path]) -> dict[Path, str | None]:
    with ProcessPoolExecutor() as pool:
        return dict(zip(cases, pool.map(difference, cases, chunksize=8), strict=True))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(not report(differences([Path(name) for name in sys.argv[1:]])))
