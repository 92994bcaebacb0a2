"""A run's summary, for people."""

from typing import Final

from yarnsim.analysis.phrases import counted
from yarnsim.analysis.rough import rough_amount, rough_duration, rough_memory
from yarnsim.analysis.summary import Percentiles, Problem, QueueSummary, Summary
from yarnsim.cli.tables import table
from yarnsim.cli.text.against_recorded import against_recorded
from yarnsim.cli.text.layout import Section, joined, labelled
from yarnsim.model.limits import MAX_TIME, MAX_YEARS
from yarnsim.model.states import PlanState, TaskTotals

_HEADINGS: Final = (
    ("", "", "", "Wait", "Wait", "Completion", "Completion", "Mean", "Mean", "Use of"),
    ("Queue", "Apps", "Finished", "p50", "p95", "p50", "p95", "use", "fair share", "share"),
)
_PROBLEMS_SHOWN: Final = 12
_PROFILES_SHOWN: Final = 8
_PLANS_SHOWN: Final = 8


def summary_text(summary: Summary) -> str:
    sections = [
        _cluster(summary),
        _outcome(summary) + _tasks(summary.tasks) + _windows(summary) + _plans(summary.plans),
        _queues(summary),
        against_recorded(summary),
        _problems(summary),
    ]
    return joined(sections)


def _cluster(summary: Summary) -> Section:
    amounts = (rough_amount(*each) for each in summary.capacity.items())
    return [
        *labelled(
            "Cluster", f"{counted(summary.nodes, 'node')} with {', '.join(amounts)}; tradeoff {summary.tradeoff:g}"
        ),
        *labelled("Assumed", *summary.assumptions),
    ]


def _outcome(summary: Summary) -> Section:
    counts = {"rejected": summary.rejected, "failed": summary.failed, "unfinished": summary.unfinished}
    others = "".join(f", {count:,} {state}" for state, count in counts.items() if count)
    preempted = f", {summary.preempted:,} preempted" if summary.preempted else ""
    makespan = f"; makespan {rough_duration(summary.makespan_s)}" if summary.finished else ""
    return [
        *labelled("Apps", f"{summary.finished:,} of {summary.apps:,} finished{others}"),
        *labelled("Containers", f"{summary.containers:,} granted{preempted}"),
        *labelled("Time", f"{rough_duration(summary.simulated_s)} simulated{makespan}"),
        *labelled("Utilization", ", ".join(f"{kind} {part:.0%}" for kind, part in summary.utilization.items())),
    ]


def _windows(summary: Summary) -> Section:
    texts = [
        f"{queue}: {', '.join(f'{count:,} {policy}' for policy, count in counts.items()) or 'none'}"
        for queue, counts in summary.windows.items()
    ]
    return labelled("Windows", *texts)


def _tasks(totals: TaskTotals | None) -> Section:
    if totals is None:
        return []
    outcomes = {state: getattr(totals, state) for state in ("succeeded", "failed", "ignored", "cancelled")}
    reads, asked = sum(totals.locality.values()), totals.affinity_met + totals.affinity_missed
    moved = {"fetched by tasks": totals.bytes_moved, "saved from draining nodes": totals.bytes_saved}
    parts = {
        "Tasks": [f"{count:,} {state}" for state, count in outcomes.items() if count],
        "Failed runs": [f"{totals.failed_runs:,}"] if totals.failed_runs else [],
        "Locality": [f"{place} {runs / reads:.0%}" for place, runs in totals.locality.items() if runs],
        "Affinity": [f"met in {totals.affinity_met:,} of {asked:,} runs"] if asked else [],
        "Data moved": [f"{rough_memory(size / 2**20)} {how}" for how, size in moved.items() if size],
    }
    profiles = [
        f"{name}: {each.count:,} runs of {rough_duration(each.min_s)} to {rough_duration(each.max_s)}, "
        f"mean {rough_duration(each.mean_s)}"
        for name, each in list(totals.profiles.items())[:_PROFILES_SHOWN]
    ]
    return [
        *(line for label, texts in parts.items() if texts for line in labelled(label, ", ".join(texts))),
        *labelled("Learned", *profiles),
    ]


def _plans(plans: list[PlanState]) -> Section:
    texts = [_plan(plan) for plan in plans[:_PLANS_SHOWN]]
    if len(plans) > _PLANS_SHOWN:
        texts.append(f"and {len(plans) - _PLANS_SHOWN:,} more (--format json)")
    return labelled("Makespan", *texts)


def _plan(plan: PlanState) -> str:
    makespans = (plan.planned_makespan_s, plan.actual_makespan_s)
    planned, actual = ("-" if seconds is None else rough_duration(seconds) for seconds in makespans)
    changes = {"replan": plan.replans, "move": plan.moves}
    made = "".join(f", {counted(count, change)}" for change, count in changes.items() if count)
    return f"{plan.app}: planned {planned}, actual {actual}{made}"


def _queues(summary: Summary) -> Section:
    rows = [_row(queue) for queue in summary.queues if queue.apps]
    idle = len(summary.queues) - len(rows)
    if not rows:
        return []
    return table(_HEADINGS, rows) + ([f"Queues that took no apps: {idle:,}"] if idle else [])


def _row(queue: QueueSummary) -> list[str]:
    return [
        queue.name,
        f"{queue.apps:,}",
        f"{queue.finished:,}",
        *_percentiles(queue.wait_s),
        *_percentiles(queue.completion_s),
        *(rough_amount(queue.dominant_type, means[queue.dominant_type]) for means in (queue.used, queue.fair_share)),
        "-" if queue.use_of_fair_share is None else f"{queue.use_of_fair_share:.0%}",
    ]


def _percentiles(times: Percentiles | None) -> list[str]:
    return ["-", "-"] if times is None else [rough_duration(times.p50), rough_duration(times.p95)]


def _problems(summary: Summary) -> Section:
    shown = summary.problems[:_PROBLEMS_SHOWN]
    lines = [line for problem in shown for line in labelled(problem.state.capitalize(), _problem(problem))]
    if rest := summary.apps - summary.finished - sum(problem.apps for problem in shown):
        lines += labelled("", f"and {rest:,} more")
    if any(problem.state == "stuck" for problem in shown):
        lines.insert(0, "Nothing more can happen, but not every app has finished.")
    elif lines and summary.simulated_s >= MAX_TIME / 1000:
        lines.insert(0, f"The run was cut off at the limit of {MAX_YEARS} years.")
    return lines


def _problem(problem: Problem) -> str:
    more = problem.apps - len(problem.examples)
    apps = ", ".join(problem.examples) + (f" and {more:,} more" if more else "")
    return f"{apps}{f' in {problem.queue}' if problem.queue else ''}: {problem.reason}"
