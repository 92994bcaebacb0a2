"""How the planned jobs of a run have fared."""

from yarnsim.model.states import PlanState
from yarnsim.simulation.planning.record import UNKNOWN
from yarnsim.simulation.simulation import Simulation


def plan_states(simulation: Simulation) -> list[PlanState]:
    states = []
    for job in simulation.apps.jobs:
        plan = job.plan
        if plan is not None:
            states.append(
                PlanState(
                    app=job.name,
                    planned_makespan_s=None if plan.end == UNKNOWN else (plan.end - plan.made) / 1000,
                    actual_makespan_s=(job.ended - plan.made) / 1000 if job.outcome == "finished" else None,
                    replans=plan.plans - 1,
                    moves=plan.moves,
                )
            )
    return states
