"""The incidents that ship under examples/casebook."""

from importlib.resources import files
from pathlib import Path

from yarnsim.formats.yaml_reader import read_yaml
from yarnsim.model.values import Record


class Case(Record, frozen=True, kw_only=True):
    name: str
    title: str
    report: str  # where it was told
    story: str
    fix: str
    diagnosis: str  # the arguments of `yarnsim` that show the cause, in the case's folder
    app: str | None = None  # the one to ask `why` about; None where the queue file is refused

    @property
    def scenario(self) -> Path:
        return _folder() / self.name / "scenario.yaml"

    @property
    def queues(self) -> Path:
        return next(self.scenario.parent.glob("queues.*"))

    @property
    def fixed(self) -> Path:
        return self.queues.with_stem("fixed")


def cases() -> list[Case]:
    index = _folder() / "cases.yaml"
    return list(read_yaml(index.read_bytes(), index.name, tuple[Case, ...]).value)


def _folder() -> Path:
    return Path(str(files("yarnsim.examples") / "casebook"))
