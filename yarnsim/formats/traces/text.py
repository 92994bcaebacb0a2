"""A file of any length, line by line."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from yarnsim.formats.contents import Input
from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_LINE_BYTES


@contextmanager
def text_lines(source: Input) -> Iterator[Iterator[str]]:
    """The lines from where the stream stands, with their endings. The stream is left open."""
    text = io.TextIOWrapper(source.stream, encoding="utf-8-sig", errors="replace", newline="")

    def lines() -> Iterator[str]:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_BYTES), ""), start=1):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(
                    f"the line is longer than {MAX_LINE_BYTES // 2**20} MiB", Location(source.name, number)
                )
            yield line

    try:
        yield lines()
    finally:
        if not source.stream.closed:
            text.detach()
