"""Weights that drf cannot divide by."""

from collections.abc import Iterator
from typing import Final

from yarnsim.analysis.check.findings import Finding
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.phrases import listed
from yarnsim.model.queues import Config, Defaults, QueueSpec
from yarnsim.model.scenario import Scenario
from yarnsim.model.settings import DEFAULT_MIN_ALLOCATION, Settings
from yarnsim.model.states import QueueState
from yarnsim.model.steps import AddNode, AnyStep, Ask, Heartbeat, Submit, Update
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player

_EACH: Final = 4  # containers for each sibling, in the trial
_MOST_SIBLINGS: Final = 200
_FIX: Final = "Give it a small positive weight, such as 0.1."


def negative(subject: Subject) -> Iterator[Finding]:
    for children in _under_drf(subject):
        for child in (child for child in children if child.weight < 0 and len(children) > 1):
            message = f"{child.name} has a weight of {child.weight:g} under drf: the more it holds, the further ahead"
            message += " of its siblings it goes, until it has everything"
            yield Finding("weight-breaks-drf", message, _FIX, subject.where(child.name, "weight"), child.name)


def zero(subject: Subject) -> Iterator[Finding]:
    """An idle queue of weight 0 ties with everyone. Whether that upsets the order depends on its place, so try it."""
    for children in _under_drf(subject):
        idle = [child.name for child in children if child.weight == 0]
        if not idle or len(children) > _MOST_SIBLINGS:
            continue
        actual, sound = _split(children, 0.0), _split(children, 1.0)
        if upset := [name for name in actual if actual[name] != sound[name]]:
            gets = listed([f"{name} gets {actual[name]} instead of {sound[name]}" for name in upset])
            message = f"{idle[0]} has a weight of 0 under drf, and while it is idle its siblings are served out of"
            message += f" order: of {_EACH * len(actual)} equal containers, {gets}"
            yield Finding("weight-breaks-drf", message, _FIX, subject.where(idle[0], "weight"), idle[0])


def _under_drf(subject: Subject) -> Iterator[list[QueueState]]:
    return (subject.children(name) for name, queue in subject.queues.items() if queue.policy == "drf")


def _split(siblings: list[QueueState], instead_of_zero: float) -> dict[str, int]:
    """How one node is shared by leaves of these names and weights, while those of weight 0 are idle."""
    short = {queue.name: queue.name.rpartition(".")[2] for queue in siblings}
    leaves = {short[queue.name]: QueueSpec(weight=queue.weight or instead_of_zero) for queue in siblings}
    busy = [queue.name for queue in siblings if queue.weight > 0]
    count = _EACH * len(busy)
    steps: list[AnyStep] = [AddNode(node="n", resources={k: n * count for k, n in DEFAULT_MIN_ALLOCATION.items()})]
    for name in busy:
        steps += [Submit(app=name, queue=f"root.{short[name]}"), Ask(app=name, count=count, resources={})]
    config = Config(
        scheduler=Settings(containers_per_heartbeat="unlimited"),
        defaults=Defaults(policy="drf"),
        root=QueueSpec(queues=leaves),
    )
    player = Player(Scenario(config=config, steps=(*steps, Update(), Heartbeat(node="n"))))
    player.play()
    return {app.name: app.containers for app in inspection.app_states(player.simulation)}
