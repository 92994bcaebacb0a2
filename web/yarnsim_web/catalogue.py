"""What comes with yarnsim: its examples, and each case of the casebook with and without its fix."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

from yarnsim.analysis.why.casebook import cases
from yarnsim.model.errors import InputError, did_you_mean


class Example(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    story: str = ""
    file: str  # like `queues`, relative to the folder of examples
    queues: str | None = None  # in place of the one that it names
    has_queues: bool  # of its own
    is_script: bool
    is_case: bool


@cache
def examples() -> dict[str, Example]:
    return {each.name: each for each in (*_plain_examples(), *_cases())}


def example(name: str) -> Example:
    if name not in examples():
        raise InputError(f"there is no example named {name!r}{did_you_mean(name, examples())}")
    return examples()[name]


def files_of(example: Example) -> dict[str, bytes]:
    """The example's file and those beside it."""
    beside = (path for path in (_folder() / example.file).parent.iterdir() if path.is_file())
    return {_relative(path): path.read_bytes() for path in beside if path.suffix != ".py"}


def _plain_examples() -> Iterator[Example]:
    for path in sorted(_folder().glob("*.yaml")):
        if "." not in path.stem:
            text = path.read_text()
            yield Example(
                name=path.stem,
                title=text.partition("\n")[0].lstrip("# "),
                file=path.name,
                has_queues="\nqueues:" in text,
                is_script="\nsteps:" in text,
                is_case=False,
            )


def _cases() -> Iterator[Example]:
    for case in cases():
        for suffix, queues, story in (("", case.queues, case.story), (", fixed", case.fixed, case.fix)):
            yield Example(
                name=case.name + suffix,
                title=case.title,
                story=story,
                file=_relative(case.scenario),
                queues=_relative(queues),
                has_queues=True,
                is_script="\nsteps:" in case.scenario.read_text(),
                is_case=True,
            )


def _folder() -> Path:
    return Path(str(files("yarnsim.examples")))


def _relative(path: Path) -> str:
    return path.relative_to(_folder()).as_posix()
