"""The results of `compare`, `sweep` and `tune`, for people."""

import textwrap
from collections.abc import Sequence
from typing import Final

import click

from yarnsim.analysis.compare import Comparison
from yarnsim.analysis.sweep import Sweep
from yarnsim.analysis.tabulating import Table
from yarnsim.analysis.tuning.tune import Tuning
from yarnsim.cli.tables import printable, table
from yarnsim.cli.text.layout import Section, joined, labelled

_WIDTH: Final = 118
_NARROW_HEADING: Final = 10


def study_text(result: Comparison | Sweep | Tuning, tables: Sequence[Table]) -> str:
    """The findings come last, where the eye rests."""
    return joined(
        [labelled("Assumed", *result.assumptions), *map(_lines, tables), list(map(printable, result.findings))]
    )


def _lines(shown: Table) -> Section:
    """A heading that is wider than its column takes two lines."""
    headings = []
    for at, heading in enumerate(shown.headings):
        is_wide = len(heading) > max(_NARROW_HEADING, *(len(row[at]) for row in shown.rows))
        headings.append(heading.rpartition(" ")[::2] if is_wide else ("", heading))
    rows = [row for row in zip(*headings, strict=True) if any(row)]
    title = click.style(printable(shown.title), underline=True)
    return [title, *table(rows, shown.rows), *textwrap.wrap(shown.note, _WIDTH)]
