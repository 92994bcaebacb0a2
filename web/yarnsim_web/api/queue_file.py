"""The queue editor: reading, checking, changing and saving the queue file."""

import difflib
import re
from contextlib import suppress
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from yarnsim.analysis.check.checking import check_config
from yarnsim.analysis.figures.colours import queue_colours
from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.preview import idle_queues
from yarnsim.analysis.snapshot import Snapshot
from yarnsim.formats import yaml_edit
from yarnsim.formats.queue_file import queue_path
from yarnsim.formats.source import LoadedConfig
from yarnsim.formats.suiting import USUAL_NODE
from yarnsim.model.errors import InputError, Location
from yarnsim.model.queues import QueueSpec
from yarnsim.model.states import QueueState
from yarnsim.model.steps import AddNode
from yarnsim.store.database import Conflict, NotFound
from yarnsim.store.queue_file import QueueText, Version
from yarnsim_web.api.endpoints import Area, Edited, Id, Label, Line, Request
from yarnsim_web.workspace import workspace

api: Final = Area("The queue file")

_LISTED_VERSIONS: Final = 200
_STAND_IN_NODES: Final = 100
_NEEDS_NO_QUOTES: Final = re.compile(r"-?[\w.][\w%., /+-]*|[{\[][^#\n\r]*[}\]]")


class Draft(Request, frozen=True, kw_only=True):
    text: Edited


class Save(Draft, frozen=True, kw_only=True):
    base: Annotated[str, Meta(description="From the answer in which the text was read.")]
    note: Line = ""


class DraftOnRun(Draft, frozen=True, kw_only=True):
    run: Annotated[Id | None, Meta(description="Whose cluster to assume. By default, the live run's.")] = None


class DraftDiff(Draft, frozen=True, kw_only=True):
    version: Annotated[Id | None, Meta(description="By default, the file as it is on disk.")] = None


class SetSetting(Draft, frozen=True, kw_only=True, tag="set", tag_field="op"):
    queue: str
    key: str
    value: Annotated[str, Meta(description="Empty removes the key.")]


class AddQueue(Draft, frozen=True, kw_only=True, tag="add", tag_field="op"):
    queue: str
    name: Label


class RemoveQueue(Draft, frozen=True, kw_only=True, tag="remove", tag_field="op"):
    queue: str


class Remark(Struct, frozen=True):
    severity: Literal["error", "warning", "note"]
    message: str
    line: int | None


class QueuePreview(Struct, kw_only=True):
    state: QueueState
    colour: str
    line: int | None
    written: dict[str, str]  # its settings, as they stand in the text


class Review(Struct, kw_only=True):
    is_valid: bool
    is_xml: bool
    remarks: list[Remark]
    capacity: dict[str, int] = {}
    queues: list[QueuePreview] = []


@api.route("GET", "/queue-file")
def get_queue_file() -> QueueText:
    """The queue file as it is on disk."""
    return workspace().queue_file.read()


@api.route("PUT", "/queue-file")
def save_queue_file(body: Save) -> QueueText:
    """Save a valid text. If the file has changed since `base` was read, the answer is 409 and nothing is written."""
    load_draft(body.text)
    return workspace().queue_file.save(body.text, body.base, body.note.strip() or "Saved in the dashboard")


@api.route("POST", "/queue-file/review")
def review_queue_file(body: DraftOnRun) -> Review:
    """What is wrong with a text, line by line, and the steady shares that it gives."""
    snapshot, is_xml = _snapshot(body.run), workspace().queue_source(body.text).is_xml
    nodes = _nodes(snapshot)
    try:
        with collector_paused():
            loaded = _load(body.text, snapshot)
            states = idle_queues(loaded.config, nodes)
            report = check_config(loaded, nodes, has_site=workspace().site is not None, with_queues=False)
    except InputError as error:
        return Review(is_valid=False, is_xml=is_xml, remarks=[_remark("error", error.cause, error.location)])
    paths = [queue_path(state.name) for state in states]
    written = [{} for _ in paths] if is_xml else yaml_edit.values_at(body.text, paths)
    colours = queue_colours(state.name for state in states)
    return Review(
        is_valid=True,
        is_xml=is_xml,
        remarks=[
            *(_remark("warning", f"{each.message} {each.fix}", each.location) for each in report.findings),
            *(_remark("note", text, None) for text in report.remarks),
        ],
        capacity={kind: sum(node.resources.get(kind, 0) for node in nodes) for kind in states[0].used},
        queues=[
            QueuePreview(state=state, colour=colours[state.name], line=_line(loaded.origins.get(path)), written=fields)
            for state, path, fields in zip(states, paths, written, strict=True)
        ],
    )


@api.route("POST", "/queue-file/edit")
def edit_queue_text(body: SetSetting | AddQueue | RemoveQueue) -> Draft:
    """Change one thing in a YAML text, keeping its comments and layout. Nothing is saved."""
    if workspace().queue_source(body.text).is_xml:
        raise InputError("only YAML can be changed this way; edit the XML as text")
    path = queue_path(body.queue)
    if isinstance(body, AddQueue):
        name = body.name.strip()
        if yaml_edit.has_key(body.text, (*path, "queues", name)):
            raise InputError(f"{body.queue} already has a queue named {name}")
        return Draft(text=yaml_edit.set_value(body.text, (*path, "queues", name), "{}"))
    if isinstance(body, RemoveQueue):
        return Draft(text=yaml_edit.remove_key(body.text, path))
    if body.key not in QueueSpec.__struct_fields__:
        raise InputError(f"a queue has no setting named {body.key!r}")
    if not (value := body.value.strip()):
        return Draft(text=yaml_edit.remove_key(body.text, (*path, body.key)))
    value = value if _NEEDS_NO_QUOTES.fullmatch(value) else yaml_edit.quoted(value)
    return Draft(text=yaml_edit.set_value(body.text, (*path, body.key), value))


@api.route("GET", "/queue-file/versions")
def list_versions() -> list[Version]:
    """The saved versions, newest first."""
    return workspace().queue_file.versions(_LISTED_VERSIONS)


@api.route("GET", "/queue-file/versions/<int:version>")
def get_version(version: int) -> Draft:
    """The text of one version. To restore it, save that text."""
    return Draft(text=workspace().queue_file.version(version))


@api.route("POST", "/queue-file/diff")
def diff_queue_text(body: DraftDiff) -> list[str]:
    """The lines of a unified diff from a version to a text."""
    file = workspace().queue_file
    old = file.read().text if body.version is None else file.version(body.version)
    return list(difflib.unified_diff(old.splitlines(), body.text.splitlines(), lineterm=""))[2:]


def load_draft(text: str) -> LoadedConfig:
    """As the live run would read it."""
    return _load(text, _snapshot(None))


def _load(text: str, snapshot: Snapshot | None) -> LoadedConfig:
    source = workspace().queue_source(text)
    return source.load() if snapshot is None else source.load(list(snapshot.capacity), snapshot.settings)


def _snapshot(run_id: int | None) -> Snapshot | None:
    if run_id is not None:
        return workspace().scene(run_id).snapshot
    with suppress(NotFound, Conflict):
        return workspace().scene(workspace().live_run().id).snapshot
    return None


def _nodes(snapshot: Snapshot | None) -> list[AddNode]:
    if snapshot is None or not snapshot.nodes:
        return [AddNode(node=f"n{number}", resources=USUAL_NODE) for number in range(_STAND_IN_NODES)]
    return [AddNode(node=node.name, rack=node.rack, resources=node.capacity) for node in snapshot.nodes]


def _line(location: Location | None) -> int | None:
    return location.line if location is not None and location.file == workspace().queue_file.name else None


def _remark(severity: Literal["error", "warning", "note"], message: str, location: Location | None) -> Remark:
    is_elsewhere = location is not None and location.file != workspace().queue_file.name
    return Remark(severity, f"{location}: {message}" if is_elsewhere else message, _line(location))
