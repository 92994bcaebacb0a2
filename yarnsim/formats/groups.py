"""Users' groups: a line for each user, with the primary group first, as `hdfs groups` prints them."""

import re

from yarnsim.formats.source import Resolver
from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_YAML_BYTES


def read_groups(name: str, resolver: Resolver) -> dict[str, tuple[str, ...]]:
    """`ana : etl staff`, `ana: [etl, staff]` and `ana,etl,staff` all say the same. A user may have several lines."""
    groups: dict[str, tuple[str, ...]] = {}
    lines = resolver.read(name, MAX_YAML_BYTES).decode("utf-8-sig", "replace").splitlines()
    for number, line in enumerate(map(str.strip, lines), start=1):
        if "\0" in line:
            raise InputError("not UTF-8 text: save it as UTF-8", Location(name))
        if re.match(r"[^:\s]+:[^:]*:[0-9]+:|uid=|- ", line):
            cause = "expected a user and then the groups, as in `ana : etl staff`; `hdfs groups USER...` prints that"
            raise InputError(cause, Location(name, number))
        if words := re.findall(r"""[^\s:,;|\[\]"']+""", line.partition("#")[0]):
            groups[words[0]] = tuple(dict.fromkeys((*groups.get(words[0], ()), *words[1:])))
    return groups
