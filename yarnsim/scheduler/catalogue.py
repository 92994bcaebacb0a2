"""Policies and fitnesses by name. The rarer ones are imported when first needed, so that a plain run starts sooner."""

from yarnsim.scheduler.fitness import Cosine, Fitness, Short, Tetris
from yarnsim.scheduler.policies import Drf, Policy
from yarnsim.scheduler.state import Scheduler


def policy_named(scheduler: Scheduler, name: str) -> Policy:
    policy = scheduler.policies.get(name)
    if policy is not None:
        return policy
    drf = scheduler.policies["drf"]
    assert isinstance(drf, Drf)
    if name == "hdrf":
        from yarnsim.scheduler.hierarchical import HierarchicalDrf

        policy = HierarchicalDrf(drf, scheduler.root.usage)
    else:
        from yarnsim.scheduler.plugins import PluginPolicy

        policy = PluginPolicy(name, drf, scheduler.resource_types, scheduler.capacity)
    policy.resized()
    scheduler.policies[name] = policy
    return policy


def fitness_named(scheduler: Scheduler, name: str) -> Fitness:
    if name == "dot":
        return Fitness()
    if name == "cosine":
        return Cosine()
    if name == "short":
        return Short(scheduler.capacity_as_floats)
    if name == "tetris":
        return Tetris(scheduler.capacity_as_floats)
    from yarnsim.scheduler.plugins import PluginFitness

    return PluginFitness(name, scheduler.resource_types, scheduler.capacity)


def is_pure(scheduler: Scheduler) -> bool:
    """Whether every policy and fitness gives the same answer however often it is asked."""
    return scheduler.packer.fitness.is_pure and all(policy.is_pure for policy in scheduler.policies.values())
