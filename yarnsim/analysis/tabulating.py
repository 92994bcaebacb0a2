"""The results of compare, sweep and tune as tables of text, for the command line, the reports and the dashboard."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from yarnsim.analysis.changes import Difference
from yarnsim.analysis.compare import AppChange, Comparison, QueueFigures
from yarnsim.analysis.estimates import Estimate
from yarnsim.analysis.goals import GoalResult, worst
from yarnsim.analysis.rough import rough_change, rough_duration
from yarnsim.analysis.summary import Percentiles
from yarnsim.analysis.sweep import Point, Sweep
from yarnsim.analysis.tuning.tune import Tuning


class Table(Struct, frozen=True):
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""


def comparison_tables(result: Comparison) -> list[Table]:
    """Those that have rows."""
    goals = [[a.text, _goal_cell(a), _goal_cell(b)] for a, b in zip(result.goals_a, result.goals, strict=True)]
    tables = [
        _differences_table("Settings that differ", result.differences, "A", "B"),
        _queues_table("Queues, A → B", result, "Under B"),
        _apps_table("Apps slowed most", result.most_slowed),
        _apps_table("Apps sped up most", result.most_sped_up),
        Table("Goals", ["Goal", "A", "B"], goals),
    ]
    return [table for table in tables if table.rows]


def tuning_tables(result: Tuning) -> list[Table]:
    """Those that have rows."""
    title, changed = ("The change", "Tuned") if result.status == "tuned" else ("The closest change", "Closest")
    rows = []
    for at, goal in enumerate(result.checks[0].before):
        for use, was_searched in (("searched", True), ("confirming", False)):
            if checks := [check for check in result.checks if check.was_searched == was_searched]:
                sides = [worst(check.before[at] for check in checks), worst(check.after[at] for check in checks)]
                rows.append([goal.text, f"{len(checks)} {use}", *map(_goal_cell, sides[: 1 + bool(result.changes)])])
    tables = [
        _differences_table(title, result.changes, "Now", changed),
        Table("Goals, in the worst run", ["Goal", "Runs", "Now"] + [changed] * bool(result.changes), rows),
    ]
    if result.effects is not None:
        tables.append(_queues_table(f"Queues in the hardest run, now → {changed.lower()}", result.effects, "Effect"))
    return [table for table in tables if table.rows]


def sweep_table(result: Sweep) -> Table:
    """A row for each point, in order."""
    varied = [axis.name for axis in result.axes if len(axis.values) > 1] or [axis.name for axis in result.axes]
    columns: dict[str, Callable[[Point], str]] = {
        "Makespan": lambda point: rough_duration(point.makespan_s.mean),
        "Makespan change": lambda point: _with_margin(point.makespan_change, rough_change),
        "Mean completion": lambda point: rough_duration(point.completion_s.mean),
        "Completion change": lambda point: _with_margin(point.completion_change, rough_change),
        "Utilization": lambda point: f"{point.utilization.mean:.1%}",
        "Jobs slowed": lambda point: _with_margin(point.slowed, "{:.1%}".format),
        "Phase noise": lambda point: f"{point.noise.mean:.1%}",
        "Worst slowdown": lambda point: "never ends" if point.stranded else f"{point.worst_slowdown.mean:.1f}×",
        "Longest wait": lambda point: rough_duration(point.longest_wait_s.mean),
        "Jain index": lambda point: f"{point.jain.mean:.3f}",
        "Unfinished": lambda point: f"{point.unfinished:,}",
    }
    rows = [
        [
            *(point.settings[name] for name in varied),
            *(cell(point) for cell in columns.values()),
            "best" if at == result.best else "frontier" if point.on_frontier else "",
        ]
        for at, point in enumerate(result.points)
    ]
    first, last = result.seeds[0], result.seeds[-1]
    seeds = f"Seed {first}" if first == last else f"Means over the seeds {first} to {last}; ± is a 95% interval"
    note = (
        f"{seeds}. Changes are against {result.baseline}. A job is slowed if it takes over 10% and two heartbeats"
        " longer; phase noise is the part that other heartbeat phases alone slow. Utilization is of the busiest type."
    )
    return _without_zeros(Table("Points", [*varied, *columns, ""], rows, note), keep=len(varied))


def _with_margin(value: Estimate, written: Callable[[float], str]) -> str:
    margin = 100 * max(value.high - value.mean, value.mean - value.low)
    return written(value.mean) + (f" ±{margin:.1f}" if margin >= 0.05 else "")


def _differences_table(title: str, differences: Sequence[Difference], *sides: str) -> Table:
    rows = []
    for each in differences:
        nothing = "absent" if "declared" in (each.before, each.after) else "not set"
        rows.append([each.name, each.before or nothing, each.after or nothing])
    return Table(title, ["Setting", *sides], rows)


def _goal_cell(goal: GoalResult) -> str:
    return f"{goal.actual_text} ({'met' if goal.met else 'missed'})"


def _queues_table(title: str, result: Comparison, verdict: str) -> Table:
    headings = ["Apps", "Unfinished", "Wait p95", "Completion mean", "Completion p95", "Preempted work"]
    rows = [[q.name, *map(_arrow, _queue_cells(q.a), _queue_cells(q.b), strict=True), q.verdict] for q in result.queues]
    return _without_zeros(Table(title, ["Queue", *headings, verdict], rows))


def _queue_cells(figures: QueueFigures | None) -> list[str]:
    def time(spread: Percentiles | None, statistic: str) -> str:
        return "-" if spread is None else rough_duration(getattr(spread, statistic))

    if figures is None:
        return ["0", "0", "-", "-", "-", "0"]
    return [
        f"{figures.apps:,}",
        f"{figures.unfinished:,}",
        time(figures.wait_s, "p95"),
        time(figures.completion_s, "mean"),
        time(figures.completion_s, "p95"),
        rough_duration(figures.preempted_work_s) if figures.preempted else "0",
    ]


def _arrow(before: str, after: str) -> str:
    return before if before == after else f"{before} → {after}"


def _apps_table(title: str, apps: Sequence[AppChange]) -> Table:
    def time(seconds: float | None) -> str:
        return "unfinished" if seconds is None else rough_duration(seconds)

    return Table(title, ["App", "Queue", "A", "B"], [[a.name, a.queue, time(a.a_s), time(a.b_s)] for a in apps])


def _without_zeros(table: Table, keep: int = 1) -> Table:
    """Drops columns that are 0 throughout."""
    kept = [at for at in range(len(table.headings)) if at < keep or any(row[at] != "0" for row in table.rows)]
    return Table(
        table.title, [table.headings[at] for at in kept], [[row[at] for at in kept] for row in table.rows], table.note
    )
