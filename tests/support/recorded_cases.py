"""The files of the random cases that Hadoop has answered, by the name of the case."""

import tarfile
from collections import defaultdict
from functools import cache
from pathlib import Path


@cache
def cases():
    files = defaultdict(dict)
    with tarfile.open(Path(__file__).parents[1] / "conformance" / "cases.tar.xz") as archive:
        for member in archive:
            case, name = member.name.split("/")
            files[case][name] = archive.extractfile(member).read()
    return files
