"""WfCommons' WfFormat, versions 1.0 to 1.5. The shape of a file says which it is, whatever its `schemaVersion`."""

import re
from codecs import BOM_UTF8

import msgspec
from msgspec import Struct

from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.source import read_at_most
from yarnsim.formats.workflows.tasks import Task, as_trace
from yarnsim.model.errors import InputError, Location, did_you_mean
from yarnsim.model.limits import MAX_WORKFLOW_BYTES


class _File(Struct, rename="camel"):
    id: str = ""  # from 1.5
    name: str = ""
    path: str = ""
    link: str = ""
    size: float | None = None  # until 1.3. Described as KB, but bytes in the published files and to WfCommons' tools.
    size_in_bytes: float | None = None


class _Task(Struct, rename="camel"):
    """From 1.5 the specification has some of these fields, and the execution the others."""

    id: str | int = ""
    name: str = ""
    parents: list[str] = []
    children: list[str] = []
    files: list[_File] = []
    input_files: list[str] = []
    output_files: list[str] = []
    runtime: float | None = None
    runtime_in_seconds: float | None = None
    cores: float | None = None
    core_count: float | None = None
    memory: float | None = None  # KB
    memory_in_bytes: float | None = None


class _Part(Struct):
    tasks: list[_Task] = []
    files: list[_File] = []


class _Workflow(Struct):
    jobs: list[_Task] = []  # until 1.2
    tasks: list[_Task] = []  # 1.3 and 1.4
    specification: _Part | None = None
    execution: _Part | None = None


class _Instance(Struct):
    workflow: _Workflow
    name: str = ""


def recognises(head: bytes) -> bool:
    return head.lstrip().startswith(b"{") and (
        b'"schemaVersion"' in head or (b'"workflow"' in head and (b'"parents"' in head or b'"children"' in head))
    )


def read(source: Input) -> Trace:
    content = read_at_most(source.stream, source.name, MAX_WORKFLOW_BYTES).removeprefix(BOM_UTF8)
    instance = _decode(content, source.name)
    workflow = instance.workflow
    if workflow.specification is None:
        key, written = "name", workflow.tasks or workflow.jobs
        tasks = [_whole_task(task) for task in written]
    else:
        key, written = "id", workflow.specification.tasks
        tasks = _joined_tasks(workflow.specification, workflow.execution or _Part())

    def locate(position: int) -> Location:
        name = re.escape(msgspec.json.encode(tasks[position].name))
        found = re.search(rb'"%s"\s*:\s*%s' % (key.encode(), name), content)
        return Location(source.name, content.count(b"\n", 0, found.start()) + 1 if found else None)

    # An edge may be written at either of its ends.
    by_name = {task.name: task for task in tasks}
    for position, parent in enumerate(written):
        for child in parent.children:
            if child not in by_name:
                cause = f"task {tasks[position].name!r} has the child {child!r}, which is not in the workflow"
                raise InputError(cause + did_you_mean(child, by_name), locate(position))
            by_name[child].parents.append(tasks[position].name)
    return as_trace(source, instance.name, tasks, locate)


def _decode(content: bytes, name: str) -> _Instance:
    try:
        return msgspec.json.decode(content, type=_Instance, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"not valid WfFormat: {error}", Location(name)) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", Location(name)) from None
    except ValueError as error:
        cause, _, offset = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
        line = content.count(b"\n", 0, int(offset[:-1])) + 1 if offset else None
        raise InputError(f"not valid JSON: {cause}", Location(name, line)) from None


def _whole_task(task: _Task) -> Task:
    reads = {file.path + file.name for file in task.files if file.link.lower() == "input"}
    writes = {file.path + file.name: _size(file) for file in task.files if file.link.lower() == "output"}
    return _task(task.name, task.parents, task, reads, writes)


def _joined_tasks(specification: _Part, execution: _Part) -> list[Task]:
    sizes = {file.id: _size(file) for file in specification.files}
    measured = {task.id: task for task in execution.tasks}
    return [
        _task(
            str(task.id),
            task.parents,
            measured.get(task.id, task),
            set(task.input_files),
            {file: sizes.get(file, 0) for file in task.output_files},
        )
        for task in specification.tasks
    ]


def _task(name: str, parents: list[str], measured: _Task, reads: set[str], writes: dict[str, float]) -> Task:
    return Task(
        name=name,
        seconds=measured.runtime if measured.runtime_in_seconds is None else measured.runtime_in_seconds,
        cores=measured.core_count or measured.cores,
        megabytes=(measured.memory_in_bytes or (measured.memory or 0) * 1000) / 2**20,
        parents=parents,
        reads=reads,
        writes=writes,
    )


def _size(file: _File) -> float:
    return file.size_in_bytes or file.size or 0
