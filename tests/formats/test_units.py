import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yarnsim.formats import units
from yarnsim.model.limits import MAX_AMOUNT, MAX_TIME
from yarnsim.model.values import Quota

KINDS = st.sampled_from(["memory", "vcores", "gpu", "yarn.io/gpu", "cpu", "g", "e5", "gb-disk", "10gbe"])
seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("text", "milliseconds"),
    [("30s", 30_000), ("1h30m", 5_400_000), ("1 h 30 min", 5_400_000), ("1.5S", 1500), ("250ms", 250), ("0", 0)],
)
def test_durations(text, milliseconds):
    assert units.parse_duration(text) == milliseconds


@pytest.mark.parametrize(
    ("text", "resources"),
    [
        ("4 GiB, 2 vcores", {"memory": 4096, "vcores": 2}),
        ("4g 2 cores", {"memory": 4096, "vcores": 2}),
        ("512mb,1vcores", {"memory": 512, "vcores": 1}),
        ("1 CPU; 1.5 GB memory", {"vcores": 1, "memory": 1536}),
        ("memory-mb=1024, vcores=2, gpu=1", {"memory": 1024, "vcores": 2, "gpu": 1}),
        ("1 TiB, 2 gpu", {"memory": 2**20, "gpu": 2}),
    ],
)
def test_resources(text, resources):
    assert units.parse_resources(text) == resources


@pytest.mark.parametrize(
    ("text", "quota"),
    [
        ("25%", Quota(percents={"*": 25})),
        ("50% memory, 8 vcores", Quota(percents={"memory": 50}, amounts={"vcores": 8})),
        ("10 %, 2 gpu", Quota(percents={"*": 10}, amounts={"gpu": 2})),
    ],
)
def test_quotas(text, quota):
    assert units.parse_quota(text) == quota


def test_rates_and_fractions():
    assert [units.parse_rate(text) for text in ("120/h", "2 per minute", "20/10m")] == [120, 120, 120]
    assert units.parse_fraction("7%") == units.parse_fraction("0.07") == 0.07


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (units.parse_duration, "30", "needs a unit"),
        (units.parse_duration, "1h30", "not a duration"),
        (units.parse_duration, "1,5s", "not a duration"),
        (units.parse_resources, "1,024 mb", "1 in '1,024 mb' needs a unit"),
        (units.parse_resources, "4096, 2 vcores", "needs a unit"),
        (units.parse_resources, "1 GiB, 2 GiB", "memory is given twice"),
        (units.parse_resources, "0.5 vcores", "not a whole number"),
        (units.parse_resources, "100 GiB disk", "only memory takes a unit"),
        (units.parse_resources, "50%", "is a percentage"),
        (units.parse_resources, "9000 TiB", "over the limit"),
        (units.parse_quota, "-1 vcores", "negative"),
        (units.parse_fraction, "0,5", "with a point"),
        (units.parse_fraction, "nan", "not a number"),
        (units.parse_rate, "5/0s", "not a rate"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(parse, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


@seeded
@given(st.integers(0, MAX_TIME))
def test_a_written_duration_reads_back(milliseconds):
    assert units.parse_duration(units.format_duration(milliseconds)) == milliseconds


@seeded
@given(st.dictionaries(KINDS, st.integers(-MAX_AMOUNT, MAX_AMOUNT)))
def test_written_resources_read_back(resources):
    assert units.parse_resources(units.format_resources(resources)) == resources


@seeded
@given(st.dictionaries(KINDS, st.integers(0, 2**62)), st.dictionaries(KINDS | st.just("*"), st.floats(0, 1000)))
def test_a_written_quota_reads_back(amounts, percents):
    quota = Quota(amounts=amounts, percents={kind: part for kind, part in percents.items() if kind not in amounts})
    assert units.parse_quota(units.format_quota(quota)) == quota
