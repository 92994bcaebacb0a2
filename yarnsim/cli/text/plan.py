"""A workflow's plan, for people."""

from yarnsim.analysis.plans import Plan
from yarnsim.cli.tables import table
from yarnsim.cli.text.layout import joined, labelled
from yarnsim.formats.units import format_duration


def plan_text(plan: Plan) -> str:
    method = f"{plan.rank} rank, {'with' if plan.insertion else 'without'} insertion"
    head = [
        *labelled("Plan", f"{plan.job}, by {method}"),
        *labelled("Assumed", *plan.assumptions),
        *labelled("Makespan", format_duration(round(plan.makespan_s * 1000))),
    ]
    rows = [(task.name, task.node, f"{task.start:,.3f}", f"{task.end:,.3f}") for task in plan.tasks]
    return joined([head, table([("Task", "Node", "Start (s)", "End (s)")], rows)])
