"""Which guides a job has."""

from yarnsim.model.planning import planner_of
from yarnsim.simulation.planning.steering import Steering
from yarnsim.simulation.planning.workflow import Workflow
from yarnsim.simulation.tasks.blocks import Blocks
from yarnsim.simulation.tasks.data import Data
from yarnsim.simulation.tasks.failures import Failures
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.master import TaskMaster
from yarnsim.simulation.tasks.reduces import Reduces
from yarnsim.simulation.tasks.service import Service


def guides_for(master: TaskMaster) -> list[Guide]:
    """In the order in which they work out the time of a run."""
    step, guides = master.job.step, list[Guide]()
    stages, mapreduce = step.stages or (), step.mapreduce
    has_blocks = mapreduce is not None and mapreduce.block_size > 0
    if mapreduce is not None and has_blocks:
        guides.append(Blocks(master, mapreduce))
    if step.planner is not None or any(stage.receives or stage.duration_on or stage.runs_on for stage in stages):
        workflow = Workflow(master)
        guides.append(workflow)
        if step.planner is not None:
            guides.append(Steering(workflow, planner_of(step.planner)))
    if has_blocks or any(stage.affinity is not None or stage.inputs or stage.outputs for stage in stages):
        guides.append(Data(master))
    if mapreduce is not None and len(stages) == 2:
        guides.append(Reduces(master, mapreduce))
    if step.service:
        guides.append(Service(master))
    if any(stage.fail is not None for stage in stages):
        guides.append(Failures(master))
    return guides
