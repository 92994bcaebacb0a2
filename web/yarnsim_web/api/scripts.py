"""Stepping through scripts."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Final

from msgspec import Meta, Struct

from yarnsim.analysis.why.heartbeat import HeartbeatAnswer
from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_EDITED_BYTES
from yarnsim.runner.stepping import ExplainFrame, FilmScript, Frame, Outline, OutlineScript
from yarnsim.runner.tasks import ask
from yarnsim.store.scripts import Script, ScriptInfo
from yarnsim_web import catalogue
from yarnsim_web.api.endpoints import Area, Edited, Label, Request, Time
from yarnsim_web.workspace import workspace

api: Final = Area("Replays")

_LISTED: Final = 30


class NewScript(Request, frozen=True, kw_only=True):
    name: Label = "script.yaml"
    text: Edited
    queues: Annotated[Edited, Meta(description="A queue file, YAML or XML, in place of the script's own.")] = ""
    files: Annotated[
        dict[Label, Edited], Meta(max_length=50, description="yarn-site.xml, and files that it names.")
    ] = {}


class AddedScript(Struct):
    key: str
    outline: Outline


class ExampleQuery(Request, frozen=True, kw_only=True):
    name: str


class FramesQuery(Request, frozen=True, kw_only=True):
    start: Annotated[int, Meta(ge=0, le=2**40)] = 0
    count: Annotated[int, Meta(ge=1, le=50)] = 25


class FrameQuery(Request, frozen=True, kw_only=True):
    step: Annotated[int, Meta(ge=0, le=2**40)]
    t: Time
    node: str


@api.route("GET", "/scripts")
def list_scripts() -> list[ScriptInfo]:
    """The newest scripts."""
    return workspace().store.scripts.newest(_LISTED)


@api.route("POST", "/scripts", 201)
def add_script(body: NewScript) -> AddedScript:
    """Keep a script and play it. One that cannot be played is not kept."""
    if sum(map(len, body.files.values())) > MAX_EDITED_BYTES:
        raise InputError(f"the other files are larger than {MAX_EDITED_BYTES // 2**20} MiB together")
    scripts = workspace().store.scripts
    key = scripts.add(Script(name=body.name, text=body.text, queues=body.queues, files=body.files))
    try:
        return AddedScript(key, get_outline(key))
    except InputError:
        scripts.delete(key)
        raise


@api.route("GET", "/scripts/example")
def get_example_script(query: ExampleQuery) -> Script:
    """An example, in the form that POST /api/scripts takes."""
    example = catalogue.example(query.name)
    files = {PurePosixPath(name).name: content.decode() for name, content in catalogue.files_of(example).items()}
    text = files.pop(name := PurePosixPath(example.file).name)
    own = re.search(r"(?m)^queues: *(\S+)", text)
    queues = files.pop(PurePosixPath(example.queues or (own[1] if own else "")).name, "")
    return Script(name=name, text=text, queues=queues, files={each: files[each] for each in files if each in text})


@api.route("GET", "/scripts/<key:key>")
def get_script(key: str) -> Script:
    """A script's text."""
    return workspace().store.scripts.get(key)


@api.route("DELETE", "/scripts/<key:key>")
def delete_script(key: str) -> None:
    """Forget a script."""
    workspace().store.scripts.delete(key)


@api.route("GET", "/scripts/<key:key>/outline")
def get_outline(key: str) -> Outline:
    """A script's steps, the frame at which each begins, and how its expectations came out."""
    get_script(key)
    return ask(workspace().store, OutlineScript(key))


@api.route("GET", "/scripts/<key:key>/frames")
def get_frames(key: str, query: FramesQuery) -> list[Frame]:
    """The state after each step, and after each heartbeat at which something can happen."""
    get_script(key)
    return ask(workspace().store, FilmScript(key, query.start, query.count))


@api.route("GET", "/scripts/<key:key>/heartbeat")
def explain_frame(key: str, query: FrameQuery) -> HeartbeatAnswer:
    """The walk down the tree in the heartbeat of one frame: who won, and why the others did not."""
    get_script(key)
    return ask(workspace().store, ExplainFrame(key, query.step, query.t, query.node))
