"""The workloads and scripts that come with yarnsim."""

from functools import cache
from importlib.resources import files

from msgspec import Struct

from yarnsim.model.errors import InputError, did_you_mean


class Example(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    is_script: bool
    has_queues: bool  # of its own


@cache
def example_files() -> dict[str, bytes]:
    found = (file for file in files("yarnsim.examples").iterdir() if file.is_file() and file.name != "__init__.py")
    return {file.name: file.read_bytes() for file in sorted(found, key=lambda file: file.name)}


@cache
def examples() -> dict[str, Example]:
    found = {}
    for file, content in example_files().items():
        name, _, suffix = file.partition(".")
        if suffix == "yaml":
            found[name] = Example(
                name=name,
                title=content.partition(b"\n")[0].decode().lstrip("# "),
                is_script=b"\nsteps:" in content,
                has_queues=b"\nqueues:" in content,
            )
    return found


def example(name: str) -> Example:
    if name not in examples():
        raise InputError(f"there is no example named {name!r}{did_you_mean(name, examples())}")
    return examples()[name]
