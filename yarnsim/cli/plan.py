"""yarnsim plan"""

from typing import Literal

import click

from yarnsim.analysis.plans import plan_loaded
from yarnsim.cli import playing
from yarnsim.cli.exits import exit_at_once, interruptible
from yarnsim.cli.options import run_options
from yarnsim.cli.outputs import format_option
from yarnsim.cli.text.layout import as_json
from yarnsim.cli.text.plan import plan_text
from yarnsim.formats.run_options import RunOptions


@click.command()
@click.argument("workflow")
@click.option("--job", metavar="NAME", help="Which job, if the file has several.")
@click.option("--planner", type=click.Choice(["heft", "pegasus"]), help="Instead of the job's own, or of heft.")
@run_options
@format_option
def plan(
    workflow: str, job: str | None, planner: Literal["heft", "pegasus"] | None, options: RunOptions, output: str
) -> None:
    """Plan a workflow with HEFT, without running it.

    WORKFLOW is a workload in YAML, a Pegasus DAX or a WfFormat file.
    """
    loaded = playing.load(workflow, options)
    with interruptible():
        made = plan_loaded(loaded, workflow, job, planner)
    click.echo(as_json(made) if output == "json" else plan_text(made))
    exit_at_once(0)
