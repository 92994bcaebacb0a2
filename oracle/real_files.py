#!/usr/bin/env python3
"""Check real allocation files against Hadoop: real_files.py FOLDER. See README.md."""

import csv
import json
import sys
import tempfile
from pathlib import Path

from case_files import ANSWER, QUEUES, SCRIPT, SITE
from compare import first_difference, report
from hadoop import ask_hadoop
from in_process import answer_of, events_of, files_of, scenario_of
from yarnsim.formats.config import load_config
from yarnsim.formats.source import LocalFiles
from yarnsim.model.errors import InputError
from yarnsim.model.queues import Config

NODE = {"memory": 262_144, "vcores": 64}
AM = {"memory": 1024, "vcores": 1}
STAGE = {"count": 200, "resources": {"memory": 2048, "vcores": 1}, "duration": 50_000}


def script(config: Config) -> list[dict]:
    """An app in each leaf, from a user whom its ACL admits, and one that names no queue."""
    steps = [{"op": "add_node", "node": f"n{i}", "resources": NODE, "phase": 100 * i} for i in range(8)]
    for name, queue in config.walk():
        if not queue.queues and name != "root":
            acl = queue.submit_acl
            user = acl.users[0] if acl and acl.users and acl.users != ("*",) else f"user{len(steps)}"
            fields = {"user": user, "groups": [user, *(acl.groups if acl else ())], "queue": name}
            steps.append({"op": "submit", "app": name, **fields, "am": AM, "stages": [STAGE]})
    steps.append({"op": "submit", "app": "unplaced", "am": AM, "stages": [STAGE]})
    return steps + [
        step for until in (500, 30_000, 120_000) for step in ({"op": "run", "until": until}, {"op": "show"})
    ]


def write(case: Path, queues: Path, site: Path | None) -> InputError | None:
    """Returns yarnsim's refusal, if it has one."""
    case.mkdir()
    (case / QUEUES).write_bytes(queues.read_bytes())
    if site:
        (case / SITE).write_bytes(site.read_bytes())
    try:
        config, refusal = load_config(str(queues), LocalFiles(), site and str(site)).config, None
    except InputError as error:
        config, refusal = Config(), error
    (case / SCRIPT).write_text("".join(json.dumps(step) + "\n" for step in script(config)))
    return refusal


def names_other_scheduler(case: Path) -> bool:
    return any("another scheduler" in note.message for note in load_config(None, LocalFiles(), str(case / SITE)).notes)


def difference(case: Path, refusal: InputError | None, verdict: str | None) -> str | None:
    ours = "refused" if refusal else "loads"
    hadoop = "loads" if (case / ANSWER).exists() else "refused"
    if ours != hadoop:
        return f"Hadoop: {hadoop}; yarnsim: {refusal or ours}"
    if verdict not in (None, ours) and not (verdict == "other scheduler" and names_other_scheduler(case)):
        return f"VERDICTS.tsv: {verdict}; yarnsim: {refusal or ours}"
    files = files_of(case)
    return None if refusal else first_difference(answer_of(files), events_of(scenario_of(files)))


def verdicts_in(folder: Path) -> dict[str, dict[str, str]]:
    table = folder / "VERDICTS.tsv"
    lines = table.read_text().splitlines() if table.exists() else []
    return {row["file"]: row for row in csv.DictReader(lines, delimiter="\t")}


def check(folder: Path, scratch: Path) -> bool:
    verdicts, cases = verdicts_in(folder), {}
    for queues in sorted(set(folder.glob("*.xml")) - set(folder.glob(f"*{SITE}"))):
        row = verdicts.get(queues.name, {})
        case = scratch / queues.stem
        cases[case] = (write(case, queues, None), row.get("verdict"))
        if (site := queues.with_suffix(f".{SITE}")).exists():
            case = scratch / f"{queues.stem}+site"
            cases[case] = (write(case, queues, site), row.get("with_site_file"))
    ask_hadoop(list(cases))
    print(f"yarnsim refuses {sum(refusal is not None for refusal, _ in cases.values())} of {len(cases)} cases")
    return report({Path(case.name): difference(case, *known) for case, known in cases.items()})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if not Path(sys.argv[1]).is_dir():
        print(f"Skipped: there is no folder {sys.argv[1]} of allocation files")
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not check(Path(sys.argv[1]), Path(scratch)))
