import pickle

import pytest

from yarnsim.model.limits import MAX_RESOURCE_TYPES, MAX_TASKS
from yarnsim.model.queues import Config
from yarnsim.model.scenario import Scenario, StepError
from yarnsim.model.steps import AddNode, Ask, Finish, Heartbeat, RemoveNode, Submit

SIZE = {"memory": 1024, "vcores": 1}
NODE = AddNode(node="n", resources=SIZE)
APP = Submit(app="a")


def test_names_can_be_used_again_once_they_are_free():
    steps = (NODE, RemoveNode(node="n"), NODE, APP, Finish(app="a"), APP)
    assert Scenario(config=Config(), steps=steps).steps == steps


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ((NODE, RemoveNode(node="n"), Heartbeat(node="n")), "no node named 'n'"),
        ((APP, APP), "already is an app"),
        ((APP, *[Ask(app="a", count=MAX_TASKS, resources=SIZE)] * 2), "tasks in all"),
        ((AddNode(node="n", resources=SIZE | {f"t{n}": 1 for n in range(MAX_RESOURCE_TYPES)}),), "resource types"),
        ((Submit(app="a", queue="q." * 60 + "q"),), "nested more than"),
    ],
)
def test_the_step_that_cannot_stand_is_named(steps, cause):
    with pytest.raises(StepError, match=cause) as caught:
        Scenario(config=Config(), steps=steps)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.position, str(copy)) == (len(steps) - 1, str(caught.value))
