import gzip

import pytest

from support.inputs import load, refusal, submitted
from support.records import START, app, apps_dump
from yarnsim.model.jobs import Recorded

TABLE = """\
job,submit,queue,user,tasks,memory,vcores,duration
load,0,etl,ana,1200,4096,2,90
report,30.5,bi,bo,3,1536,1,3600
"""


def test_a_row_is_a_job():
    loaded = load(TABLE)
    jobs = [(t, s.app, s.queue, s.user, s.stages[0].count, s.stages[0].duration) for t, s in submitted(loaded)]
    assert jobs == [(0, "load", "etl", "ana", 1200, 90_000), (30_500, "report", "bi", "bo", 3, 3_600_000)]
    assert submitted(loaded)[0][1].stages[0].resources == {"memory": 4096, "vcores": 2}
    assert (loaded.kind, loaded.scenario.config.leaves()) == ("csv", ["root.etl", "root.bi"])


def rows(header, first, second):
    return f"{header}\nload,{first}\nreport,{second}\n"


SAVED = {
    "windows": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "old mac": TABLE.replace("\n", "\r"),
    "gzip": gzip.compress(TABLE.encode(), mtime=0),
    "tabs": TABLE.replace(",", "\t"),
    "german": "sep=;\n"
    + TABLE.replace(",", ";").replace("30.5", "30,5").replace("1200", "1.200").replace("3600", "3.600"),
    "thousands": TABLE.replace("1200", '"1,200"').replace("3600", '"3,600"').replace("4096", "4 096"),
    "floats": TABLE.replace("1200", "1200.0").replace("3600", "3.6E+03"),
    "title": 'Jobs: "March", draft\n,,,\n' + TABLE + ",,,,,,,\n\nTotal,,,,1203,,,\nExported by Ana\n",
    "a title in the header's words": "Job duration by queue\n" + TABLE,
    "a line break in a title": TABLE.replace("memory", '"memory\n(GB)"').replace("4096", "4").replace("1536", "1.5"),
    "a title with an open quotation mark": '"March jobs\n' + TABLE,
    "a row of units": TABLE.replace("\nload", "\n,s,,,,GB,,s\nload").replace("4096", "4").replace("1536", "1.5"),
    "many other columns": "".join(f"{line}{',x' * 20}\n" for line in TABLE.splitlines()),
    "margin": "".join(f",,{line},,\n" for line in TABLE.splitlines()),
    "markdown": "".join(f"| {line.replace(',', ' | ')} |\n|---|---|\n" for line in TABLE.splitlines()),
    "header again": TABLE.replace("report", TABLE.splitlines()[0] + "\nreport"),
    "row numbers": "".join(f"{number or '#'},{line}\n" for number, line in enumerate(TABLE.splitlines())),
    "other columns": TABLE.replace("duration", "duration,notes").replace(",90", ',90,"two\nlines, quoted"'),
    "other titles": rows(
        "Job ID,Submit Time (ms),Pool,Owner,Memory [GiB],CPUs,numTasks,duration_min",
        "0,etl,ana,4,2,1200,1.5",
        "30500,bi,bo,1.5,1,3,60",
    ),
    "units": rows(
        "job,submit,queue,user,tasks,mem,cores,runtime", "0,etl,ana,1200,4 GB,2,1m30s", "30.5 s,bi,bo,3,1.5g,1,1:00:00"
    ),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_other_ways_of_saving_give_the_same_jobs(text):
    assert load(text).scenario == load(TABLE).scenario


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2024-03-12T23:59:00Z", "2024-03-13 02:01:30+02:00"),
        ("3/12/2024 11:59 PM", "3/13/2024 12:01:30 AM"),
        ("12/03/24 23:59", "13/03/24 0:01:30"),
        ("12.03.2024 23:59", "13.03.2024 00:01:30"),
        ("12-Mar-24 23:59", '"Wednesday, March 13th, 2024 0:01:30"'),
        ("Tue Mar 12 23:59:00 +0000 2024", "2024/03/13 00:01:30.000"),
        ("1710287940", "1710288090000"),
    ],
)
def test_dates_in_any_spelling(first, second):
    assert [time for time, _ in submitted(load(rows("job,submit,duration", f"{first},1", f"{second},1")))] == [
        0,
        150_000,
    ]


def test_dates_that_could_be_either_need_the_users_word():
    text = rows("job,submit,duration", "1/2/2024,1", "1/3/2024,1")
    assert refusal(load, text).startswith("in:2: submit: '1/2/2024' may begin with the day or the month")
    days = [submitted(load(text, assume={"dates": order}))[1][0] // 86_400_000 for order in ("mdy", "dmy")]
    assert days == [1, 29]


def test_start_and_finish_are_recorded_and_give_the_duration():
    [(_, step)] = submitted(load("name,submit,start,finish\na,10,14,74"))
    assert (step.stages[0].duration, step.recorded) == (60_000, Recorded(wait=4000, completion=64_000))


def test_rows_with_a_stage_column_are_one_job():
    text = "job,stage,after,submit,tasks,duration,am_memory\na,x,,5,2,1,2g\nb,x,,6,1,1,\na,y,,,3,2,\na,z,x; y,,1,3,\n"
    (time, first), (_, second) = submitted(load(text))
    assert [(s.name, s.count, s.after) for s in first.stages] == [("x", 2, ()), ("y", 3, ()), ("z", 1, ("x", "y"))]
    assert (time, first.am, second.am) == (5000, {"memory": 2048, "vcores": 1}, None)
    assert refusal(load, text.replace("x; y", "w")) == "in:2: no stage is named 'w'"


def test_a_flattened_dump_is_rebuilt_like_the_dump():
    text = "id,user,queue,startedTime,finishedTime,memorySeconds,vcoreSeconds\n"
    text += f"application_1_0001,ana,root.etl,{START},{START + 80_000},900000,300\n"
    assert load(text).scenario == load(apps_dump(app(1, 0, 80, 900_000, 300))).scenario


def test_nothing_vanishes():
    text = (
        TABLE.replace("vcores", "vcorse")
        + "idle,5,bi,bo,1,1024,1,n/a\n#old,5,bi,bo,1,1024,1,5\nlate,,bi,bo,1,1024,1,5\n"
    )
    assert [str(note) for note in load(text).notes] == [
        "in:1: ignored the column 'vcorse'; did you mean 'vcores'?",
        "in:4: skipped a row with no duration or no tasks",
        "in:5: skipped a row that is commented out",
        "in:6: skipped a row with no submit time",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("1536", "4"), "in:3: memory: 4 could be MB or GB"),
        (TABLE.replace("3600", "1:30"), "in:3: duration: write '1:30' with hours, minutes and seconds"),
        (TABLE.replace("3600", "-5"), "in:3: duration: -5 is negative"),
        (TABLE.replace("3600", "1e25"), "in:3: the job is too large, or too long"),
        (TABLE.replace(",3,", ",2.5,"), "in:3: tasks: 2.5 is not a whole number"),
        (TABLE.replace("30.5", "soon"), "in:3: submit: 'soon' is not a time"),
        (TABLE.replace("1536", "1,536"), "in:3: there are more cells than columns"),
        (TABLE.replace("load", '"load'), 'in:2: a quotation mark (") is not closed'),
        (TABLE.replace("bo", "Zoë").encode("cp1252"), "in:3: not UTF-8 text"),
        (TABLE.replace("duration", "duraton"), "in:1: the table needs a column named duration for 'duraton'"),
        ("job;submit;duration\na;0;1.500", "in:2: duration: 1.500 can be read in two ways"),
        (
            "job,submit,duration\na,45364.375,5\nb,45365.5,5",
            "in:1: submit: these look like a spreadsheet's day numbers",
        ),
        ("job,submit,finish\na,9,5", "in:2: the job starts before it is submitted, or finishes before it starts"),
        (TABLE + "x" * 2**20, "in:4: the line is longer than 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("in:") else "",
)
def test_what_is_wrong_or_in_doubt_is_named(text, message):
    assert refusal(load, text).startswith(message)


@pytest.mark.parametrize("spelling", ["ETL", "etl.", "\uff45\uff54\uff4c"])
def test_a_queue_that_is_spelt_in_two_ways_gets_a_warning(spelling):
    [note] = load(TABLE.replace(",bi,", f",{spelling},")).notes
    assert str(note).startswith(f"in:3: {spelling!a} and 'etl' are different queues")
