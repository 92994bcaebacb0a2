"""A result is sections of lines, or JSON."""

from collections.abc import Iterable, Sequence

import click
import msgspec

from yarnsim.cli.tables import printable

Section = list[str]


def joined(sections: Iterable[Section]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def labelled(label: str, *texts: str) -> Section:
    """The label stands beside the first text."""
    return [click.style(f"{label * (not at):<13}", bold=True) + printable(text) for at, text in enumerate(texts)]


def titled(title: str, lines: Sequence[str]) -> Section:
    return [click.style(printable(title), bold=True), *(f"  {printable(line)}" for line in lines)] if lines else []


def as_json(result: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(result))
