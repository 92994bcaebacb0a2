#!/usr/bin/env python3
"""Play fresh random cases of every family on Hadoop and on yarnsim, and compare the events. See README.md."""

import argparse
import io
import random
import shutil
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

from case_files import ANSWER
from compare import report
from generate import generate
from hadoop import ask_hadoop
from in_process import differences, files_of
from random_world import FAMILIES


def check(cases: list[Path]) -> bool:
    """Deletes the cases that are identical."""
    found = differences(cases)
    identical = [case for case in cases if found[case] is None]
    by_family = Counter(case.name.rpartition("-")[0] for case in identical)
    for family in FAMILIES:
        print(f"{family:13} {by_family[family]} of {len(cases) // len(FAMILIES)}")
    for case in identical:
        shutil.rmtree(case)
    return report(found)


def record(cases: list[Path], archive: Path) -> bool:
    """The archive has no times or owners, so the same cases give the same bytes."""
    if not all((case / ANSWER).exists() for case in cases):
        return False
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as tar:
        for case in cases:
            for name, content in files_of(case).items():
                member = tarfile.TarInfo(f"{case.name}/{name}")
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
    archive.write_bytes(packed.getvalue())
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**9), help="the first seed; by default a new one"
    )
    parser.add_argument("--count", type=int, default=100, help="cases in each family")
    parser.add_argument("--record", type=Path, metavar="FILE.tar.xz", help="only store the cases with Hadoop's answers")
    arguments = parser.parse_args()
    print(f"{arguments.count} cases in each family, from seed {arguments.seed}", flush=True)
    folder = Path(tempfile.mkdtemp(prefix="yarnsim-conformance-"))
    cases = generate(folder, FAMILIES, arguments.seed, arguments.count)
    print(ask_hadoop(cases), end="", file=sys.stderr)
    if not (record(cases, arguments.record) if arguments.record else check(cases)):
        sys.exit(f"The cases that failed are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
