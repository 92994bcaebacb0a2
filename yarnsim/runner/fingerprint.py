"""Names for the code and for a run, which change whenever a result could."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Final

from msgspec import msgpack

import yarnsim
from yarnsim.model.scenario import Scenario

_DECIDING_PACKAGES: Final = ("model", "scheduler", "simulation", "formats", "analysis")


@cache
def code_fingerprint(suffixes: tuple[str, ...] = (".py",)) -> str:
    """By default of the sources, so that compiled and interpreted installs of one version agree."""
    top, digest = Path(yarnsim.__file__).parent, sha256()
    paths = [*top.iterdir(), *(path for package in _DECIDING_PACKAGES for path in (top / package).rglob("*"))]
    for name, path in sorted((path.relative_to(top).as_posix(), path) for path in paths if path.suffix in suffixes):
        digest.update(name.encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def run_key(scenario: Scenario) -> str:
    """A scenario holds values and never paths, so this covers the content of every file that went into it."""
    code = f"{sys.version} {code_fingerprint(('.py', '.so'))}"
    return sha256(code.encode() + msgpack.encode(scenario)).hexdigest()
