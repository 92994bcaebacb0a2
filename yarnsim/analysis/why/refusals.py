"""The setting behind an app that was rejected or failed."""

from yarnsim.analysis.in_force import InForce
from yarnsim.analysis.phrases import size
from yarnsim.analysis.why.answers import Link
from yarnsim.analysis.why.remedies import Changes, room_for
from yarnsim.formats.units import format_resources
from yarnsim.model.queues import full_name
from yarnsim.model.states import AppState
from yarnsim.model.steps import Ask, Step, Submit
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.terms import placed_in, refusing_setting


def explain_refusal(in_force: InForce, app: AppState, steps: list[Step]) -> tuple[list[Link], list[Changes]]:
    """`steps`: its submission and its asks."""
    sim = in_force.sim
    links = [Link(f"{app.name} {'was rejected' if app.phase == 'rejected' else 'failed'}: {app.reason}.")]
    submit = steps[0]
    assert isinstance(submit, Submit)
    is_placed = app.phase == "failed" or submit.placed
    queue = full_name(app.queue) if is_placed else placed_in(sim, app.queue, app.user)
    for asked in _sizes(submit, steps, only_master=app.phase == "rejected"):
        field = refusing_setting(sim, queue or "", asked)
        if field is None or min(asked.values(), default=0) < 0:
            continue
        if field != "max_allocation" and queue is not None:
            text = f"{queue} refuses every container of {size(asked)}, so it can never run there."
            return [*links, Link(text, in_force.of_queue(queue, field))], [room_for(in_force, queue, asked, field)]
        nodes = inspection.node_states(sim)
        if nodes and any(all(node.capacity[kind] < each for node in nodes) for kind, each in asked.items()):
            return [*links, Link(f"No node is large enough for {size(asked)}, and no setting changes that.")], []
        text = f"The scheduler refuses every container of {size(asked)}, in any queue."
        most = in_force.settings.max_allocation
        larger = most | {kind: each for kind, each in asked.items() if refusing_setting(sim, "", {kind: each})}
        changes = {"scheduler.max_allocation": format_resources(larger)}
        return [*links, Link(text, in_force.of_scheduler("max_allocation"))], [changes]
    return links, []


def _sizes(submit: Submit, steps: list[Step], only_master: bool) -> list[dict[str, int]]:
    if only_master:
        return [] if submit.am is None else [submit.am]
    if submit.spark is not None:
        return [submit.spark.executor]
    return [stage.resources for stage in submit.stages or ()] + [step.resources for step in steps if type(step) is Ask]
