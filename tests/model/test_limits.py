import re
from pathlib import Path

from support.oversized import EXCESSES
from yarnsim.model import limits

PAGE = (Path(__file__).parents[2] / "docs/limits.md").read_text()
UNITS = {"": 1, "s": 1, "MiB": 2**20, "GiB": 2**30, "EiB": 2**60, "years": 365 * 86_400_000}


def stated(text):
    rows = re.findall(r"\| ([0-9,e]+) ?(\w*) \| `(\w+)` \|", text)
    return {name: float(figure.replace(",", "")) * UNITS[unit] for figure, unit, name in rows}


def test_the_page_states_every_limit_as_it_is():
    in_code = {name: value for name, value in vars(limits).items() if name.startswith("MAX_") and name != "MAX_YEARS"}
    assert stated(PAGE) == in_code


def test_every_limit_on_files_and_runs_is_tried():
    assert stated(PAGE.partition("## The dashboard")[0]).keys() <= {excess.limit for excess in EXCESSES}


def test_the_largest_sums_fit_in_64_bits():
    assert limits.MAX_AMOUNT * limits.MAX_TASKS < limits.UNLIMITED < 2**62
    assert limits.MAX_AMOUNT * limits.MAX_NODES * limits.MAX_PERCENT / 100 < limits.UNLIMITED
