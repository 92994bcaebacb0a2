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
from yarnsim.formats.source import Uploaded
from yarnsim.model.errors import InputError
from yarnsim.model.queues import Config

Files = dict[str, bytes]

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


def write(case: Path, files: Files) -> InputError | None:
    """Returns yarnsim's refusal, if it has one."""
    case.mkdir()
    for name, content in files.items():
        (case / name).write_bytes(content)
    try:
        config, refusal = load_config(QUEUES, Uploaded(files), SITE if SITE in files else None).config, None
    except InputError as error:
        config, refusal = Config(), error
    (case / SCRIPT).write_text("".join(json.dumps(step) + "\n" for step in script(config)))
    return refusal


def names_other_scheduler(files: Files) -> bool:
    return any("another scheduler" in note.message for note in load_config(None, Uploaded(files), SITE).notes)


def difference(case: Path, refusal: InputError | None, verdict: str | None) -> str | None:
    files = files_of(case)
    ours = "refused" if refusal else "loads"
    hadoop = "loads" if ANSWER in files else "refused"
    if ours != hadoop:
        return f"Hadoop: {hadoop}; yarnsim: {refusal or ours}"
    if verdict not in (None, ours) and not (verdict == "other scheduler" and names_other_scheduler(files)):
        return f"VERDICTS.tsv: {verdict}; yarnsim: {refusal or ours}"
    return None if refusal else first_difference(answer_of(files), events_of(scenario_of(files)))


def check(samples: dict[str, Files], verdicts: dict[str, str | None]) -> bool:
    """Whether yarnsim loads the samples that Hadoop loads, and then gives the same events."""
    with tempfile.TemporaryDirectory() as scratch:
        refusals = {Path(scratch, name): write(Path(scratch, name), files) for name, files in samples.items()}
        ask_hadoop(list(refusals))
        print(f"yarnsim refuses {sum(refusal is not None for refusal in refusals.values())} of {len(refusals)} cases")
        return report({Path(case.name): difference(case, refusals[case], verdicts.get(case.name)) for case in refusals})


def check_folder(folder: Path) -> bool:
    table = folder / "VERDICTS.tsv"
    lines = table.read_text().splitlines() if table.exists() else []
    rows = {row["file"]: row for row in csv.DictReader(lines, delimiter="\t")}
    samples, verdicts = {}, {}
    for queues in sorted(set(folder.glob("*.xml")) - set(folder.glob(f"*{SITE}"))):
        name, row = queues.stem, rows.get(queues.name, {})
        samples[name], verdicts[name] = {QUEUES: queues.read_bytes()}, row.get("verdict")
        if (site := queues.with_suffix(f".{SITE}")).exists():
            samples[f"{name}+site"] = samples[name] | {SITE: site.read_bytes()}
            verdicts[f"{name}+site"] = row.get("with_site_file")
    return check(samples, verdicts)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if Path(sys.argv[1]).is_dir():
        sys.exit(not check_folder(Path(sys.argv[1])))
    print(f"Skipped: there is no folder {sys.argv[1]} of allocation files")
