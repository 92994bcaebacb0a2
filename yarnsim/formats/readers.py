"""Which reader takes which file.

A reader is a module with `recognises(head: bytes) -> bool` and `read(source: Input) -> Script | Trace`.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import BinaryIO, Final

from yarnsim.formats.contents import Input, Script, Trace
from yarnsim.formats.source import Resolver
from yarnsim.model.errors import InputError, Location, did_you_mean
lazy from yarnsim.formats.strangers import refuse_stranger

# The first to recognise a file takes it, and those after it are never imported.
READERS: Final = {
    "jsonl": "yarnsim.formats.script",
    "workload": "yarnsim.formats.workload_lines",
    "spark": "yarnsim.formats.traces.spark",
    "rumen": "yarnsim.formats.traces.rumen",
    "sls": "yarnsim.formats.traces.sls",
    "synth": "yarnsim.formats.traces.synth",
    "rm-apps": "yarnsim.formats.traces.rm_apps",
    "rm-log": "yarnsim.formats.traces.app_summary",
    "elektron": "yarnsim.formats.traces.elektron",
    "dax": "yarnsim.formats.workflows.dax",
    "wfformat": "yarnsim.formats.workflows.wfformat",
    "alibaba": "yarnsim.formats.traces.alibaba",
    "csv": "yarnsim.formats.traces.job_table",
    "yarn-simulator": "yarnsim.formats.traces.yarn_simulator",
    "swim": "yarnsim.formats.traces.swim",
    "yaml": "yarnsim.formats.yaml_inputs",
}

# YAML's reader takes nearly anything, so it comes last, unless the file is plainly one of ours.
_OUR_YAML: Final = rb"(?m)^(?:steps|jobs|generators|cluster|root) *: *(?:[\[{#&]|\r?$)|^[ -]*+\{? *+op *: "
HEAD_BYTES: Final = 65_536


def read_input(
    name: str, resolver: Resolver, form: str | None, seed: int, assume: Mapping[str, object]
) -> tuple[str, Script | Trace]:
    """The format's name, and what the file holds. `form` names the format, and so settles a doubt."""
    if form is not None and form not in READERS:
        raise InputError(f"unknown format {form!r}" + (did_you_mean(form, READERS) or f": use {', '.join(READERS)}"))
    with resolver.open(name) as stream:
        form = form or recognise(read_head(stream), name)
        return form, _reader(form).read(Input(name=name, stream=stream, seed=seed, assume=assume))


def read_head(stream: BinaryIO) -> bytes:
    """What a file is recognised by. The stream is left at its start."""
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    return head.removeprefix(BOM_UTF8)


def _reader(form: str) -> ModuleType:
    return import_module(READERS[form])


def recognise(head: bytes, name: str) -> str:
    if not head.strip():
        raise InputError("the file is empty", Location(name))
    if b"\0" not in head and _reader("jsonl").recognises(head):
        return "jsonl"
    if b"\0" not in head and re.search(_OUR_YAML, head):
        return "yaml"
    refuse_stranger(head, name)
    if b"\0" in head:
        raise InputError("not UTF-8 text: save it as UTF-8", Location(name))
    if head.lstrip().startswith(b"<") and (b"<allocations" in head or b"<configuration" in head):
        raise InputError("this is one of Hadoop's settings files: pass it with --queues or --site", Location(name))
    for form in READERS:
        if _reader(form).recognises(head):
            return form
    raise InputError(f"not a script, a workload or a trace in a known format ({', '.join(READERS)})", Location(name))
