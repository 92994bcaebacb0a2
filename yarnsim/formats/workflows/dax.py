"""Pegasus's DAX, versions 2 and 3: `<job>`s that `<uses>` files, then each `<child>` with its `<parent>`s."""

import re
from typing import Final

from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.source import read_at_most
from yarnsim.formats.workflows.tasks import Task, as_trace
from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.limits import MAX_WORKFLOW_BYTES
lazy from yarnsim.formats.hadoop.document import Element, parse_configuration_xml

_TASK_TAGS: Final = ("job", "dax", "dag")  # the last two are whole workflows, which count as one task


def recognises(head: bytes) -> bool:
    return head.lstrip().startswith(b"<") and re.search(rb"<(?:\w+:)?adag[\s/>]", head) is not None


def read(source: Input) -> Trace:
    root = parse_configuration_xml(source.name, read_at_most(source.stream, source.name, MAX_WORKFLOW_BYTES))
    if root.tag != "adag":
        raise InputError(f"a DAX begins with <adag>, not <{root.tag}>", root.location)
    jobs = [element for element in root.children if element.tag in _TASK_TAGS]
    tasks = [_task(job) for job in jobs]
    by_id = {task.name: task for task in tasks}
    for child in root.children:
        if child.tag == "child":
            parents = [_referred(parent, by_id).name for parent in child.children if parent.tag == "parent"]
            _referred(child, by_id).parents.extend(parents)
    return as_trace(source, root.get("name"), tasks, lambda position: jobs[position].location)


def _task(job: Element) -> Task:
    if not job.get("id"):
        raise InputError(f"<{job.tag}> needs an id", job.location)
    reads, writes = set(), {}
    for use in job.children:
        if use.tag == "uses":
            file, link = use.get("file") or use.get("name"), use.get("link").lower()
            if link in ("input", "inout"):
                reads.add(file)
            if link in ("output", "inout"):
                writes[file] = _figure(use, "size") or 0
    return Task(
        name=job.get("id"),
        seconds=_figure(job, "runtime"),
        cores=_figure(job, "cores"),
        megabytes=_figure(job, "memory"),
        parents=[],
        reads=reads,
        writes=writes,
    )


def _figure(element: Element, key: str) -> float | None:
    """The published traces give a figure as an attribute, and Pegasus itself as a profile or as metadata."""
    text = element.get(key)
    for child in element.children:
        is_note = child.tag == "metadata" or (child.tag == "profile" and child.get("namespace").lower() == "pegasus")
        if not text and is_note and child.get("key") == key:
            text, element = child.text.strip(), child
    try:
        return float(text) if text else None
    except ValueError:
        raise InputError(f"the {key} must be a number, not {text!r}", element.location) from None


def _referred(element: Element, by_id: dict[str, Task]) -> Task:
    ref = element.get("ref")
    if ref not in by_id:
        raise InputError(f"no job has the id {ref!r}{did_you_mean(ref, by_id)}", element.location)
    return by_id[ref]
