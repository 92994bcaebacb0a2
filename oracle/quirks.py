#!/usr/bin/env python3
"""Have Hadoop confirm scripts in yarnsim's own format, such as the tests of its quirks: quirks.py SCRIPT..."""

import sys
import tempfile
from pathlib import Path

import yarnsim
from compare import report
from hadoop import ask_hadoop
from in_process import differences
from yarnsim.formats.oracle_case import write_case

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        cases = []
        for script in map(Path, sys.argv[1:]):
            cases.append(Path(folder) / script.stem)
            cases[-1].mkdir()
            for name, content in write_case(yarnsim.load(script).scenario, {}).items():
                (cases[-1] / name).write_bytes(content)
        print(ask_hadoop(cases), end="", file=sys.stderr)
        sys.exit(not report(differences(cases)))
