"""yarnsim plan"""

from typing import Literal

import click
from msgspec.structs import replace

from yarnsim.analysis.plans import Plan, plan_alone
from yarnsim.cli import playing
from yarnsim.cli.exits import exit_at_once
from yarnsim.cli.options import run_options
from yarnsim.cli.report import labelled
from yarnsim.cli.tables import table
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import format_duration
from yarnsim.model.errors import InputError, Location


@click.command()
@click.argument("workflow")
@click.option("--job", metavar="NAME", help="Which job, if the file has several.")
@click.option("--planner", type=click.Choice(["heft", "pegasus"]), help="Instead of the job's own, or of heft.")
@run_options
@click.option("--format", "output", type=click.Choice(["table", "json"]), default="table", show_default=True)
def plan(
    workflow: str, job: str | None, planner: Literal["heft", "pegasus"] | None, options: RunOptions, output: str
) -> None:
    """Plan a workflow's tasks on a cluster with HEFT, without running it.

    WORKFLOW is a workload in YAML, a Pegasus DAX or a WfFormat file.
    """
    loaded = playing.load(workflow, options)
    try:
        with playing.interruptible():
            made = replace(plan_alone(loaded.scenario, job, planner), assumptions=loaded.assumptions)
    except InputError as error:
        raise InputError(error.cause, Location(workflow)) from None
    if output == "json":
        playing.print_json(made)
    else:
        click.echo("\n".join(_describe(made)))
    exit_at_once(0)


def _describe(made: Plan) -> list[str]:
    method = f"{made.rank} rank, {'with' if made.insertion else 'without'} insertion"
    rows = [(task.name, task.node, f"{task.start:,.3f}", f"{task.end:,.3f}") for task in made.tasks]
    return [
        labelled("Plan", f"{made.job}, by {method}"),
        *(labelled("Assumed" * (not index), text) for index, text in enumerate(made.assumptions)),
        labelled("Makespan", format_duration(round(made.makespan_s * 1000))),
        "",
        *table([("Task", "Node", "Start (s)", "End (s)")], rows),
    ]
