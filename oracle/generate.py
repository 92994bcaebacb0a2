#!/usr/bin/env python3
"""Write random cases: generate.py OUT FAMILY[,FAMILY...] FIRST_SEED COUNT. See README.md."""

import sys
from collections.abc import Iterable
from pathlib import Path

from case_files import site_xml, write_case
from random_queues import QueueFile
from random_script import Script
from random_site import random_settings
from random_world import FAMILIES, World, leaves

END = "</allocations>"


def write_random_case(folder: Path, family: str, seed: int) -> None:
    world = World(family, seed)
    reshaped = world.changed(world.tree)
    allocations = QueueFile(world, world.tree, world.policy).text()
    write_case(folder, allocations, site_xml(random_settings(world)), Script(world, leaves(reshaped)).steps)
    if "churn" not in world.has:
        return
    for name, tree in (("changed.xml", world.tree), ("reshaped.xml", reshaped)):
        policy = world.pick("fair", "drf") if world.edge(0.35) else world.policy
        (folder / name).write_text(QueueFile(world, tree, policy).text())
    (folder / "broken.xml").write_text(allocations.replace(END, ""))
    # Hadoop refuses this one only after it has put its placement rules in force.
    late = QueueFile(world, reshaped, world.policy).text()
    (folder / "late.xml").write_text(late.replace(END, f"<queueMaxAppsDefault>many</queueMaxAppsDefault>{END}"))


def generate(out: Path, families: Iterable[str], first: int, count: int) -> list[Path]:
    cases = {out / f"{family}-{seed}": (family, seed) for family in families for seed in range(first, first + count)}
    for folder, (family, seed) in cases.items():
        write_random_case(folder, family, seed)
    return list(cases)


if __name__ == "__main__":
    if len(sys.argv) != 5 or not set(sys.argv[2].split(",")) <= {*FAMILIES, "all"}:
        sys.exit(f"{__doc__}\nFamilies: {', '.join(FAMILIES)}, or all")
    out, names, first, count = sys.argv[1:]
    generate(Path(out), FAMILIES if names == "all" else names.split(","), int(first), int(count))
