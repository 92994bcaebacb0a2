"""Real allocation files load, or do not, as in Hadoop. oracle/real_files.py also compares what they do."""

import csv
from pathlib import Path

import pytest

from yarnsim.formats.config import load_config
from yarnsim.formats.source import LocalFiles
from yarnsim.model.errors import InputError

CORPUS = Path(__file__).parents[4] / "shared" / "corpus" / "fair-scheduler"


def verdict(queues, site):
    try:
        if any("another scheduler" in note.message for note in load_config(None, LocalFiles(), site).notes):
            return "other scheduler"
        load_config(queues, LocalFiles(), site)
    except InputError as error:
        assert error.location.line
        return "refused"
    return "loads"


@pytest.mark.skipif(not CORPUS.is_dir(), reason="needs the real files in ../shared/corpus/fair-scheduler")
def test_verdicts():
    rows = list(csv.DictReader((CORPUS / "VERDICTS.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        queues = CORPUS / row["file"]
        site = queues.with_suffix(".yarn-site.xml")
        ours = verdict(str(queues), None), verdict(str(queues), str(site)) if site.exists() else "-"
        assert ours == (row["verdict"], row["with_site_file"]), row["file"]
