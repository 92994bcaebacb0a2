"""The files of a case."""

import json
from pathlib import Path

FAIR = "yarn.scheduler.fair."
SCRIPT, QUEUES, SITE, ANSWER = "script.jsonl", "fair-scheduler.xml", "yarn-site.xml", "expected.jsonl"


def site_xml(settings: dict[str, object]) -> str:
    rows = (
        f"  <property><name>{name}</name><value>{str(value).lower()}</value></property>\n"
        for name, value in settings.items()
    )
    return f"<configuration>\n{''.join(rows)}</configuration>\n"


def write_case(folder: Path, allocations: str, site: str, steps: list[dict]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / QUEUES).write_text(allocations)
    (folder / SITE).write_text(site)
    (folder / SCRIPT).write_text("".join(json.dumps(step) + "\n" for step in steps))
