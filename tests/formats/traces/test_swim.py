import gzip

import pytest

from support.inputs import load, refusal, steps_of
from yarnsim.model.steps import Run, Submit

TRACE = f"job0\t5\t5\t0\t0\t10\njob1\t65\t60\t{2**28 + 1}\t{3 * 2**30}\t99\n"


def test_bytes_become_tasks():
    loaded = load(TRACE)
    small, large = steps_of(loaded, Submit)
    assert [(stage.count, stage.resources["memory"]) for stage in small.stages] == [(1, 2048)]
    assert [(stage.count, stage.resources["memory"]) for stage in large.stages] == [(3, 2048), (3, 4096)]
    assert 15_000 <= large.stages[0].duration <= 45_000 < 60_000 <= large.stages[1].duration <= 240_000
    assert [step.until for step in steps_of(loaded, Run)] == [5000, 65_000, None]


def test_the_mapping_can_be_changed_and_what_is_printed_can_be_typed():
    assume = {"input_per_map": "64 MiB", "map_duration": "30s", "reduce_duration": "[1s, 2s]", "am": "null"}
    loaded = load(TRACE, assume=assume)
    job = steps_of(loaded, Submit)[1]
    assert (job.am, job.stages[0].count, job.stages[0].duration) == (None, 5, 30_000)
    stated = next(line for line in loaded.assumptions if "SWIM" in line).partition("so: ")[2].partition(" (--")[0]
    assert load(TRACE, assume=dict(pair.split("=") for pair in stated.split("; "))).scenario == loaded.scenario
    assert refusal(load, TRACE, assume={"mapp": "1g"}) == "--assume: unknown key 'mapp'; did you mean 'map'?"


def test_jobs_are_spread_over_the_leaves_and_are_the_same_work_under_any_queues():
    trace = "".join(f"job{n}\t{n}\t1\t1\t1\t1\n" for n in range(60))
    spread = steps_of(load(trace, {"q": "root: {queues: {a: {}, b: {queues: {c: {}, d: {}}}}}"}, queues="q"), Submit)
    assert {step.queue for step in spread} == {"root.a", "root.b.c", "root.b.d"}
    assert [step.stages for step in spread] == [step.stages for step in steps_of(load(trace), Submit)]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TRACE.replace("\n", "\r\n\r\n"),
        TRACE.replace("\t", ","),
        TRACE.replace("\t", ";").replace("job1", '"job1"'),
        TRACE.replace("\t", "   "),
        TRACE.replace("\n", "\tinputPath1\t\t\n"),
        "Facebook 2009\nname\tsubmit\tgap\tinput\tshuffle\toutput\n" + TRACE,
        TRACE.replace(str(2**28 + 1), "268.435.457"),
        TRACE + "Total\t70\t65\t9\t9\t109",
        "".join(reversed(TRACE.splitlines(keepends=True))),
        gzip.compress(TRACE.encode(), mtime=0),
        TRACE.replace("\t5\t0", "\t5\t\t0").replace("\t60\t", "\t60\t\t"),
    ],
    ids=[
        "windows",
        "commas",
        "semicolons",
        "spaces",
        "paths",
        "headings",
        "thousands",
        "totals",
        "unsorted",
        "gzip",
        "gap",
    ],
)
def test_other_ways_of_saving_give_the_same_jobs(text):
    assert load(text).scenario == load(TRACE).scenario


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("job2\t70\t5\t1", "expected the columns"),
        ("job2\t70\t5\tlots\t0\t0", "input bytes: 'lots' is not a number"),
        ("job2\t70\t5\t1\t-1\t0", "shuffle bytes: -1 is negative"),
        ("job2\t70\t5\t740.77\t0\t0", "input bytes: 740.77 is not a whole number"),
        ("job2\t70\t5\t1e25\t0\t0", "too large"),
        ("job0\t70\t5\t1\t0\t0", "also used on line 1"),
    ],
)
def test_a_bad_row_gives_its_line_and_cause(row, cause):
    message = refusal(load, TRACE + row)
    assert message.startswith("in:3: ")
    assert cause in message


@pytest.mark.parametrize("separator", "\t,;")
def test_a_quoted_name_in_the_first_row_may_have_a_line_break(separator):
    text = TRACE.replace("job0", '"first\njob"').replace("\t", separator)
    assert [step.app for step in steps_of(load(text), Submit)] == ["first\njob", "job1"]
    assert refusal(load, text + "job2,1\n".replace(",", separator)).startswith("in:4: ")


def test_another_table_of_numbers_is_not_taken_for_swim():
    assert "known format" in refusal(load, "etl,10,2048,1,30,0\nbi,20,4096,2,60,5\n")
